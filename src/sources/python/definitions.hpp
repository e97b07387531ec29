#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/facts.hpp"
#include "sources/python/module.hpp"

namespace schemacheck::sources::python {

/// Turns the calls that define operators into definitions, or counts them as skipped.
class DefinitionReader {
 public:
  DefinitionReader(Module& module, SourceFacts& facts)
      : module_(module), code_(module.code), facts_(facts) {}

  /// `library.define(schema)`, if the receiver or the string shows that it is one.
  void read_method(const CallSite& call);
  /// `torch.library.define`, in both its forms. Gives the operator, for a decorated kernel.
  std::optional<PythonKernel> read_torch_define(const CallSite& call);
  /// `custom_op`, `triton_op`, or a project's function that takes `mutates_args` as they do.
  std::optional<PythonKernel> read_custom_op(const CallSite& call, bool is_torch);
  /// A function that the settings name.
  void read_wrapper(const CallSite& call);
  /// Reads the calls of the file's functions that hand a parameter to `define`.
  void follow_own_wrappers();
  /// After that, any other decorator: a definition only if it plainly registers a schema.
  void read_decorator(const CallSite& call);

 private:
  /// A function's parameter that becomes a schema of `library`.
  struct OwnWrapper {
    const Assignment* parameter = nullptr;
    LibraryNamespace library;
    Span use;
    bool always_defines = false;
  };
  enum class Signature : std::uint8_t { Any, Nameless, OneLine };

  void define(const CallSite& call, Tokens schema, const LibraryNamespace& library);
  Definition* add(const CallSite& call, StringValue schema, Span span,
                  const LibraryNamespace& library);
  Definition* add_apart(const CallSite& call, Tokens name_argument, Tokens signature,
                        Signature form);
  std::optional<MutatedArguments> mutated_arguments(Tokens expression);
  void read_tags(Tokens tags, Definition& definition) const;
  LibraryNamespace library_among(const CallSite& call);
  void read_calls_of(const OwnWrapper& wrapper, const std::vector<TokenId>& calls);

  Module& module_;
  const Code& code_;
  SourceFacts& facts_;
  std::vector<OwnWrapper> own_wrappers_;
  std::set<const Assignment*> wrapper_parameters_;
  std::set<const Assignment*> loop_variables_;
  std::set<TokenId> wrapper_calls_;  // those already read
};

}  // namespace schemacheck::sources::python

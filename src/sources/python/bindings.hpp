#pragma once

#include <map>

#include "sources/facts.hpp"
#include "sources/python/module.hpp"

namespace schemacheck::sources::python {

/// Turns the calls that bind functions to operators into bindings and kernels.
class BindingReader {
 public:
  BindingReader(Module& module, SourceFacts& facts)
      : module_(module), code_(module.code), facts_(facts) {}

  /// `impl` or `register_kernel`, as a method, a function or a decorator.
  void read_binding(const CallSite& call, bool is_torch);
  /// A definition that takes its first kernel along, as `custom_op` does.
  void read_defining_kernel(const CallSite& call, PythonKernel kernel, Tokens function);

 private:
  void bind(const CallSite& call, Tokens name, const LibraryNamespace& library, Tokens function,
            Tokens dispatch_key);
  /// The function that a call is applied to, as in `impl(...)(function)`.
  [[nodiscard]] Tokens applied_to(const CallSite& call) const;
  void add_kernel(const CallSite& call, PythonKernel kernel, Tokens function);

  Module& module_;
  const Code& code_;
  SourceFacts& facts_;
  std::map<StatementId, PythonKernel> custom_ops_;  // by the `def` that each decorates
};

}  // namespace schemacheck::sources::python

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/options.hpp>

#include "registration/library.hpp"
#include "support/finding.hpp"
#include "support/text.hpp"
#include "torch/api.hpp"

namespace schemacheck::registration {

/// Where an operator's schema comes from.
enum class Origin : std::uint8_t {
  Written,
  Hints,   // PyTorch infers it from a Python function
  Kernel,  // libtorch infers it from a C++ function
  /// A wrapper edits the inferred text, or a hint or a default is not known, so the schema only
  /// describes the Python function. It serves `diff` and the fakes, and is not listed.
  Signature,
};

/// The kind of call that defines the operator. Each kind refuses different things.
enum class Definer : std::uint8_t { Cpp, PythonDefine, CustomOp, Yaml };

/// The `mutates_args` from which PyTorch infers the write marks, or with which it compares them.
struct MutatedArguments {
  struct Name {
    std::string text;
    Location where;
  };

  /// The place of the value, or of the defining call if that passes none.
  Location where{};
  std::vector<Name> names{};
  bool is_string = false;  // a bare string, in `names`, and not a collection
  /// The opening bracket, if the defining call itself spells a tuple, list, set or `{}` that a fix
  /// may replace; otherwise 0.
  char bracket = 0;
  bool has_comment = false;  // between those brackets
};

/// Whether a tag shows that the operator is meant for `torch.compile`.
inline bool is_compile_tag(std::string_view name) {
  return name.starts_with("needs_") ||
         support::is_one_of(name, {"pt2_compliant_tag", "flexible_layout", "cudagraph_unsafe"});
}

/// A static schema that defines an operator.
struct Definition {
  /// Always starts with a name, even where the source gives it apart. An inferred one maps each
  /// type, name and default to the parameter's.
  MappedText schema;
  LibraryNamespace library{};
  Branches branches{};
  Location statement{};  // the whole call or entry, for suppression comments
  Origin origin = Origin::Written;
  Definer definer = Definer::Cpp;
  std::optional<Location> out_tag{};
  std::optional<Location> inplace_tag{};
  bool has_compile_tag = false;  // such as `pt2_compliant_tag` or `needs_fixed_stride_order`
  bool has_unread_tags = false;  // computed ones, which could be any
  /// Given to C++'s `def` together with a kernel, so PyTorch parses it as `Dialect::Script`.
  bool is_lenient = false;
  /// In YAML that asks no generator for anything, and so only lists signatures.
  bool is_prototype = false;
  torch::ReleaseGuard guard{};
  /// Empty if there is none, or if it is computed.
  std::optional<MutatedArguments> mutates_args{};
  /// For `Origin::Signature`: why the schema itself is not known.
  std::string why_signature{};
  std::string function{};  // whose signature that is
};

/// Something that may define an operator and cannot be read.
struct Skipped {
  Location where;
  std::string reason;  // with the setting that would help, if there is one
  LibraryNamespace library{};
  /// What is known of `[ns::]name.overload`, with `*` for each unknown part.
  std::string name_pattern = "*";
  /// If there are any, the name is taken to contain one of them.
  std::vector<std::string> name_parts{};
  /// In a function that nothing in the tree names, so that only code elsewhere can run it.
  bool is_unused = false;
  /// It binds a kernel or a fake to an operator that is not known, and defines none.
  bool only_binds = false;
  bool may_bind_kernel = true;
  bool may_bind_fake = true;
};

/// Why a defining or binding call raises, or why a file cannot be loaded, before any schema is
/// parsed. The rule of that kind reports it, and supplies the code and the severity.
struct Refusal {
  enum class Kind : std::uint8_t { Hint, MutatesArgs, Form, Api, Unreachable, Yaml };

  Kind kind = Kind::Form;
  support::Finding finding{};
  Location statement{};
  /// What is known of the operator that is therefore not defined, if no `Definition` has it.
  std::optional<OperatorName> lost{};
};

}  // namespace schemacheck::registration

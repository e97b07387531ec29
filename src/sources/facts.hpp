#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/options.hpp>

#include "support/mapped_text.hpp"

/// What the readers find in one file. Every span is an offset into the file's decoded text.
namespace schemacheck::sources {

using support::MappedText;
using support::Quoting;

/// The namespace of the library that a `def` or an `impl` is called on.
struct LibraryNamespace {
  enum class Kind : std::uint8_t {
    Unknown,    // the library object comes from elsewhere
    Literal,    // `name` is the namespace
    FromBuild,  // `name` is a macro or an expression, meaningful within one sub-project
  };

  Kind kind = Kind::Unknown;
  std::string name;
  Span span{};
};

/// One arm of a conditional (`#if`, Python's `if` or `try`, a YAML section, a function that may
/// never be called) around a statement. Two statements surely run together only if the branches of
/// one begin with all the branches of the other.
struct Branch {
  std::uint32_t conditional = 0;  // unique within the file; `Branch{}` is no condition at all
  std::uint32_t arm = 0;

  friend constexpr auto operator<=>(Branch, Branch) = default;
};

/// The most branches that a statement records, so that deep nesting costs linear memory.
inline constexpr std::size_t max_branches = 16;

/// What a statement records of the `open` branches around it. Past the limit the innermost stands
/// for all the rest, which can hide a duplicate but never invents one.
inline std::vector<Branch> recorded_branches(const std::vector<Branch>& open) {
  if (open.size() <= max_branches) return open;
  std::vector<Branch> recorded(open.begin(), open.begin() + max_branches);
  recorded.back() = open.back();
  return recorded;
}

/// The `mutates_args` of a Python `custom_op`.
struct MutatedArguments {
  struct Name {
    std::string text;
    Span span;
  };

  Span span;
  std::vector<Name> names{};
  bool is_string = false;  // a bare string such as "unknown", not a collection of names
};

/// A static schema string that defines an operator.
struct Definition {
  MappedText schema;  // always starts with a name, even where the source gives it apart
  LibraryNamespace library{};
  std::vector<Branch> branches{};  // outermost first
  Span statement{};                // the whole call or entry, for suppression comments
  std::optional<Span> out_tag{};
  std::optional<Span> inplace_tag{};
  /// Given to C++'s `def` together with a kernel, so PyTorch parses it as `Dialect::Script`.
  bool is_lenient = false;
  /// The last release that a version-gated YAML entry is for.
  std::optional<TorchVersion> last_torch{};
  std::optional<MutatedArguments> mutates_args{};
  /// Why PyTorch refuses the name and signature as they are passed, even if together they parse.
  std::optional<Diagnostic> wrong_form{};
};

/// A definition with no static schema.
struct Skipped {
  Span span;
  std::string_view reason;  // static text, such as "inferred from type hints"
  LibraryNamespace library{};
  /// What is known of `name.overload`, with `*` for each unknown part.
  std::string name_pattern = "*";
};

/// `TORCH_LIBRARY` and its family, or a Python `Library(...)`.
struct LibraryBlock {
  enum class Kind : std::uint8_t { Def, Fragment, Impl };

  Kind kind = Kind::Def;
  LibraryNamespace library;
  std::vector<Branch> branches{};
  bool is_stable_abi = false;
};

/// A kernel bound to an operator by `impl`, by `def` with a function, or by a decorator.
struct KernelBinding {
  MappedText operator_name;  // `name.overload`, with a namespace if one is written
  LibraryNamespace library{};
  std::vector<Branch> branches{};
  std::string kernel{};  // the function's name; empty if there is no plain one
  Span kernel_span{};
  Span statement{};  // the whole call, for suppression comments
  /// From `def` with a bare name: PyTorch infers the schema from the kernel, and marks no write.
  bool infers_schema = false;
  /// From `def` with a whole schema, which is among the definitions too.
  bool is_part_of_def = false;
  /// Takes its arguments from a stack, so PyTorch does not compare its signature with the schema.
  bool is_boxed = false;
  /// A C++ lambda, which `kernel_span` covers.
  bool is_lambda = false;
};

/// A Python function that computes an operator on real tensors.
struct PythonKernel {
  std::string operator_name;
  LibraryNamespace library{};
  std::uint32_t statement = 0;  // its `def`, if that is in this file
  std::string import_path{};    // otherwise such as `.kernels.blur`
  /// Set where PyTorch infers the schema from the function.
  std::optional<MutatedArguments> mutates_args{};
};

struct SourceFacts {
  std::vector<Definition> definitions;
  std::vector<Skipped> skipped;
  std::vector<LibraryBlock> libraries;
  std::vector<KernelBinding> bindings;
  std::vector<PythonKernel> python_kernels;
  /// What follows `.ops.` in Python text, as `ns.name` or `ns`: a hint of which files hold calls.
  std::vector<std::string> mentioned_operators;
  /// The comments that contain `schemacheck:`.
  std::vector<Span> directive_comments;
  /// Why the file could not be read to its end, such as broken YAML.
  std::optional<Diagnostic> malformed;
};

struct ReaderOptions {
  /// Python functions of the project's own that take a schema string.
  std::vector<std::string> python_wrappers;
};

}  // namespace schemacheck::sources

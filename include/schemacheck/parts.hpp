#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

/// An argument or a return. Each part is spelt as in a schema.
struct ArgumentParts {
  std::string type{};  ///< `Tensor?`, `int[2]`
  std::string name{};  ///< A return may have none.
  std::optional<std::string> default_value{};
  /// `a!` makes `Tensor(a!)` of `Tensor`, and `Tensor(a!)[]` of `Tensor[]`. `!` stands bare.
  std::string alias{};
  bool kwarg_only = false;
};

/// A schema to make or to edit.
struct SCHEMACHECK_API SCHEMACHECK_ABI_TAG SchemaParts {
  std::string name{};  ///< With the namespace, if any.
  std::string overload{};
  std::vector<ArgumentParts> arguments{};  ///< Keyword-only ones are put last, in their order.
  std::vector<ArgumentParts> returns{};
  bool is_vararg = false;
  bool is_varret = false;

  /// Null if no argument has that name.
  [[nodiscard]] ArgumentParts* find(std::string_view argument_name) noexcept;
  /// The parts put together, unchecked. The spans of `build`'s diagnostics are offsets into this.
  [[nodiscard]] std::string text() const;
};

/// Keeps the author's spelling. With the schema's own options, `build` gives an equal schema.
SCHEMACHECK_API SchemaParts parts_of(const Schema& schema);

/// A formatted schema with just these parts. A part that is wrong, or that would spill into another
/// as the name `x, int y` would, gives diagnostics.
SCHEMACHECK_API ParseResult build(const SchemaParts& parts, const ParseOptions& options = {});

}  // namespace schemacheck

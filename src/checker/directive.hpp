#pragma once

#include <compare>
#include <optional>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::checker {

/// What a comment names: a code or a group, and perhaps an argument.
struct Selector {
  std::string_view rule;
  std::string_view argument{};

  friend auto operator<=>(const Selector&, const Selector&) = default;
};

/// A `schemacheck: ignore[code(argument), ...]` comment.
struct Directive {
  struct Name {
    Span rule;
    Span argument{};

    [[nodiscard]] Span last() const { return argument.empty() ? rule : argument; }
    [[nodiscard]] Selector in(std::string_view text) const {
      return {rule.in(text), argument.in(text)};
    }
  };

  Span keyword;             // `ignore`
  std::vector<Name> names;  // none if the brackets are missing or empty
};

/// Empty for a comment that only mentions schemacheck.
std::optional<Directive> read_directive(std::string_view file_text, Span comment);

}  // namespace schemacheck::checker

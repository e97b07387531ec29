#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <schemacheck/options.hpp>
#include <schemacheck/type.hpp>

#include "grammar/advice/draft.hpp"
#include "grammar/builder.hpp"
#include "grammar/recovery.hpp"
#include "grammar/tokens.hpp"

/// Explains a failure of the grammar and proposes the repair. Advice never changes a verdict.
namespace schemacheck::grammar::advice {

/// Where the grammar failed. Positions are indices into `tokens`.
struct Site {
  const Tokens& tokens;
  const ParseOptions& options;
  Place place;
  std::size_t start = 0;       // where the expected construct should begin
  std::size_t stuck = 0;       // the first token that it could not take
  std::size_t item = 0;        // the start of the argument or return
  std::optional<Type> type{};  // the last type read in this item
  std::size_t type_end = 0;
  std::uint32_t returns_begin = 0;  // an offset, once the returns are read
  bool has_bad_type = false;
  bool has_default = false;
  bool is_nested = false;  // inside a container's parentheses

  [[nodiscard]] Token token() const { return tokens[start]; }
  [[nodiscard]] Token next(std::size_t ahead = 1) const { return tokens[start + ahead]; }
  [[nodiscard]] Token previous() const { return tokens[start - 1]; }
  [[nodiscard]] bool is_argument() const { return place == Place::Arguments && !is_nested; }
};

struct Advice {
  Diagnostic error;
  /// The token at which to read on as if all were well; empty gives up the item.
  std::optional<std::size_t> resume{};
  bool assumes_comma = false;
};

Advice advise(Expected expected, const Site& site);

/// Advice looks no further ahead than this many tokens, which keeps it linear in the text.
inline constexpr std::size_t lookahead_limit = 128;

/// "expected `what`, found `token`".
Draft unexpected(const Token& token, std::string_view what,
                 std::string_view code = codes::syntax_error);
Draft mismatch(std::string_view code, Span span, std::string_view what, std::string_view found);
Draft reserved_word(const Token& token, std::string_view role);
/// The token after the bracket that closes the one at `open`; empty if there is none nearby.
std::optional<std::size_t> group_end(const Tokens& tokens, std::size_t open);
/// Whether a token can only follow a whole argument or return.
bool ends_item(const Token& token);

// names.cpp
Advice on_operator_name(const Site& site);
Advice on_second_colon(const Site& site);
Advice on_name_part(const Site& site);
Advice on_open_arguments(const Site& site);
Advice on_argument_name(const Site& site);

// types.cpp
Advice on_type(const Site& site);
Advice on_open_container(const Site& site);
Advice on_container_punctuation(const Site& site, std::string_view what);
Advice on_class_path(const Site& site);
Advice on_list_size(const Site& site);
Advice on_close_list_size(const Site& site);
/// For a type that the grammar read, but that goes on as no schema type can.
std::optional<Advice> on_type_continuing(const Site& site);

// marks.cpp
Advice on_annotation(const Site& site);
std::optional<Advice> on_mark_before_type(const Site& site);
std::optional<Advice> on_mark_after_type(const Site& site);
std::optional<Advice> on_mark_after_name(const Site& site);
/// The token after the well-formed annotation at `index`; empty if there is none.
std::optional<std::size_t> annotation_end(const Tokens& tokens, std::size_t index);

// values.cpp
Advice on_value(const Site& site);
Advice on_next_value(const Site& site);
std::optional<Advice> on_value_continuing(const Site& site);

// punctuation.cpp
Advice on_separator(const Site& site);
Advice on_close_list(const Site& site);
Advice on_arrow(const Site& site);
Advice on_end(const Site& site);
/// A comma with nothing before it or nothing after it, where `what` should be.
std::optional<Advice> on_stray_comma(const Site& site, std::string_view what);

}  // namespace schemacheck::grammar::advice

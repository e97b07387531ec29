#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <schemacheck/diagnostic.hpp>

#include "grammar/codes.hpp"
#include "support/quote.hpp"

namespace schemacheck::grammar::advice {

using support::quote;

/// An error being put together, one chained call at a time.
struct Draft : Diagnostic {
  Draft&& note(std::string&& text, std::optional<Span> place = std::nullopt);
  Draft&& help(std::string&& text);
  /// A help note with the edit that carries it out.
  Draft&& repair(bool is_safe, std::string&& advice, Span place, std::string_view text);
  Draft&& safe_fix(std::string&& advice, Span place, std::string_view text) {
    return repair(true, std::move(advice), place, text);
  }
  Draft&& guess(std::string&& advice, Span place, std::string_view text) {
    return repair(false, std::move(advice), place, text);
  }
  /// Replaces the underlined text, with the help "write `text`".
  Draft&& rewrite(bool is_safe, std::string_view text);
  /// A further edit of the same fix, later in the text.
  Draft&& and_edit(Span place, std::string_view text);
};

std::string quote_between_slowly(std::initializer_list<std::string_view> before,
                                 std::string_view text, std::string_view after);

/// `before`, then `quote(text)`, then `after`. It serves the commonest messages, where parsing a
/// format string would cost more than the schema did. Inlined, a literal is copied without a call.
[[gnu::always_inline]] inline std::string quote_between(
    std::initializer_list<std::string_view> before, std::string_view text,
    std::string_view after = {}) {
  if (!support::is_quoted_whole(text)) return quote_between_slowly(before, text, after);
  std::size_t size = text.size() + 2 + after.size();
  for (const std::string_view part : before) size += part.size();
  std::string message(size, '`');
  char* end = message.data();
  for (const std::string_view part : before) end = std::copy(part.begin(), part.end(), end);
  end = std::copy(text.begin(), text.end(), end + 1);
  std::copy(after.begin(), after.end(), end + 1);
  return message;
}

inline Draft plain_error(std::string_view code, Span span, std::string&& message) {
  return {{code, Severity::Error, span, std::move(message)}};
}

Draft make_error(std::string_view code, Span span, fmt::string_view format,
                 fmt::format_args values);

template <typename... Values>
Draft error(std::string_view code, Span span, fmt::format_string<const Values&...> format,
            const Values&... values) {
#if FMT_VERSION >= 100000  // which adds `get`; the conversion is deprecated later
  return make_error(code, span, format.get(), fmt::make_format_args(values...));
#else
  return make_error(code, span, format, fmt::make_format_args(values...));
#endif
}

}  // namespace schemacheck::grammar::advice

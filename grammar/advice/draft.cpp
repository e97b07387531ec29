#include "grammar/advice/draft.hpp"

#include <fmt/ranges.h>

namespace schemacheck::grammar::advice {

Draft&& Draft::note(std::string&& text, std::optional<Span> place) {
  notes.push_back({Note::Kind::Context, std::move(text), place});
  return std::move(*this);
}

Draft&& Draft::help(std::string&& text) {
  notes.push_back({Note::Kind::Help, std::move(text)});
  return std::move(*this);
}

Draft&& Draft::repair(bool is_safe, std::string&& advice, Span place, std::string_view text) {
  fix = Fix{is_safe, {}};
  help(std::move(advice));
  return and_edit(place, text);
}

Draft&& Draft::rewrite(bool is_safe, std::string_view text) {
  return repair(
      is_safe,
      is_safe ? quote_between({"write "}, text) : quote_between({"did you mean "}, text, "?"), span,
      text);
}

Draft&& Draft::and_edit(Span place, std::string_view text) {
  fix->edits.push_back({place, std::string(text)});
  return std::move(*this);
}

std::string quote_between_slowly(std::initializer_list<std::string_view> before,
                                 std::string_view text, std::string_view after) {
  return fmt::format("{}{}{}", fmt::join(before.begin(), before.end(), ""), quote(text), after);
}

Draft make_error(std::string_view code, Span span, fmt::string_view format,
                 fmt::format_args values) {
  return plain_error(code, span, fmt::vformat(format, values));
}

}  // namespace schemacheck::grammar::advice

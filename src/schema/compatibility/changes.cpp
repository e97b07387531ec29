#include "schema/compatibility/changes.hpp"

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "schema/conversion.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::schema::compatibility {

std::string describe(const Versions& versions, Role role, Argument item, std::size_t index) {
  return fmt::format("{} {} of {}", role == Role::Argument ? "argument" : "return",
                     item.name().empty() ? fmt::to_string(index + 1) : support::quote(item.name()),
                     versions.quoted_name);
}

std::string type_text(Argument item) {
  std::string text = torch_string(item.type());
  if (const auto size = item.list_size()) text.insert(text.rfind(']'), fmt::to_string(*size));
  return text;
}

Span type_span(Argument item, std::string_view text) {
  Span span{item.span().begin, item.name().empty() ? item.span().end : item.name_span().begin};
  while (support::is_blank(text[span.end - 1]) || text[span.end - 1] == '\n') --span.end;
  return span;
}

bool fits(Argument from, Argument to) {
  // Subtyping alone takes `ScalarType` for `Layout`, which a real call refuses.
  return from.type().is_subtype_of(to.type()) && schema::accepts(to, from.type());
}

}  // namespace schemacheck::schema::compatibility

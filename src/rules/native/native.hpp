#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "rules/schema_rule.hpp"

/// torchgen's rules. It works on text, not on tokens, so most of these do too.
namespace schemacheck::detail::rules::native {

/// All native rules share one pass over the text, so each report names its rule.
struct Context : Subject {
  Report report(RuleId rule, Span span, std::string message) {
    reporter.begin(rule);
    return reporter.report(span, std::move(message));
  }

  Reporter& reporter;
};

void check(const Subject& subject, Reporter& reporter);

/// The operator's name as torchgen splits it, blanks included.
struct NameParts {
  std::string_view base;  ///< Without the namespace.
  std::string_view overload;
  bool is_inplace = false;
};

NameParts check_name(Context& context);
/// Everything between the types: commas, `*`, names, defaults, the arrow and parentheses.
void check_layout(Context& context);
/// Returns whether torchgen can read the slot's type and annotation.
bool check_type(Context& context, Argument slot);
/// How writes, out arguments and returns fit together. Requires readable types.
void check_writes(Context& context, const NameParts& name);

/// The slot's text up to its name, without the blanks before that.
Span written_type_span(const Context& context, Argument slot);
/// Reports the least part of `span` that differs from `wanted`, if any does.
bool expect_spelling(Context& context, Span span, std::string_view wanted);

/// The span of `part`, which must be a view into the schema's text.
inline Span span_of(const Context& context, std::string_view part) {
  const auto begin = static_cast<std::uint32_t>(part.data() - context.schema.text().data());
  return {begin, begin + static_cast<std::uint32_t>(part.size())};
}

}  // namespace schemacheck::detail::rules::native

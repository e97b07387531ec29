#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/compatibility.hpp>

#include "schema/compatibility/alignment.hpp"

namespace schemacheck::schema::compatibility {

/// Two versions of one operator, and the changes found so far.
struct Versions {
  std::string quoted_name;
  const Schema& before;
  const Schema& after;
  Alignment arguments;
  Alignment returns;
  std::vector<Change> changes{};
};

void find_argument_changes(Versions& versions);
void find_return_changes(Versions& versions);
/// Comes last, as it speaks of a mere renumbering only when nothing else explains it.
void find_alias_changes(Versions& versions);

/// "argument `x` of `ns::f`", or "return 2 of `ns::f`" for the unnamed item at index 1.
std::string describe(const Versions& versions, Role role, Argument item, std::size_t index);
/// The real type with its list size, without annotations: `SymInt[2]?`.
std::string type_text(Argument item);
/// The type with its list size and annotations.
Span type_span(Argument item, std::string_view text);
/// Whether every value of `from` can stand where `to` is declared.
bool fits(Argument from, Argument to);

}  // namespace schemacheck::schema::compatibility

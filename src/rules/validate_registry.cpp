#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/validate.hpp>

#include "rules/names.hpp"
#include "rules/registration/duplicate_operator.hpp"
#include "rules/schema_rule.hpp"
#include "schema/names.hpp"

namespace schemacheck {
namespace detail::rules {
namespace {

void add_duplicates(std::span<const Schema> schemas, const ValidateOptions& options,
                    std::vector<RegistryDiagnostic>& found) {
  std::vector<std::string> names;
  names.reserve(schemas.size());  // the index holds views of them
  NameIndex index;
  for (const Schema& schema : schemas) {
    names.push_back(schema::full_name(schema::qualified_name(schema, options.library_namespace),
                                      schema.overload()));
    index.add(
        {names.back(), {schema.name_span().begin, schema.overload_span().end}, names.size() - 1});
  }
  index.sort();
  index.for_each_repeat([&](const Name& first, const Name& repeat) {
    support::Finding twice = defined_twice(repeat.text, {0, repeat.span}, {0, first.span});
    found.push_back({repeat.owner, std::move(twice.diagnostic), first.owner});
  });
}

}  // namespace
}  // namespace detail::rules

std::vector<RegistryDiagnostic> validate(std::span<const Schema> schemas,
                                         const ValidateOptions& options) {
  std::vector<RegistryDiagnostic> found;
  if (options.rules.contains("duplicate-operator"))
    detail::rules::add_duplicates(schemas, options, found);
  for (std::size_t i = 0; i < schemas.size(); ++i) {
    for (Diagnostic& diagnostic : validate(schemas[i], options)) {
      found.push_back({i, std::move(diagnostic)});
    }
  }
  std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
    return std::pair(a.schema, a.diagnostic.span.begin) <
           std::pair(b.schema, b.diagnostic.span.begin);
  });
  return found;
}

}  // namespace schemacheck

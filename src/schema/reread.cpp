#include "schema/reread.hpp"

#include <cstdint>

#include <schemacheck/parse.hpp>
#include "schema/releases.hpp"

namespace schemacheck::schema {
namespace {

void add_opaque_names(Type type, std::vector<std::string>& names) {
  if (type.kind() == TypeKind::Opaque) names.emplace_back(type.name());
  for (const Type element : type.elements()) add_opaque_names(element, names);
}

}  // namespace

ParseOptions options_to_reread(const Schema& schema) {
  ParseOptions options{.dialect = schema.dialect(),
                       .max_bytes = UINT32_MAX,
                       .max_depth = UINT32_MAX,
                       .max_repeat = UINT32_MAX,
                       .max_union_members = UINT32_MAX};
  for (const Range<Argument> side : {schema.arguments(), schema.returns()}) {
    for (const Argument argument : side) add_opaque_names(argument.type(), options.opaque_types);
  }
  // A few types and constants exist only in older releases.
  for (TorchVersion release = newest_torch;; release = previous_release(release)) {
    options.torch = {release, release};
    const ParseResult again = parse(schema.text(), options);
    if ((again && *again == schema) || release == oldest_torch) return options;
  }
}

}  // namespace schemacheck::schema

#pragma once

#include <schemacheck/options.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck::schema {

/// Options under which the schema's text gives an equal schema again, since a schema does not keep
/// those that it was parsed with.
ParseOptions options_to_reread(const Schema& schema);

}  // namespace schemacheck::schema

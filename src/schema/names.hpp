#pragma once

#include <string>
#include <string_view>

#include <schemacheck/schema.hpp>

namespace schemacheck::schema {

/// `ns::op`: the namespace that the schema writes, or else the library's.
std::string qualified_name(const Schema& schema, std::string_view library_namespace);
/// `ns::op.overload`, or `ns::op` without one.
std::string full_name(std::string_view name, std::string_view overload);

}  // namespace schemacheck::schema

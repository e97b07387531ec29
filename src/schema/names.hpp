#pragma once

#include <string>
#include <string_view>

#include <schemacheck/schema.hpp>

namespace schemacheck::schema {

/// `ns::op`: the namespace that the schema writes, or else the library's.
std::string qualified_name(const Schema& schema, std::string_view library_namespace);
/// PyTorch's own namespaces, where the warnings about custom operators stay quiet.
inline bool is_builtin_namespace(std::string_view name) {
  return name == "aten" || name == "prim" || name == "prims";
}

/// `ns::op.overload`, or `ns::op` without one.
std::string full_name(std::string_view name, std::string_view overload);

}  // namespace schemacheck::schema

#include <new>
#include <utility>

#include <fmt/format.h>

#include <schemacheck/registry.hpp>

#include "schema/names.hpp"

namespace schemacheck {

std::string schema::qualified_name(const Schema& schema, std::string_view library_namespace) {
  if (library_namespace.empty() || !schema.namespace_name().empty()) {
    return std::string(schema.name());
  }
  return fmt::format("{}::{}", library_namespace, schema.name());
}

std::string schema::full_name(std::string_view name, std::string_view overload) {
  return overload.empty() ? std::string(name) : fmt::format("{}.{}", name, overload);
}

bool Registry::add(Schema schema, std::string_view library_namespace) {
  std::string name = schema::qualified_name(schema, library_namespace);
  std::string full_name = schema::full_name(name, schema.overload());
  if (by_full_name_.contains(full_name)) return false;
  const std::size_t index = entries_.size();
  std::vector<std::size_t>& overloads = by_name_[name];
  const std::size_t overload_count = overloads.size();
  entries_.push_back({std::move(name), std::move(schema)});
  try {
    overloads.push_back(index);
    by_full_name_.emplace(std::move(full_name), index);
  } catch (const std::bad_alloc&) {
    overloads.resize(overload_count);
    entries_.pop_back();
    throw;
  }
  return true;
}

const Schema* Registry::find(std::string_view name, std::string_view overload) const {
  const auto found =
      by_full_name_.find(schema::full_name(name, overload == "default" ? "" : overload));
  return found == by_full_name_.end() ? nullptr : &entries_[found->second].schema;
}

std::vector<const Schema*> Registry::overloads(std::string_view name) const {
  std::vector<const Schema*> schemas;
  if (const auto found = by_name_.find(std::string(name)); found != by_name_.end()) {
    schemas.reserve(found->second.size());
    for (const std::size_t index : found->second) schemas.push_back(&entries_[index].schema);
  }
  return schemas;
}

}  // namespace schemacheck

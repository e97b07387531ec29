#include <memory>
#include <span>
#include <string>
#include <vector>

#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

struct schemacheck_registry_changes {
  struct Entry {
    std::string name;
    OperatorChange::Status status;
    schemacheck_comparison comparison;
  };
  std::vector<Entry> value;
};

namespace {

static_assert(same_value(SCHEMACHECK_OPERATOR_CHANGED, OperatorChange::Status::Changed));

schemacheck_schema* copy_schema(const Schema& schema) { return new schemacheck_schema{schema}; }

schemacheck_operator_change_info describe_entry(const schemacheck_registry_changes::Entry& entry) {
  return {to_c(entry.name), static_cast<schemacheck_operator_status>(entry.status),
          &entry.comparison};
}

}  // namespace

schemacheck_status schemacheck_registry_new(schemacheck_registry** registry) {
  return produce(registry, [] { return new schemacheck_registry; });
}

void schemacheck_registry_free(schemacheck_registry* registry) { delete registry; }

schemacheck_status schemacheck_registry_add(schemacheck_registry* registry,
                                            const schemacheck_schema* schema,
                                            const char* library_namespace) {
  const auto body = [&] {
    const bool was_added = registry->value.add(schema->value, library_namespace);
    return was_added ? SCHEMACHECK_OK : SCHEMACHECK_INVALID_ARGUMENT;
  };
  return guard(body, registry, schema, library_namespace);
}

schemacheck_status schemacheck_registry_count(const schemacheck_registry* registry, size_t* count) {
  const auto make = [&] { return registry->value.size(); };
  return produce(count, make, registry);
}

schemacheck_status schemacheck_registry_get(const schemacheck_registry* registry, size_t index,
                                            schemacheck_schema** schema) {
  const auto items = [&] { return registry->value.entries(); };
  const auto copy = [](const Registry::Entry& entry) { return copy_schema(entry.schema); };
  return produce_item(schema, items, index, copy, registry);
}

schemacheck_status schemacheck_registry_find(const schemacheck_registry* registry, const char* name,
                                             const char* overload, schemacheck_schema** schema) {
  const auto find = [&] { return registry->value.find(name, overload); };
  return produce_found(schema, find, copy_schema, registry, name, overload);
}

schemacheck_status schemacheck_registry_compare(const schemacheck_registry* old_registry,
                                                const schemacheck_registry* new_registry,
                                                schemacheck_registry_changes** changes) {
  const auto make = [&] {
    auto made = std::make_unique<schemacheck_registry_changes>();
    for (OperatorChange& change : compare(old_registry->value, new_registry->value)) {
      made->value.push_back(
          {std::move(change.name), change.status, {std::move(change.comparison)}});
    }
    return made.release();
  };
  return produce(changes, make, old_registry, new_registry);
}

schemacheck_status schemacheck_registry_changes_count(const schemacheck_registry_changes* changes,
                                                      size_t* count) {
  const auto make = [&] { return changes->value.size(); };
  return produce(count, make, changes);
}

schemacheck_status schemacheck_registry_changes_get(const schemacheck_registry_changes* changes,
                                                    size_t index,
                                                    schemacheck_operator_change_info* info) {
  const auto items = [&] { return std::span(changes->value); };
  return produce_item(info, items, index, describe_entry, changes);
}

void schemacheck_registry_changes_free(schemacheck_registry_changes* changes) { delete changes; }

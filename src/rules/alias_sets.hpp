#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <schemacheck/argument.hpp>
#include <schemacheck/schema.hpp>

#include "rules/names.hpp"

namespace schemacheck::lint {

/// Calls `visit(set)` for each set but `*` that a value, or its elements, is in before the call.
template <typename Visit>
void for_each_named_set(std::optional<Alias> alias, const Visit& visit) {
  for (; alias; alias = alias->element()) {
    for (const AliasSet set : alias->before()) {
      if (set.name() != "*") visit(set);
    }
  }
}

/// Adds every set that the arguments mention, even in an annotation that PyTorch drops.
void add_argument_sets(const Schema& schema, NameIndex& sets);

/// Hands out set names that a schema does not use: `a` to `z`, then `a1`, `b1`...
class FreshSets {
 public:
  explicit FreshSets(const Schema& schema);
  std::string next();

 private:
  NameIndex used_;
  std::size_t tried_ = 0;
};

}  // namespace schemacheck::lint

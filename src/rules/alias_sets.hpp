#pragma once

#include <cstddef>
#include <string>

#include <schemacheck/schema.hpp>

#include "rules/names.hpp"

namespace schemacheck::detail::rules {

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

}  // namespace schemacheck::detail::rules

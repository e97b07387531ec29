#pragma once

#include <vector>

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

/// A class and those that it inherits from.
struct Lineage {
  std::vector<Symbol> classes;  // of the tree, the class itself first
  bool is_autograd_function = false;
};

Lineage lineage_of(const Modules& modules, const Symbol& of_class);

}  // namespace schemacheck::semantic::python

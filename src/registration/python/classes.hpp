#pragma once

#include <vector>

#include "registration/python/modules.hpp"

namespace schemacheck::registration::python {

/// A class and those that it inherits from.
struct Lineage {
  std::vector<Meaning> classes;  // of the tree, the class itself first
  bool is_autograd_function = false;
};

Lineage lineage_of(const Modules& modules, const Meaning& of_class);

}  // namespace schemacheck::registration::python

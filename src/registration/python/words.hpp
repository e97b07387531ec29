#pragma once

#include <span>
#include <vector>

#include "registration/python/module.hpp"
#include "registration/python/word.hpp"

/// Resolving a name may parse the file that it comes from. Spelling alone therefore picks out the
/// names that may lead to an operator, and only those are resolved.
namespace schemacheck::registration::python {

/// The names through which one file of a project may reach what another holds.
struct Leads {
  Words operators;  // and namespaces, and autograd functions
  Words probes;     // flags and functions that tell whether an operator is there

  friend bool operator==(const Leads&, const Leads&) = default;
};

/// A name whose value is a dotted name with `source` in it, or a class with such a base.
struct Renaming {
  Word name = 0;
  Word source = 0;
  bool is_global = false;

  friend bool operator==(const Renaming&, const Renaming&) = default;
};

std::vector<Renaming> find_renamings(const Module& module);
/// Adds to `found` each name that renames a word of `known` or of `found`.
void follow_renamings(std::span<const Renaming> renamings, const Words& known, Words& found);

}  // namespace schemacheck::registration::python

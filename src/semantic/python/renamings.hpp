#pragma once

#include <span>
#include <vector>

#include "index/python/file_index.hpp"
#include "semantic/python/module.hpp"

/// Resolving a name may parse the file that it comes from. Spelling alone therefore picks out the
/// names that may lead to an operator, and only those are resolved.
namespace schemacheck::semantic::python {

using index::python::Renaming;

/// The names through which one file of a project may reach what another holds.
struct Candidates {
  Words operators;  // and namespaces, and autograd functions
  Words probes;     // flags and functions that tell whether an operator is there

  friend bool operator==(const Candidates&, const Candidates&) = default;
};

std::vector<Renaming> find_renamings(const Module& module);
/// Adds to `found` each name that renames a word of `known` or of `found`.
void follow_renamings(std::span<const Renaming> renamings, const Words& known, Words& found);

}  // namespace schemacheck::semantic::python

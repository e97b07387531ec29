#pragma once

#include <set>
#include <utility>
#include <vector>

#include "index/python/word.hpp"
#include "syntax/python/tree.hpp"

namespace schemacheck::index::python {

/// Which names of a file may stand for which others, by spelling. Resolving a name may parse the
/// file that it comes from, so only these candidates are resolved.
class Renamings {
 public:
  explicit Renamings(const syntax::python::Tree& tree);

  /// The words, and each name whose value or base class has one of the result in it.
  [[nodiscard]] Words candidates(std::set<Word> words) const;

 private:
  void add(syntax::python::Node target, syntax::python::Node value);

  std::vector<std::pair<Word, Word>> renamings_;  // each source with a new name, sorted
};

}  // namespace schemacheck::index::python

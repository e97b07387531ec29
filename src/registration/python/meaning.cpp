#include "registration/python/meaning.hpp"

#include <algorithm>

namespace schemacheck::registration::python {

void merge(Meanings& into, Meanings more) {
  for (Meaning& meaning : more) {
    if (std::ranges::any_of(into, [&](const Meaning& known) { return known.is_same(meaning); }))
      continue;
    if (into.size() <= max_reaching)
      into.push_back(into.size() < max_reaching ? std::move(meaning) : Meaning());
  }
}

Meaning only_meaning(Meanings meanings) {
  if (meanings.size() > 1)
    std::erase_if(meanings, [](const Meaning& one) { return one.node.is(Kind::None); });
  if (meanings.size() == 1) return std::move(meanings.front());
  const auto is_same_variable = [&](const Meaning& one) {
    return !one.name.empty() && one.name == meanings.front().name &&
           one.module == meanings.front().module && one.dotted == meanings.front().dotted;
  };
  if (meanings.empty() || !std::ranges::all_of(meanings, is_same_variable)) return {};
  meanings.front().is = Meaning::Is::Variable;
  return std::move(meanings.front());
}

}  // namespace schemacheck::registration::python

#include "semantic/python/symbol.hpp"

#include <algorithm>

namespace schemacheck::semantic::python {

void merge(Symbols& into, Symbols more) {
  for (Symbol& symbol : more) {
    if (std::ranges::any_of(into, [&](const Symbol& known) { return known.is_same(symbol); }))
      continue;
    if (into.size() <= max_reaching)
      into.push_back(into.size() < max_reaching ? std::move(symbol) : Symbol());
  }
}

Symbol only_symbol(Symbols symbols) {
  if (symbols.size() > 1)
    std::erase_if(symbols, [](const Symbol& one) { return one.node.is(Kind::None); });
  if (symbols.size() == 1) return std::move(symbols.front());
  const auto is_same_variable = [&](const Symbol& one) {
    return !one.name.empty() && one.name == symbols.front().name &&
           one.module == symbols.front().module && one.dotted == symbols.front().dotted;
  };
  if (symbols.empty() || !std::ranges::all_of(symbols, is_same_variable)) return {};
  symbols.front().is = Symbol::Is::Variable;
  return std::move(symbols.front());
}

}  // namespace schemacheck::semantic::python

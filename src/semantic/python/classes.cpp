#include "semantic/python/classes.hpp"

#include <algorithm>

#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {

Lineage lineage_of(const Modules& modules, const Symbol& of_class) {
  constexpr std::size_t max_classes = 32;
  Lineage lineage{{of_class}};
  lineage.classes.front().dotted.clear();
  for (std::size_t index = 0; index < lineage.classes.size(); ++index) {
    const Module& module = *lineage.classes[index].module;
    for (const Syntax written : lineage.classes[index].node.bases()) {
      Symbol base = modules.symbol(module, written);
      if (base.is == Symbol::Is::External) {
        lineage.is_autograd_function |=
            is_one_of(base.dotted, {"torch.autograd.Function", "torch.autograd.function.Function",
                                    "torch.autograd.function.InplaceFunction"});
      } else if (base.is == Symbol::Is::Class && base.dotted.empty() &&
                 lineage.classes.size() < max_classes &&
                 std::ranges::find(lineage.classes, base.node, &Symbol::node) ==
                     lineage.classes.end()) {
        lineage.classes.push_back(std::move(base));
      }
    }
  }
  return lineage;
}

}  // namespace schemacheck::semantic::python

#include "registration/python/executed_code.hpp"

#include <algorithm>
#include <array>

#include "semantic/python/resolver.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::python {
namespace {

constexpr std::array defining_calls{".define(", "custom_op(", "triton_op("};
constexpr std::array binding_calls{".impl(", "register_fake(", "impl_abstract(",
                                   "register_kernel("};

}  // namespace

void add_executed_code(const semantic::python::Modules& modules, FileId file, Facts& facts) {
  using syntax::python::Kind;
  if (!modules.index(file).has("exec")) return;
  const std::string_view text = modules.snapshot().text(file);
  if (!support::contains_any(text, defining_calls) && !support::contains_any(text, binding_calls))
    return;
  const semantic::python::Module& module = modules.module(file);
  std::vector<Location> calls;
  bool defines = false;
  bool binds = false;
  for (const syntax::python::Node node : module.tree().nodes()) {
    if (node.is(Kind::Text)) {
      defines = defines || support::contains_any(node.text(), defining_calls);
      binds = binds || support::contains_any(node.text(), binding_calls);
    } else if (node.is(Kind::Call) && node.callee().text().ends_with("exec")) {
      auto callee = semantic::python::Resolver(modules).expression(module, node.callee());
      if (only_symbol(std::move(callee)).is_external("builtins.exec"))
        calls.push_back(module.locate(node));
    }
  }
  if (!defines && !binds) return;
  for (const Location call : calls) {
    facts.skipped.push_back({.where = call,
                             .reason = defines
                                           ? "code that `exec` runs may define an operator"
                                           : "code that `exec` runs may bind a kernel or a fake",
                             .only_binds = !defines});
  }
}

}  // namespace schemacheck::registration::python

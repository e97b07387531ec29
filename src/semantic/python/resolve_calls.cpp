#include "semantic/python/resolver.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {

/// Follows `getattr`, `import_module`, and a function that only fetches something from outside.
Symbols Resolver::call(const Module& module, Syntax node) {
  const Symbol value{.is = Symbol::Is::Value, .module = &module, .node = node};
  if (!is_lookup(node) && !node[0].is_name("getattr")) return {value};
  const Symbol callee = only_symbol(expression(module, node[0]));
  if (callee.is_external("builtins.getattr")) {
    if (const auto attribute = constant_text(module, node[2])) {
      Symbols found = members(expression(module, node[1]), *attribute);
      if (node[3]) merge(found, expression(module, node[3]));
      return found;
    }
  } else if (callee.is_external("importlib.import_module") && node.size() == 2) {
    if (const auto dotted = constant_text(module, node[1]))
      return {modules_.find_module(module.file(), 0, *dotted)};
  } else if (callee.is == Symbol::Is::Function && callee.dotted.empty()) {
    const Symbol result = fetched(callee, node);
    if (result.is == Symbol::Is::External || result.is == Symbol::Is::Module) return {result};
  }
  return {value};
}

/// What a function returns for a call whose arguments are strings.
Symbol Resolver::fetched(const Symbol& function, Syntax call) {
  constexpr std::size_t longest_function = 4096;
  if (function.node.span().size() > longest_function) return {};
  const std::size_t outer = arguments_.size();
  for (const Syntax argument : call.children(1)) {
    arguments_.emplace_back(parameters_of(function.node)[arguments_.size() - outer], argument);
  }
  Symbols found;
  for (const Syntax value : returned_values(function.node)) {
    merge(found, through_forwarder(only_symbol(expression(*function.module, value))));
  }
  arguments_.resize(outer);
  return only_symbol(std::move(found));
}

/// For `lambda *args, **kwargs: f(*args, **kwargs)` or such a `def`, what `f` is.
Symbols Resolver::through_forwarder(const Symbol& function) {
  if (!is_any(function.node, {Kind::Def, Kind::Lambda}) || !function.dotted.empty())
    return {function};
  const std::vector<Syntax> values = returned_values(function.node);
  if (values.size() != 1 || !is_forwarding(values.front())) return {function};
  const Symbol passed = only_symbol(expression(*function.module, values.front()[1][0]));
  if (passed.node != parameters_of(function.node)[0] || !passed.node) return {function};
  return expression(*function.module, values.front()[0]);
}

std::optional<std::string_view> Resolver::constant_text(const Module& module, Syntax node) {
  const Symbol value = only_symbol(expression(module, node));
  if (!value.dotted.empty() || !value.node) return std::nullopt;
  const auto given = std::ranges::find(arguments_, value.node, &std::pair<Syntax, Syntax>::first);
  return syntax::python::plain_string(given == arguments_.end() ? value.node : given->second);
}

}  // namespace schemacheck::semantic::python

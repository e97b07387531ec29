#include "registration/python/resolver.hpp"
#include "registration/python/walk.hpp"
#include "syntax/python/literals.hpp"

namespace schemacheck::registration::python {

/// Follows `getattr`, `import_module`, and a function that only fetches something from outside.
Meanings Resolver::call(const Module& module, Syntax node) {
  const Meaning value{.is = Meaning::Is::Value, .module = &module, .node = node};
  if (!is_lookup(node) && !node[0].is_name("getattr")) return {value};
  const Meaning callee = only_meaning(expression(module, node[0]));
  if (callee.is_outside("builtins.getattr")) {
    if (const auto attribute = constant_text(module, node[2])) {
      Meanings found = members(expression(module, node[1]), *attribute);
      if (node[3]) merge(found, expression(module, node[3]));
      return found;
    }
  } else if (callee.is_outside("importlib.import_module") && node.size() == 2) {
    if (const auto dotted = constant_text(module, node[1]))
      return {modules_.find_module(module.file(), 0, *dotted)};
  } else if (callee.is == Meaning::Is::Function && callee.dotted.empty()) {
    const Meaning result = fetched(callee, node);
    if (result.is == Meaning::Is::Outside || result.is == Meaning::Is::Module) return {result};
  }
  return {value};
}

/// What a function returns for a call whose arguments are strings.
Meaning Resolver::fetched(const Meaning& function, Syntax call) {
  constexpr std::size_t longest_function = 4096;
  if (function.node.span().size() > longest_function) return {};
  const std::size_t outer = arguments_.size();
  for (const Syntax argument : call.children(1)) {
    arguments_.emplace_back(parameters_of(function.node)[arguments_.size() - outer], argument);
  }
  Meanings found;
  for (const Syntax value : returned_values(function.node)) {
    merge(found, through_forwarder(only_meaning(expression(*function.module, value))));
  }
  arguments_.resize(outer);
  return only_meaning(std::move(found));
}

/// For `lambda *args, **kwargs: f(*args, **kwargs)` or such a `def`, what `f` is.
Meanings Resolver::through_forwarder(const Meaning& function) {
  if (!is_any(function.node, {Kind::Def, Kind::Lambda}) || !function.dotted.empty())
    return {function};
  const std::vector<Syntax> values = returned_values(function.node);
  if (values.size() != 1 || !is_forwarding(values.front())) return {function};
  const Meaning passed = only_meaning(expression(*function.module, values.front()[1][0]));
  if (passed.node != parameters_of(function.node)[0] || !passed.node) return {function};
  return expression(*function.module, values.front()[0]);
}

std::optional<std::string_view> Resolver::constant_text(const Module& module, Syntax node) {
  const Meaning value = only_meaning(expression(module, node));
  if (!value.dotted.empty() || !value.node) return std::nullopt;
  const auto given = std::ranges::find(arguments_, value.node, &std::pair<Syntax, Syntax>::first);
  return syntax::python::plain_string(given == arguments_.end() ? value.node : given->second);
}

}  // namespace schemacheck::registration::python

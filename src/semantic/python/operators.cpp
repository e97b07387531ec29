#include "semantic/python/operators.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "models/names.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

std::vector<std::string_view> dotted_parts(std::string_view dotted) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin <= dotted.size(); begin += parts.back().size() + 1) {
    parts.push_back(dotted.substr(begin, dotted.find('.', begin) - begin));
  }
  return parts;
}

/// For each part of a dotted name, the node of `expression` that spells it, if one does.
std::vector<Syntax> spellings(const std::vector<std::string_view>& parts, Syntax expression) {
  std::vector<Syntax> nodes(parts.size());
  for (std::size_t index = parts.size(); index-- > 0;) {
    // Besides `owner.name`, there are `getattr(owner, "name")` and `look_up("name")`.
    const bool is_call = expression.is(Kind::Call);
    const Syntax name = is_call ? expression.argument(is_lookup(expression) ? 0 : 1).back()
                        : expression.is(Kind::Attribute) ? expression.name()
                                                         : Syntax();
    if (!is_any(name, {Kind::Name, Kind::Text}) || name.text() != parts[index]) break;
    nodes[index] = name;
    expression = is_call ? expression.argument(0) : expression.value();
  }
  return nodes;
}

/// The namespace that a dotted name starts with, and the number of its parts that give it.
std::pair<std::string, std::size_t> leading_namespace(const Modules& modules, const Symbol& symbol,
                                                      const std::vector<std::string_view>& parts) {
  if (parts.size() > 2 && parts[0] == "torch" && parts[1] == "ops") {
    const bool is_other =
        parts[2].starts_with("__") ||
        is_one_of(parts[2], {"load_library", "loaded_libraries", "import_module", "higher_order"});
    return {std::string(parts[2]), is_other ? parts.size() : 3};
  }
  for (const auto& [attribute, space] : modules.wrappers().namespaces) {
    // Only the project's own build says what `{TORCH_EXTENSION_NAME}` is.
    if (space.starts_with('{') && !symbol.is_generated) continue;
    for (std::size_t count = 1; count < parts.size(); ++count) {
      if (models::match(attribute, {symbol.dotted.data(), parts[count].data() - 1}))
        return {space, count};
    }
  }
  return {"", parts.size()};
}

}  // namespace

std::optional<NamedOperator> external_operator(const Modules& modules, const Symbol& symbol,
                                               Location where, Syntax expression) {
  const std::vector<std::string_view> parts = dotted_parts(symbol.dotted);
  const auto [space, name] = leading_namespace(modules, symbol, parts);
  if (name == parts.size() ||
      is_one_of(parts[name], {"name", "_dir", "__dict__", "__name__", "__file__", "__class__",
                              "__dir__", "__getattr__"}))
    return std::nullopt;
  const bool has_overload = name + 1 < parts.size() && !parts[name + 1].starts_with('_') &&
                            !is_one_of(parts[name + 1], {"overloads", "op_overloads", "op"});
  const std::size_t end = name + (has_overload ? 2 : 1);
  const std::vector<Syntax> nodes = spellings(parts, expression);
  NamedOperator found{{MappedText(where.file)}, static_cast<bool>(nodes[name]), end < parts.size()};
  for (std::size_t index = name; index < end; ++index) {
    const std::string_view dot = index == name ? "" : ".";
    const Span place = nodes[index] ? nodes[index].span() : where.span;
    if (!dot.empty())
      found.name.written.append_decoded(dot, {place.begin - (nodes[index] ? 1 : 0), place.begin},
                                        support::Quoting::ReadOnly);
    if (nodes[index]) {
      found.name.written.append_verbatim(parts[index], place.begin, support::Quoting::Plain);
    } else {
      found.name.written.append_decoded(parts[index], place, support::Quoting::ReadOnly);
    }
  }
  found.name.library = {
      space.starts_with('{') ? LibraryNamespace::Kind::FromBuild : LibraryNamespace::Kind::Literal,
      space,
      {where.file, nodes[name - 1] ? nodes[name - 1].span() : where.span}};
  return found;
}

std::optional<NamedOperator> operator_of(const Modules& modules, const Module& module,
                                         Syntax expression, const Symbol& symbol) {
  if (symbol.is == Symbol::Is::External)
    return external_operator(modules, symbol, module.locate(expression), expression);
  const bool may_be_object = symbol.is == Symbol::Is::Function ? symbol.node.decorators().size() > 0
                                                               : symbol.node.is(Kind::Call);
  if (!may_be_object || !symbol.is_global ||
      (!symbol.dotted.empty() && symbol.dotted != "_opoverload"))
    return std::nullopt;
  std::optional<OperatorName> object = modules.operator_object(symbol);
  if (!object) return std::nullopt;
  NamedOperator found{{MappedText(module.file()), std::move(object->library)}};
  found.name.written.append_decoded(object->written.text(), expression.span(),
                                    support::Quoting::ReadOnly);
  return found;
}

}  // namespace schemacheck::semantic::python

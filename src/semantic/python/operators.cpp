#include "semantic/python/operators.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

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
    const Syntax name = !is_call ? expression[1] : expression[is_lookup(expression) ? 1 : 2][0];
    if (!is_any(name, {Kind::Name, Kind::Text}) || name.text() != parts[index]) break;
    nodes[index] = name;
    expression = expression[is_call ? 1 : 0];
  }
  return nodes;
}

/// The position of the operator's name among the parts, or 0.
std::size_t position_of_name(const std::vector<std::string_view>& parts, bool is_generated) {
  if (is_generated) {
    // The module that kernel-builder writes, whose `ops` is the namespace of the build.
    constexpr std::string_view generated[] = {"_ops", "ops"};
    const auto found =
        std::search(parts.begin(), parts.end(), std::begin(generated), std::end(generated));
    return found == parts.end() ? 0 : found - parts.begin() + 2;
  }
  const bool is_namespace =
      parts.size() > 2 && parts[0] == "torch" && parts[1] == "ops" && !parts[2].starts_with("__") &&
      !is_listed(parts[2], " load_library loaded_libraries import_module higher_order ");
  return is_namespace ? 3 : 0;
}

std::optional<NamedOperator> external_operator(const Module& module, Syntax expression,
                                               const Symbol& symbol) {
  const std::vector<std::string_view> parts = dotted_parts(symbol.dotted);
  const std::size_t name = position_of_name(parts, symbol.is_generated);
  if (name == 0 || name >= parts.size() ||
      is_listed(parts[name],
                " name _dir __dict__ __name__ __file__ __class__ __dir__ __getattr__ ")) {
    return std::nullopt;
  }
  const bool has_overload = name + 1 < parts.size() && !parts[name + 1].starts_with('_') &&
                            !is_listed(parts[name + 1], " overloads op_overloads op ");
  const std::size_t end = name + (has_overload ? 2 : 1);
  const std::vector<Syntax> nodes = spellings(parts, expression);
  NamedOperator found{
      {MappedText(module.file())}, static_cast<bool>(nodes[name]), end < parts.size()};
  for (std::size_t index = name; index < end; ++index) {
    const std::string_view dot = index == name ? "" : ".";
    const Span place = (nodes[index] ? nodes[index] : expression).span();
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
      symbol.is_generated ? LibraryNamespace::Kind::FromBuild : LibraryNamespace::Kind::Literal,
      symbol.is_generated ? "{TORCH_EXTENSION_NAME}" : std::string(parts[name - 1]),
      module.locate(nodes[name - 1] ? nodes[name - 1] : expression)};
  return found;
}

}  // namespace

std::optional<NamedOperator> operator_of(const Modules& modules, const Module& module,
                                         Syntax expression, const Symbol& symbol) {
  if (symbol.is == Symbol::Is::External) return external_operator(module, expression, symbol);
  const bool may_be_object = symbol.is == Symbol::Is::Function
                                 ? decorators_of(symbol.node).size() > 0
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

#include <algorithm>

#include "ir/cpp/lowering.hpp"
#include "syntax/cpp/body/words.hpp"

namespace schemacheck::ir::cpp {
namespace {

using syntax::cpp::after_group;

constexpr int max_base_classes_deep = 4;
constexpr int max_aliases_deep = 8;
constexpr int max_fields_deep = 6;
constexpr std::size_t max_tokens_of_template_argument = 24;

/// A qualified name, with the template arguments of its last two parts.
struct Qualified {
  Name name;
  Tokens arguments{};  // with their angle brackets
  Tokens class_arguments{};
  const Declared* end = nullptr;  // of the declarations that the arguments see
};

Qualified read_qualified(Tokens spelling, const Declared* end) {
  Qualified read{syntax::cpp::name_of_type(spelling), {}, {}, end};
  for (std::size_t at = 0; at < spelling.size(); ++at) {
    if (spelling[at].is("::")) read.class_arguments = std::exchange(read.arguments, {});
    if (!spelling[at].is("<")) continue;
    read.arguments = spelling.subspan(at, after_group(spelling, at) - at);
    at += read.arguments.size() - 1;
  }
  if (!spelling.empty() && spelling[0].is("decltype")) read.name = {};
  return read;
}

/// With an alias of the body in place of its first part.
Qualified without_aliases(const Lowering& lowering, Qualified qualified) {
  const Declared* end = qualified.end;
  for (int depth = 0; !qualified.name.parts.empty() && !qualified.name.is_global; ++depth) {
    const Declared* alias = lowering.scopes.find(qualified.name.parts[0], end);
    if (alias == nullptr || alias->slot) break;
    if (depth == max_aliases_deep) return {};
    Qualified behind = read_qualified(alias->type, end = alias);
    const std::size_t count = qualified.name.parts.size();
    if (behind.name.parts.empty()) return {};
    behind.name.parts.insert(behind.name.parts.end(), qualified.name.parts.begin() + 1,
                             qualified.name.parts.end());
    if (count > 1 || !qualified.arguments.empty()) {
      behind.class_arguments = count == 2 && qualified.class_arguments.empty()
                                   ? behind.arguments
                                   : qualified.class_arguments;
      behind.arguments = qualified.arguments;
    }
    qualified = std::move(behind);
  }
  qualified.end = end;
  return qualified;
}

const Node* global_node(Lowering& lowering, Name name, std::string_view last, Location where,
                        Nodes operands = {}) {
  auto& globals = lowering.body.globals;
  std::optional<std::int64_t>& number = lowering.globals.add(last);
  if (!number || std::get<Name>(globals[*number]) != name) {
    number = std::ssize(globals);
    globals.emplace_back(std::move(name));
  }
  return lowering.build.add({Op::Global, 0, where, *number, last}, operands);
}

const Node* template_argument(Lowering& lowering, Tokens tokens, const Declared* end) {
  if (tokens.empty()) return Builder::arbitrary();
  const Token& first = tokens[0];
  // A typed pointer tells the dtype of its tensor.
  if (tree::is_arithmetic(first) && tokens.size() == 1)
    return lowering.build.constant(Literal::String, 0, first.text);
  if (tree::is_arithmetic(first) || first.is_any({"const", "decltype", "sizeof"}))
    return Builder::arbitrary();
  if (tokens.back().is("...")) return lowering.build.add({Op::Spread}, {Builder::arbitrary()});
  if (tokens.size() == 1 && (!first.is_word() || first.is_any({"true", "false", "nullptr"})))
    return lower_literal(lowering.build, first);
  std::size_t after_name = first.is_any({"typename", "&"}) ? 1 : 0;
  const Tokens name = tokens.subspan(after_name);
  syntax::cpp::read_name(tokens, after_name);
  // The type inside a class template is looked up with its arguments, as a builder's result is.
  if (after_name == tokens.size() && first.is("typename") && name.size() > 3 &&
      name.last(3)[0].is(">"))
    return lowering.build.add(
        {Op::Method, detail(Dispatch::Static), first.where(), 0, name.back().text},
        {Builder::arbitrary(), lower_global(lowering, name.first(name.size() - 2), name[0], end)});
  if (after_name == tokens.size() && !name.empty())
    return lower_global(lowering, name, name[0], end);
  const bool is_expression =
      tokens.size() <= max_tokens_of_template_argument && !tokens.back().is_any({"*", "&"});
  return is_expression && end == nullptr ? lowering.lower_tokens(tokens) : Builder::arbitrary();
}

/// Those more than three levels deep are left out.
void add_template_arguments(Lowering& lowering, Tokens angles, const Declared* end,
                            List& operands) {
  if (angles.size() < 3) return;
  if (lowering.open_templates == 3)
    return operands.push_back(lowering.build.add({Op::Spread}, {Builder::arbitrary()}));
  ++lowering.open_templates;
  for (const Tokens argument :
       split_at_commas(angles.subspan(1, angles.size() - 2), syntax::cpp::Angles::Nest)) {
    operands.push_back(template_argument(lowering, argument, end));
    if (operands.back()->op == Op::Spread) break;
  }
  --lowering.open_templates;
}

const Node* variable(Lowering& lowering, const Declared& declared, const Token& token) {
  const tree::Declarator declarator = declared.declarator;
  const bool is_constant = declared.is_type || (declarator.is_const && !declarator.is_pointer);
  const Node* local =
      lowering.build.local(lowering.scopes.slot_of(declared), token.where(), declared.name,
                           is_constant ? Access::Constant : Access::Mutable);
  if (!declarator.is_pack) return local;
  std::optional<const Node*>* pack = lowering.open_pack;
  if (pack != nullptr && !*pack) *pack = local;
  return pack != nullptr && (**pack)->number == local->number
             ? local
             : lowering.build.unknown(token.where(), "a fold", List{local});
}

/// `Base<T>::member`, as a class template must name what it inherits.
bool is_inherited(const Lowering& lowering, Tokens spelling) {
  if (spelling.size() < 3 || lowering.bases.empty()) return false;
  Name qualifier = without_aliases(lowering, read_qualified(spelling, nullptr)).name;
  if (qualifier.parts.size() < 2 || !lowering.members.contains(qualifier.parts.back()))
    return false;
  qualifier.parts.pop_back();
  return std::ranges::any_of(lowering.body.look_up(qualifier).classes,
                             [&](const semantic::cpp::Class* type) {
                               return std::ranges::count(lowering.bases, type) > 0;
                             });
}

const Node* own_object(Lowering& lowering, const Token& token) {
  return lowering.build.add({Op::Dereference, 0, token.where()}, {self(lowering, token)});
}

const Node* method(Lowering& lowering, Dispatch dispatch, std::string_view name, Location where,
                   List operands, Tokens angles) {
  add_template_arguments(lowering, angles, nullptr, operands);
  return lowering.build.add({Op::Method, detail(dispatch), where, 0, name}, operands);
}

/// The template arguments of the class that the body is in.
List own_arguments(Lowering& lowering) {
  List all;
  for (const Parameter& parameter : lowering.body.routines[0].class_parameters)
    all.push_back(lowering.build.local(parameter.slot));
  return all;
}

const Node* own_class(Lowering& lowering, const Token& token) {
  const std::string_view name = lowering.function->owner()->name();
  return global_node(lowering, Name{{name}}, name, token.where(), own_arguments(lowering));
}

/// The class that a variable or a field is declared with.
const Node* declared_type(Lowering& lowering, const tree::Node& object, int depth = 0) {
  const Token& token = *object.token;
  if (object.kind == tree::Kind::Cast) return lower_global(lowering, object.spelling, token);
  const bool is_member = object.kind == tree::Kind::Member;
  if (is_member || (object.kind == tree::Kind::Unary && token.is("->"))) {
    if (depth == max_fields_deep) return Builder::arbitrary();
    const Node* outer =
        declared_type(lowering, lowering.at(lowering.children(object)[0]), depth + 1);
    if (!is_member || outer == Builder::arbitrary()) return outer;
    return method(lowering, Dispatch::Static, token.text, token.where(),
                  {Builder::arbitrary(), outer}, {});
  }
  if (object.kind != tree::Kind::Name || object.spelling.size() != 1) return Builder::arbitrary();
  const Declared* declared = lowering.scopes.find(token.text);
  if (declared != nullptr && token.is("this") && lowering.function->owner() != nullptr)
    return own_class(lowering, token);
  const Tokens* type = declared != nullptr ? &declared->type : lowering.members.find(token.text);
  return type == nullptr || type->empty() || std::ranges::count(*type, "auto", &Token::text) > 0
             ? Builder::arbitrary()
             : lower_global(lowering, *type, token);
}

}  // namespace

const Node* self(Lowering& lowering, const Token& token) {
  return lowering.build.local(lowering.body.routines[0].parameters[0].slot, token.where(), "this",
                              Access::Constant);
}

const Node* lower_global(Lowering& lowering, Tokens spelling, const Token& token,
                         const Declared* end) {
  Qualified qualified = without_aliases(lowering, read_qualified(spelling, end));
  const syntax::cpp::Path& parts = qualified.name.parts;
  const std::string_view last = parts.empty() ? token.text : parts.back();
  const Declared* first = parts.empty() || qualified.name.is_global
                              ? nullptr
                              : lowering.scopes.find(parts[0], qualified.end);
  const bool is_dependent =
      first != nullptr && first->slot && (first->is_type || parts.size() == 1);
  const bool is_choice = parts.size() >= 2 && parts[1] == "conditional_t";
  List operands;
  if (is_dependent || is_choice) {
    if (is_choice)
      add_template_arguments(lowering,
                             parts.size() == 2 ? qualified.arguments : qualified.class_arguments,
                             qualified.end, operands);
    const Node* type = is_dependent           ? variable(lowering, *first, token)
                       : operands.size() == 3 ? lowering.build.add({Op::If}, operands)
                                              : Builder::arbitrary();
    for (std::size_t at = is_choice ? 2 : 1; at < parts.size(); ++at)
      type =
          method(lowering, Dispatch::Static, parts[at], token.where(), {Builder::arbitrary(), type},
                 at + 1 == parts.size() ? qualified.arguments : Tokens());
    return type;
  }
  add_template_arguments(lowering, qualified.class_arguments, qualified.end, operands);
  if (parts.size() == 1 && std::ranges::count(lowering.inner_names, last) > 0)
    operands = own_arguments(lowering);
  if (!operands.empty())
    operands = {lowering.build.add({Op::Named}, {lowering.build.add({Op::Aggregate}, operands)})};
  add_template_arguments(lowering, qualified.arguments, qualified.end, operands);
  return global_node(lowering, std::move(qualified.name), last, token.where(), operands);
}

const Node* lower_name(Lowering& lowering, Tokens spelling, const Token& token) {
  const Token& last = spelling.back();
  const Declared* declared = spelling.size() == 1 ? lowering.scopes.find(token.text) : nullptr;
  if (declared != nullptr && declared->slot) return variable(lowering, *declared, token);
  if (last.is_any({"NULL", "nullopt"})) return lowering.build.constant(Literal::None);
  const Tokens* member = declared == nullptr ? lowering.members.find(last.text) : nullptr;
  if (member == nullptr || (spelling.size() > 1 && !is_inherited(lowering, spelling)))
    return lower_global(lowering, spelling, token);
  const Node* field =
      lowering.build.add({Op::Field, 0, last.where(), 0, last.text}, {own_object(lowering, token)});
  const bool is_reference = !member->empty() && member->back().is("&");
  return is_reference ? lowering.build.add({Op::Dereference, 0, last.where()}, {field}) : field;
}

std::string_view declared_types(Lowering& lowering, Children arguments) {
  std::string all;
  for (const tree::NodeId id : arguments) {
    const tree::Node& given = lowering.at(id);
    if (given.kind != tree::Kind::Name || given.spelling.size() != 1) return {};
    const Declared* local = lowering.scopes.find(given.token->text);
    const Tokens* type = local != nullptr ? &local->type : lowering.members.find(given.token->text);
    if (type == nullptr || type->empty() || (local != nullptr && local->declarator.is_array))
      return {};
    for (const Token& token : *type) {
      if (!token.is_any({"const", "&"})) all += token.text;
    }
    all += local != nullptr && local->declarator.is_pointer && !all.ends_with('*') ? "*;" : ";";
  }
  return all.empty() ? std::string_view() : lowering.body.texts.emplace_front(std::move(all));
}

const Node* lower_callee(Lowering& lowering, const tree::Node& node) {
  const Token& token = *node.token;
  if (node.kind == tree::Kind::Member) {
    const tree::NodeId object = lowering.children(node)[0];
    return method(lowering, Dispatch::Dynamic, token.text, token.where(),
                  {lowering.lower(object), declared_type(lowering, lowering.at(object))},
                  node.spelling);
  }
  Qualified qualified = read_qualified(node.spelling, nullptr);
  syntax::cpp::Path& parts = qualified.name.parts;
  const Tokens* member = parts.empty() ? nullptr : lowering.members.find(parts.back());
  const bool is_own = member != nullptr && member->empty() &&
                      (parts.size() == 1 ? lowering.scopes.find(parts[0]) == nullptr
                                         : is_inherited(lowering, node.spelling));
  if (!is_own) return lower_name(lowering, node.spelling, token);
  const std::string_view name = parts.back();
  Name base = without_aliases(lowering, qualified).name;
  base.parts.pop_back();
  const Node* type = parts.size() == 1
                         ? own_class(lowering, token)
                         : global_node(lowering, base, base.parts.back(), token.where());
  return method(lowering, parts.size() == 1 ? Dispatch::Dynamic : Dispatch::Static, name,
                token.where(), {own_object(lowering, token), type}, qualified.arguments);
}

void collect_members(Lowering& lowering, const semantic::cpp::Class& type, int depth) {
  for (const semantic::cpp::Field& field : type.fields())
    lowering.members.add(field.name, field.type);
  for (const std::string_view method : type.method_names()) lowering.members.add(method, Tokens());
  if (depth == max_base_classes_deep) return;
  for (const semantic::cpp::Class* base : type.bases()) {
    if (std::ranges::count(lowering.bases, base) > 0) continue;
    lowering.bases.push_back(base);
    collect_members(lowering, *base, depth + 1);
  }
}

}  // namespace schemacheck::ir::cpp

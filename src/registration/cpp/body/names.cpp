#include <algorithm>

#include "registration/cpp/body/lowering.hpp"

namespace schemacheck::registration::cpp::body {
namespace {

constexpr int max_base_classes_deep = 4;

bool is_one_word(const tree::Node& node) {
  return node.kind == tree::Kind::Name && node.spelling.size() == 1;
}

}  // namespace

/// The arms of an `#if` may each declare the name, so a scope has one variable for it.
NodeId Lowering::declare(const Token& name) {
  if (in_own_scope(name.text) == nullptr) enter({.name = name.text, .slot = slot_for(name)});
  return builder_.add({.step = Step::Local,
                       .index = *find(name.text)->slot,
                       .name = name.text,
                       .where = name.where()});
}

/// A block that a macro repeats is lowered once, so the variables around each repeat must be the
/// same ones.
Slot Lowering::slot_for(const Token& name) {
  if (!name.is_in_macro) {
    const auto [entry, is_new] = spelt_slots_.try_emplace(name.text.data(), body_.slot_count);
    return is_new ? body_.slot_count++ : entry->second;
  }
  // Each arm of a macro may declare the name, and another use of the macro may be nested in it.
  const Declared* outer = find(name.text);
  const std::size_t depth = outer != nullptr ? outer->depth + 1 : 0;
  std::vector<Slot>& by_depth = macro_slots_.add(name.text);
  while (by_depth.size() <= depth) by_depth.push_back(body_.slot_count++);
  return by_depth[depth];
}

void Lowering::declare_alias(const tree::Node& alias) {
  const NodeId type = global(alias.spelling, *alias.token);
  enter({.name = alias.token->text,
         .type = body_.nodes[type].index,
         .declarator = declarator_of(alias)});
}

void Lowering::enter(Declared declared) {
  declared.hidden = std::exchange(innermost_.add(declared.name), declared_.size() + 1);
  if (declared.hidden != 0) declared.depth = declared_[declared.hidden - 1].depth + 1;
  declared_.push_back(declared);
}

void Lowering::leave_scope(std::size_t start) {
  for (; declared_.size() > start; declared_.pop_back())
    innermost_.add(declared_.back().name) = declared_.back().hidden;
}

const Lowering::Declared* Lowering::find(std::string_view name) const {
  const std::size_t* place = innermost_.find(name);
  return place != nullptr && *place != 0 ? &declared_[*place - 1] : nullptr;
}

/// Null unless the innermost scope has a slot for the name.
const Lowering::Declared* Lowering::in_own_scope(std::string_view name) const {
  const Declared* known = find(name);
  return known != nullptr && known->slot && known >= declared_.data() + scope_start_ ? known
                                                                                     : nullptr;
}

const Name& Lowering::type_of(const Declared& alias) const {
  return std::get<Name>(body_.globals[alias.type]);
}

tree::Declarator Lowering::declarator_of(const tree::Node& typed) const {
  tree::Declarator declarator = typed.declarator;
  const Declared* alias = typed.spelling.size() == 1 ? find(typed.spelling[0].text) : nullptr;
  declarator.is_pointer |= alias != nullptr && alias->declarator.is_pointer;
  return declarator;
}

bool Lowering::is_template_parameter(const tree::Node& name) const {
  if (!is_one_word(name)) return false;
  const Declared* declared = find(name.token->text);
  if (declared != nullptr) return declared->is_alias() && type_of(*declared).parts.empty();
  const auto parameters = function_.template_parameters();
  return std::ranges::find(parameters, name.token->text) != parameters.end();
}

/// `Base<T>::member`, as a class template must name what it inherits.
bool Lowering::is_inherited(const tree::Node& name) const {
  if (name.spelling.size() < 3 || !members_.contains(name.spelling.back().text)) return false;
  std::size_t end = 0;
  Name qualifier = syntax::cpp::read_name(name.spelling, end);
  if (qualifier.parts.size() < 2) return false;
  qualifier.parts.pop_back();
  const Declared* alias = find(qualifier.parts[0]);
  if (alias != nullptr) qualifier = alias->is_alias() ? type_of(*alias) : Name();
  return !qualifier.parts.empty() &&
         std::ranges::any_of(function_.look_up(qualifier).classes, [&](const Class* type) {
           return std::ranges::count(bases_, type) > 0;
         });
}

NodeId Lowering::self(const Token& token) {
  return builder_.add({.step = Step::Local, .index = 0, .name = "this", .where = token.where()});
}

NodeId Lowering::name(const tree::Node& node) {
  const Token& token = *node.token;
  if (is_inherited(node)) return add(Step::Field, node.spelling.back(), {self(token)});
  if (!is_one_word(node)) return global(node.spelling, token);
  if (const Declared* declared = find(token.text)) {
    if (declared->stand_in) return *declared->stand_in;
    if (!declared->slot) return global(node.spelling, token);
    return builder_.add({.step = Step::Local,
                         .index = *declared->slot,
                         .name = token.text,
                         .where = token.where()});
  }
  if (members_.contains(token.text)) return add(Step::Field, token, {self(token)});
  return global(node.spelling, token);
}

/// A method of `this` is called on an object of the function's own class.
NodeId Lowering::callee(const tree::Node& node) {
  const Token& token = *node.token;
  const Tokens* member = members_.find(token.text);
  const bool is_qualified =
      std::ranges::any_of(node.spelling.first(std::min<std::size_t>(2, node.spelling.size())),
                          [](const Token& part) { return part.is("::"); });
  if (member == nullptr || !member->empty() || is_qualified || find(token.text) != nullptr) {
    return name(node);
  }
  Token owner = token;
  owner.text = function_.owner()->name();
  const NodeId instance = add(Step::Call, token, {global({&owner, 1}, token)});
  return add(Step::Field, token, {add(Step::Either, token, {self(token), instance})});
}

/// The object of a method call. A field brings its class along.
NodeId Lowering::receiver(tree::NodeId id) {
  const tree::Node& node = tree_.nodes[id];
  const NodeId object = lower(id);
  const Tokens* field = members_.find(node.token->text);
  if (!is_one_word(node) || body_.nodes[object].step != Step::Field || field == nullptr) {
    return object;
  }
  const NodeId instance = add(Step::Call, *node.token, {global(*field, *node.token)});
  return add(Step::Either, *node.token, {object, instance});
}

NodeId Lowering::global(Tokens spelling, const Token& token) {
  std::size_t end = 0;
  Name name = syntax::cpp::read_name(spelling, end);
  if (end != spelling.size()) name = syntax::cpp::name_of_type(spelling);
  const std::string_view last = name.parts.empty() ? token.text : name.parts.back();
  const Declared* alias = name.parts.empty() || name.is_global ? nullptr : find(name.parts[0]);
  if (!spelling.empty() && spelling[0].is("decltype")) {
    name = {};
  } else if (alias != nullptr && alias->is_alias()) {
    Name behind = type_of(*alias);
    if (!behind.parts.empty())
      behind.parts.insert(behind.parts.end(), name.parts.begin() + 1, name.parts.end());
    name = std::move(behind);
  }
  std::optional<std::uint32_t>& index = globals_.add(last);
  if (!index || std::get<Name>(body_.globals[*index]) != name) {
    index = static_cast<std::uint32_t>(body_.globals.size());
    body_.globals.emplace_back(std::move(name));
  }
  return builder_.add(
      {.step = Step::Global, .index = *index, .name = last, .where = token.where()});
}

/// `findSchemaOrThrow("ns::name", "overload")`, which names an operator.
std::optional<NodeId> Lowering::dispatched_operator(const tree::Node& member, Children arguments) {
  if (!member.token->is("findSchemaOrThrow") || arguments.size() != 2) return std::nullopt;
  const Token& name = *tree_.nodes[arguments[0]].token;
  const Token& overload = *tree_.nodes[arguments[1]].token;
  if (!name.text.starts_with('"') || !overload.text.starts_with('"')) return std::nullopt;
  const auto inside = [](const Token& quoted) {
    return quoted.text.substr(1, quoted.text.size() - 2);
  };
  OperatorName op{.written = MappedText(name.file)};
  op.written.append_decoded(inside(name), name.span, support::Quoting::ReadOnly);
  op.written.append_decoded(".", overload.span, support::Quoting::ReadOnly);
  op.written.append_decoded(inside(overload).empty() ? "default" : inside(overload), overload.span,
                            support::Quoting::ReadOnly);
  body_.globals.emplace_back(std::make_unique<OperatorName>(std::move(op)));
  const auto index = static_cast<std::uint32_t>(body_.globals.size() - 1);
  return builder_.add(
      {.step = Step::Global, .index = index, .name = inside(name), .where = name.where()});
}

void Lowering::collect_members(const Class& type, int depth) {
  for (const Field& field : type.fields()) members_.add(field.name, field.type);
  for (const std::string_view method : type.method_names()) members_.add(method, Tokens());
  if (depth == max_base_classes_deep) return;
  for (const Class* base : type.bases()) {
    if (std::ranges::count(bases_, base) > 0) continue;
    bases_.push_back(base);
    collect_members(*base, depth + 1);
  }
}

}  // namespace schemacheck::registration::cpp::body

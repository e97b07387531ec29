#include "ir/cpp/lowering.hpp"

namespace schemacheck::ir::cpp {
namespace {

using tree::Kind;

const Declared* alias_in(const Lowering& lowering, const tree::Node& typed) {
  const Declared* alias =
      typed.spelling.size() == 1 ? lowering.scopes.find(typed.spelling[0].text) : nullptr;
  return alias != nullptr && alias->is_type ? alias : nullptr;
}

const Node* constructed(Lowering& lowering, const Node* type, const Token& token,
                        Children arguments, CallForm form) {
  List parts = lowering.expressions(arguments);
  if (form == CallForm::BaseConstructor) parts.insert(parts.begin(), self(lowering, token));
  parts.insert(parts.begin(), type);
  return lowering.build.add({Op::Call, detail(form), token.where()}, parts);
}

const Node* initial_value(Lowering& lowering, const tree::Node& variable) {
  Builder& build = lowering.build;
  const Token& token = *variable.token;
  const Children children = lowering.children(variable);
  const tree::Declarator declarator = variable.declarator;
  const Conversion conversion = conversion_to(lowering, variable);
  const tree::Node* given = children.empty() ? nullptr : &lowering.at(children[0]);
  Children arguments = given != nullptr ? lowering.children(*given) : Children();
  const bool has_braces = given != nullptr && given->kind == Kind::Braces;
  if (declarator.is_array) {
    // Numbers that narrow can hold no address.
    const bool holds_numbers = conversion == Conversion::Integer || conversion == Conversion::Real;
    if (given != nullptr && !has_braces)
      return build.add({Op::Arbitrary}, lowering.expressions(children));
    return build.add({holds_numbers ? Op::Arbitrary : Op::Aggregate,
                      detail(holds_numbers ? Container::Tuple : Container::Array), token.where()},
                     lowering.expressions(arguments));
  }
  const bool has_parentheses = given != nullptr && given->kind == Kind::Call &&
                               lowering.at(arguments[0]).kind == Kind::Empty;
  if (given != nullptr && !has_parentheses && !has_braces) return lowering.expressions(children)[0];
  if (has_parentheses) arguments = arguments.subspan(1);
  const bool may_be_class = !variable.spelling.empty() && !variable.spelling[0].is("auto") &&
                            !declarator.is_reference &&
                            (conversion == Conversion::None || conversion == Conversion::Optional);
  if (may_be_class) {
    return constructed(lowering, lower_global(lowering, variable.spelling, token), token, arguments,
                       has_braces ? CallForm::Braces : CallForm::Parentheses);
  }
  if (arguments.size() == 1) return lowering.expressions(arguments)[0];
  if (arguments.empty())
    return has_braces ? build.constant(Literal::Integer, 0) : Builder::arbitrary();
  return build.add({Op::Aggregate, detail(Container::Braces), token.where()},
                   lowering.expressions(arguments));
}

/// Of a field, or else of a base class.
const Node* initializer(Lowering& lowering, const tree::Node& node) {
  Builder& build = lowering.build;
  const Token& token = *node.token;
  const Children children = lowering.children(node);
  const Children arguments = children.subspan(1);
  if (lowering.function == nullptr || !lowering.function->is_method)
    return build.unknown(token.where(), "an initialiser", lowering.expressions(arguments));
  const Tokens* field = lowering.members.find(token.text);
  if (field == nullptr || field->empty()) {
    return constructed(lowering, lower_global(lowering, lowering.at(children[0]).spelling, token),
                       token, arguments, CallForm::BaseConstructor);
  }
  const Node* value = arguments.size() == 1
                          ? lowering.expressions(arguments)[0]
                          : constructed(lowering, lower_global(lowering, *field, token), token,
                                        arguments, CallForm::Braces);
  // A member that is a reference keeps the place.
  if (field->back().is("&")) value = build.add({Op::Address, 0, token.where()}, {value});
  const Node* object = build.add({Op::Dereference}, {self(lowering, token)});
  return build.assign(token.where(),
                      build.add({Op::Field, 0, token.where(), 0, token.text}, {object}), value);
}

/// The variable in `decltype(x)`, which traits such as `std::decay_t` may surround.
const Node* typed_variable(Lowering& lowering, Tokens type) {
  if (type.size() > 5 && type[3].is("<") && type.back().is(">") &&
      (type[2].text.starts_with("remove_") || type[2].is("decay_t")))
    return typed_variable(lowering, type.subspan(4, type.size() - 5));
  return type.size() == 4 && type[0].is("decltype")
             ? lower_name(lowering, type.subspan(2, 1), type[2])
             : nullptr;
}

const Node* alias(Lowering& lowering, const tree::Node& node) {
  Declared declared{.name = node.token->text,
                    .is_type = true,
                    .type = node.spelling,
                    .declarator = node.declarator};
  if (const Declared* behind = alias_in(lowering, node))
    declared.declarator.is_pointer |= behind->declarator.is_pointer;
  const Node* type = typed_variable(lowering, node.spelling);
  if (type != nullptr) type = lowering.build.add({Op::Cast, detail(Conversion::Type)}, {type});
  if (node.token->is_in_macro && node.spelling.size() == 1 && node.token->is_word())
    type = lower_global(lowering, node.spelling, *node.token);
  const Declared& entered = lowering.scopes.enter(declared, node.token, type == nullptr);
  return type == nullptr ? Builder::arbitrary()
                         : lowering.build.declare(lowering.build.local(*entered.slot), type);
}

}  // namespace

Conversion conversion_to(std::string_view type, bool is_pointer, bool is_table) {
  if (is_pointer) return is_table ? Conversion::Table : Conversion::Pointer;
  type = type.substr(0, type.find('<'));
  const Token word{.text = type.substr(type.find_last_of(": ") + 1),
                   .kind = syntax::cpp::TokenKind::Word};
  if (word.is("bool")) return Conversion::Bool;
  if (word.is("optional")) return Conversion::Optional;
  if (word.is_any({"float", "double"})) return Conversion::Real;
  if (word.is_any(
          {"int64_t", "uint64_t", "size_t", "long", "intptr_t", "uintptr_t", "ptrdiff_t"}) ||
      type.ends_with("long int"))
    return Conversion::Word;
  const bool is_narrow = word.is_any({"int", "unsigned", "short", "char", "int8_t", "int16_t",
                                      "int32_t", "uint8_t", "uint16_t", "uint32_t"});
  return is_narrow ? Conversion::Integer : Conversion::None;
}

Conversion conversion_to(const Lowering& lowering, const tree::Node& typed) {
  const Declared* alias = alias_in(lowering, typed);
  Tokens type = alias != nullptr ? alias->type : typed.spelling;
  type = type.first(std::ranges::find_if(type, [](const Token& token) { return token.is("<"); }) -
                    type.begin());
  const bool is_long = type.size() > 1 && type[type.size() - 2].is("long");
  return conversion_to(
      is_long        ? "long"
      : type.empty() ? ""
                     : type.back().text,
      typed.declarator.is_pointer || (alias != nullptr && alias->declarator.is_pointer),
      typed.declarator.is_table);
}

const Node* declare_with(Lowering& lowering, const tree::Node& node, const Node* value) {
  Builder& build = lowering.build;
  const auto variable = [&](const tree::Node& one) {
    const Declared* known = lowering.scopes.in_own_scope(one.token->text);
    if (known == nullptr)
      known = &lowering.scopes.enter(
          {.name = one.token->text,
           .type = one.spelling,
           .declarator = one.declarator,
           .conversion = one.declarator.is_array ? Conversion::None : conversion_to(lowering, one)},
          one.token);
    return build.local(*known->slot, one.token->where(), one.token->text);
  };
  if (node.kind == Kind::Bindings) {
    List names;
    for (const tree::NodeId id : lowering.children(node).subspan(1))
      names.push_back(variable(lowering.at(id)));
    return build.declare(build.add({Op::Aggregate, 0, node.token->where()}, names), value);
  }
  const tree::Declarator declarator = node.declarator;
  const Conversion conversion =
      declarator.is_array || (declarator.is_reference && !declarator.is_const)
          ? Conversion::None
          : conversion_to(lowering, node);
  const bool keeps_place = declarator.is_reference && conversion != Conversion::Optional;
  if (conversion != Conversion::None && !keeps_place && value != Builder::arbitrary())
    value = build.add({Op::Cast, detail(conversion), node.token->where(), declarator.is_const},
                      {value});
  const bool is_shared = declarator.is_shared && conversion != Conversion::None &&
                         (!declarator.is_const || declarator.is_pointer);
  const Storage storage = keeps_place ? Storage::Reference
                          : is_shared ? Storage::Shared
                                      : Storage::Value;
  const bool is_again = lowering.scopes.in_own_scope(node.token->text) != nullptr;
  if (is_again && !keeps_place) value = build.add({Op::Cast, 0, node.token->where()}, {value});
  return build.declare(variable(node), value, is_again ? Storage::Redeclared : storage);
}

const Node* lower_declaration(Lowering& lowering, const tree::Node& node) {
  switch (node.kind) {
    case Kind::Variable: return declare_with(lowering, node, initial_value(lowering, node));
    case Kind::Bindings:
      return declare_with(lowering, node,
                          lowering.expressions(lowering.children(node).first(1))[0]);
    case Kind::Initializer: return initializer(lowering, node);
    case Kind::Alias: return alias(lowering, node);
    default: break;
  }
  if (lowering.body.usings.size() < 64)
    lowering.body.usings.push_back(syntax::cpp::name_of_type(node.spelling));
  return Builder::arbitrary();
}

}  // namespace schemacheck::ir::cpp

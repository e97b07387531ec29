#include <algorithm>
#include <bit>
#include <charconv>

#include "ir/cpp/lowering.hpp"
#include "support/floats.hpp"

namespace schemacheck::ir::cpp {
namespace {

using syntax::cpp::TokenKind;
using tree::Kind;

/// `text` may end in the `=` of an update.
std::optional<Operator> operator_of(std::string_view text, bool is_shift) {
  const bool has_equals = text.size() == 2 && text[1] == '=';
  switch (text[0]) {
    case '+': return Operator::Add;
    case '-': return Operator::Subtract;
    case '*': return Operator::Multiply;
    case '/': return Operator::Divide;
    case '%': return Operator::Remainder;
    case '&': return Operator::BitAnd;
    case '|': return Operator::BitOr;
    case '^': return Operator::BitXor;
    case '=': return Operator::Equal;
    case '!': return Operator::NotEqual;
    case '>':
      return is_shift     ? Operator::ShiftRight
             : has_equals ? Operator::GreaterEqual
                          : Operator::Greater;
    default: break;
  }
  if (text == "<=>") return std::nullopt;
  return is_shift ? Operator::ShiftLeft : has_equals ? Operator::LessEqual : Operator::Less;
}

const Node* number(Builder& build, std::string_view text) {
  const bool has_prefix =
      text.size() > 2 && text[0] == '0' && (text[1] | 0x20) >= 'a' && (text[1] | 0x20) != 'e';
  const int base = has_prefix ? (text[1] | 0x20) == 'x' ? 16 : 2 : text[0] == '0' ? 8 : 10;
  const char* const end = text.data() + text.size();
  std::int64_t integer = 0;
  const auto [rest, error] =
      std::from_chars(text.data() + (has_prefix ? 2 : 0), end, integer, base);
  if (error == std::errc() &&
      std::string_view(rest, end).find_first_not_of("uUlLzZ") == std::string_view::npos)
    return build.constant(Literal::Integer, integer);
  const std::optional<double> real =
      has_prefix ? std::nullopt : support::read_float(text.substr(0, text.find_first_of("fFlL")));
  return real ? build.constant(Literal::Real, std::bit_cast<std::int64_t>(*real))
              : Builder::arbitrary();
}

const Node* binary(Lowering& lowering, const tree::Node& node, const List& operands) {
  Builder& build = lowering.build;
  const Token& token = *node.token;
  if (token.is_any({"&&", "and"})) return build.add({Op::And, 0, token.where()}, operands);
  if (token.is_any({"||", "or"})) return build.add({Op::Or, 0, token.where()}, operands);
  const std::optional<Operator> op = operator_of(token.text, node.spelling.size() == 2);
  return op ? build.add({Op::Binary, detail(*op), token.where()}, operands)
            : build.add({Op::Arbitrary}, operands);
}

const Node* unary(Lowering& lowering, const tree::Node& node, const Node* operand) {
  Builder& build = lowering.build;
  const Token& token = *node.token;
  const auto as = [&](Op op, std::uint8_t its_detail = 0) {
    return build.add({op, its_detail, token.where()}, {operand});
  };
  if (token.is_any({"*", "->"})) return as(Op::Dereference);
  if (token.is_any({"&", "new"})) return as(Op::Address);
  if (token.is_any({"!", "not"})) return as(Op::Unary, detail(Operator::Not));
  if (token.is_any({"-", "~"}))
    return as(Op::Unary, detail(token.is("-") ? Operator::Negate : Operator::Invert));
  if (token.is_any({"+", "delete"})) return as(token.is("+") ? Op::Cast : Op::Arbitrary);
  return build.add({Op::Update, detail(token.is("++") ? Operator::Add : Operator::Subtract),
                    token.where(), node.kind == Kind::Postfix},
                   {operand, build.constant(Literal::Integer, 1)});
}

const Node* assignment(Lowering& lowering, const Token& token, Children children) {
  List sides = lowering.expressions(children);
  const Declared* variable =
      sides[0]->op == Op::Local ? lowering.scopes.find(sides[0]->name) : nullptr;
  if (variable != nullptr && variable->conversion != Conversion::None)
    sides[1] =
        lowering.build.add({Op::Cast, detail(variable->conversion), token.where()}, {sides[1]});
  return lowering.build.add({Op::Assign, 0, token.where()}, sides);
}

/// `findSchemaOrThrow("ns::name", "overload")`, which names an operator.
const Node* dispatched_operator(Lowering& lowering, const tree::Node& member, Children arguments) {
  if (arguments.size() != 2 || !member.token->is("findSchemaOrThrow")) return nullptr;
  const Token& name = *lowering.at(arguments[0]).token;
  const Token& overload = *lowering.at(arguments[1]).token;
  if (!name.text.starts_with('"') || !overload.text.starts_with('"')) return nullptr;
  const auto inside = [](const Token& quoted) {
    return quoted.text.substr(1, quoted.text.size() - 2);
  };
  semantic::OperatorName op{.written = support::MappedText(name.file)};
  op.written.append_decoded(inside(name), name.span, support::Quoting::ReadOnly);
  op.written.append_decoded(".", overload.span, support::Quoting::ReadOnly);
  op.written.append_decoded(inside(overload).empty() ? "default" : inside(overload), overload.span,
                            support::Quoting::ReadOnly);
  lowering.body.globals.emplace_back(std::make_unique<semantic::OperatorName>(std::move(op)));
  return lowering.build.add(
      {Op::Global, 0, name.where(), std::ssize(lowering.body.globals) - 1, inside(name)});
}

const Node* call(Lowering& lowering, const tree::Node& node, Children children) {
  const tree::Node& called = lowering.at(children[0]);
  const Children arguments = children.subspan(1);
  if (const Node* op = dispatched_operator(lowering, called, arguments)) return op;
  const bool is_named = called.kind == Kind::Name || called.kind == Kind::Member;
  List parts = {is_named ? lower_callee(lowering, called) : lowering.lower(children[0])};
  const List given = lowering.expressions(arguments);
  parts.insert(parts.end(), given.begin(), given.end());
  const CallForm form = node.kind == Kind::Construct ? CallForm::Braces : CallForm::Parentheses;
  return lowering.build.add(
      {Op::Call, detail(form), parts[0]->op == Op::Block ? node.token->where() : parts[0]->where, 0,
       declared_types(lowering, arguments)},
      parts);
}

/// Only for the types whose size is the same on every platform of PyTorch.
const Node* size_of(Builder& build, syntax::cpp::Tokens operand) {
  const bool is_one_name = operand.size() == 3 || (operand.size() == 5 && operand[2].is("::"));
  if (!is_one_name) return Builder::arbitrary();
  const Token& type = operand[operand.size() - 2];
  const int size = type.is_any({"char", "bool", "int8_t", "uint8_t"}) ? 1
                   : type.is_any({"short", "int16_t", "uint16_t", "Half", "BFloat16", "half",
                                  "__half", "__nv_bfloat16"})
                       ? 2
                   : type.is_any({"int", "float", "int32_t", "uint32_t"}) ? 4
                   : type.is_any({"double", "int64_t", "uint64_t"})       ? 8
                                                                          : 0;
  return size != 0 ? build.constant(Literal::Integer, size) : Builder::arbitrary();
}

}  // namespace

const Node* lower_literal(Builder& build, const Token& token) {
  if (token.is_any({"true", "false"})) return build.constant(Literal::Bool, token.is("true"));
  if (token.is("nullptr")) return build.constant(Literal::None);
  if (token.is_uncertain) return Builder::arbitrary();
  if (token.kind == TokenKind::Number) return number(build, token.text);
  const bool is_plain = token.kind == TokenKind::String && token.text.starts_with('"') &&
                        token.text.find('\\') == std::string_view::npos;
  return is_plain ? build.constant(Literal::String, 0, token.text.substr(1, token.text.size() - 2))
                  : Builder::arbitrary();
}

const Node* lower_pattern(Lowering& lowering, tree::NodeId pattern) {
  std::optional<const Node*> pack;
  auto* const outer = std::exchange(lowering.open_pack, &pack);
  const Node* lowered = lowering.lower(pattern);
  lowering.open_pack = outer;
  if (pack)
    return lowering.build.add({Op::Spread, detail(Expansion::Pack), lowered->where},
                              {lowered, *pack});
  return lowering.build.add(
      {Op::Spread}, {lowering.build.unknown(lowered->where, "a pack expansion", List{lowered})});
}

const Node* lower_expression(Lowering& lowering, const tree::Node& node) {
  Builder& build = lowering.build;
  const Token& token = *node.token;
  const Children children = lowering.children(node);
  const auto as = [&](Op op, std::uint8_t its_detail = 0) {
    return build.add({op, its_detail, token.where(), 0, token.text},
                     lowering.expressions(children));
  };
  if (node.kind == Kind::Empty && token.is("sizeof")) return size_of(build, node.spelling);
  switch (node.kind) {
    case Kind::Unknown:
      return build.unknown(token.where(), "code that is not understood",
                           lowering.expressions(children));
    case Kind::Literal: return lower_literal(build, token);
    case Kind::Name: return lower_name(lowering, node.spelling, token);
    case Kind::Member: return as(Op::Field);
    case Kind::Subscript: return as(Op::Index);
    case Kind::Call:
    case Kind::Construct: return call(lowering, node, children);
    case Kind::Braces: return as(Op::Aggregate, detail(Container::Braces));
    case Kind::Designated: return as(Op::Named);
    case Kind::Unary:
    case Kind::Postfix: return unary(lowering, node, lowering.lower(children[0]));
    case Kind::Binary: return binary(lowering, node, lowering.expressions(children));
    case Kind::Assignment:
      return token.is("=") ? assignment(lowering, token, children)
                           : as(Op::Update, detail(*operator_of(token.text.substr(0, 1), true)));
    case Kind::Conditional: return as(Op::If);
    case Kind::Cast:
      if (node.declarator.is_reference) return lowering.lower(children[0]);
      return build.add({Op::Cast, detail(conversion_to(lowering, node)), token.where(),
                        node.declarator.is_const ? 1 : -1},
                       lowering.expressions(children));
    case Kind::Pack: return lower_pattern(lowering, children[0]);
    case Kind::Lambda: return lowering.scopes.scoped([&] { return lower_lambda(lowering, node); });
    case Kind::Throw: return build.add({Op::Raise, 0, token.where()});
    case Kind::Assembly: return lower_assembly(lowering, node);
    case Kind::Output:
      return build.assign(token.where(), lowering.lower(children[0]), Builder::arbitrary());
    default: return Builder::arbitrary();
  }
}

}  // namespace schemacheck::ir::cpp

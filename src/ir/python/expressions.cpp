#include <array>
#include <bit>

#include "ir/python/lowering.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::ir::python {
namespace {

using Spelt = syntax::python::Op;

/// Of `and`, `or` and the generators of a comprehension, whose nodes nest.
constexpr std::size_t max_nested_operands = 200;

/// Leaves out the absent ones.
List expressions(Lowering& lowering, syntax::python::Nodes nodes) {
  List operands;
  for (const Syntax node : nodes) {
    if (node.is(Kind::Pair)) operands.push_back(lower_expression(lowering, node.key()));
    if (node && !node.is(Kind::Text))
      operands.push_back(lower_expression(lowering, node.is(Kind::Pair) ? node.value() : node));
  }
  return operands;
}

const Node* dotted_name(Lowering& lowering, Syntax node, Op op) {
  const Syntax root = root_of(node);
  const Scope* home = root.is(Kind::Name) ? lowering.home_of(root) : nullptr;
  if (root.is(Kind::Name) ? home == nullptr : node != root && lowering.is_module(root))
    return lowering.build.add({Op::Global, 0, lowering.at(node), node.id(), node.text()});
  if (node == root) return lowering.local(*home, node);
  List operands{lower_expression(lowering, node.value())};
  if (op == Op::Method) operands.push_back(Builder::arbitrary());
  return lowering.build.add({op, 0, lowering.at(node), 0, node.name().text()}, operands);
}

const Node* compared(Builder& build, Spelt op, Location where, const Node* left,
                     const Node* right) {
  const Node* test = build.binary(operator_of(op), where, left, right);
  return op == Spelt::IsNot || op == Spelt::NotIn
             ? build.add({Op::Unary, detail(Operator::Not), where}, {test})
             : test;
}

const Node* joined(Builder& build, Op op, Location where, const List& operands) {
  if (operands.size() > max_nested_operands)
    return build.unknown(where, "a very long expression", operands);
  const Node* all = operands[0];
  for (const Node* next : Nodes(operands).subspan(1)) all = build.add({op, 0, where}, {all, next});
  return all;
}

/// `a < b < c`, whose operators only the text has.
const Node* chain(Lowering& lowering, Syntax node) {
  static constexpr std::array<std::pair<std::string_view, Spelt>, 6> signs{
      {{"==", Spelt::Equal},
       {"!=", Spelt::NotEqual},
       {"<=", Spelt::LessEqual},
       {">=", Spelt::GreaterEqual},
       {"<", Spelt::Less},
       {">", Spelt::Greater}}};
  List statements;
  List tests;
  const Node* left = nullptr;
  std::uint32_t end = 0;
  for (const Syntax operand : node.children()) {
    const Node* right = lowering.temporary(lower_expression(lowering, operand), statements);
    const std::string_view between =
        lowering.module.tree().text().substr(end, operand.span().begin - end);
    if (left != nullptr) {
      const auto sign = std::ranges::find_if(signs, [&](const auto& one) {
        return between.find(one.first) != std::string_view::npos;
      });
      const bool is_plain = sign != signs.end() && between.find('#') == std::string_view::npos;
      tests.push_back(is_plain
                          ? compared(lowering.build, sign->second, lowering.at(node), left, right)
                          : Builder::arbitrary());
    }
    left = right;
    end = operand.span().end;
  }
  statements.push_back(
      lowering.build.add({Op::Cast}, {joined(lowering.build, Op::And, lowering.at(node), tests)}));
  return lowering.build.block(statements);
}

/// The loop of that generator, around those after it.
const Node* generate(Lowering& lowering, Syntax node, std::size_t index, const Node* items,
                     const Node* result) {
  Builder& build = lowering.build;
  const Location where = lowering.at(node);
  const Syntax generator = node.generators()[index];
  const Node* element = build.local(build.add_slot());
  build.begin_loop();
  List statements{build.assign(where, lower_expression(lowering, generator.target()), element)};
  for (const Syntax condition : generator.children(2))
    statements.push_back(
        build.when(lower_expression(lowering, condition), Builder::arbitrary(), build.leave(true)));
  const Syntax made = node.value();
  if (const Syntax next = node.generators()[index + 1]) {
    statements.push_back(
        generate(lowering, node, index + 1, lower_expression(lowering, next.iterable()), result));
  } else if (made.is(Kind::Pair)) {
    const Node* place =
        build.add({Op::Index, 0, where}, {result, lower_expression(lowering, made.key())});
    statements.push_back(build.assign(where, place, lower_expression(lowering, made.value())));
  } else {
    const Node* one = build.add({Op::Aggregate, detail(Container::Tuple), where},
                                {lower_expression(lowering, made)});
    statements.push_back(build.add({Op::Update, detail(Operator::Add), where}, {result, one}));
  }
  return build.end_loop({Op::Each, 0, where}, {element, items, build.block(statements)},
                        Builder::arbitrary);
}

const Node* comprehension(Lowering& lowering, Syntax node) {
  if (node.generators().size() > max_nested_operands / 8)
    return lowering.unread(node, "a very long expression");
  const Node* items = lower_expression(lowering, node.generators()[0].iterable());
  const Container container = node.value().is(Kind::Pair) ? Container::Dict : Container::List;
  List statements;
  const Node* result = lowering.temporary(
      lowering.build.add({Op::Aggregate, detail(container), lowering.at(node)}), statements);
  const Scope* outer = std::exchange(lowering.scope, &lowering.module.scope_of(node));
  statements.insert(statements.end(), {generate(lowering, node, 0, items, result), result});
  lowering.scope = outer;
  // A set has no order and no repeats.
  if (node.op() == Spelt::Set)
    statements.back() = lowering.build.unknown(lowering.at(node), "a set", List{result});
  return lowering.build.block(statements);
}

const Node* number(Builder& build, Syntax node) {
  if (const auto integer = syntax::python::integer_value(node))
    return build.constant(Literal::Integer, *integer);
  const std::optional<double> real = syntax::python::float_value(node);
  return real ? build.constant(Literal::Real, std::bit_cast<std::int64_t>(*real))
              : Builder::arbitrary();
}

bool reads_own_variables(const Lowering& lowering, Syntax call) {
  const Syntax callee = call.callee();
  const bool takes_them = (callee.is_name("locals") || callee.is_name("vars")) && !call.argument(0);
  const bool runs_text = (callee.is_name("exec") || callee.is_name("eval")) && !call.argument(1);
  return (takes_them || runs_text) &&
         lowering.scope->home_of(callee.text()).find(callee.text()).empty();
}

}  // namespace

Operator operator_of(Spelt op) {
  using enum Operator;
  // In the order of the tree's operators.
  static constexpr std::array operators{
      Add,   Add,       Subtract,   Multiply,  MatrixMultiply, TrueDivide,   FloorDivide, Modulo,
      Power, ShiftLeft, ShiftRight, BitAnd,    BitOr,          BitXor,       Not,         Invert,
      Equal, NotEqual,  Less,       LessEqual, Greater,        GreaterEqual, Is,          Is,
      In,    In};
  static_assert(operators.size() == static_cast<std::size_t>(Spelt::Chain));
  return operators[static_cast<std::size_t>(op)];
}

const Node* lower_expression(Lowering& lowering, Syntax node) {
  Builder& build = lowering.build;
  const Location where = lowering.at(node);
  const auto lowered = [&](Syntax part) {
    return part ? lower_expression(lowering, part) : build.constant(Literal::None);
  };
  const auto as = [&](Op op, std::uint8_t its_detail = 0) {
    return build.add({op, its_detail, where}, expressions(lowering, node.children()));
  };
  switch (node.kind()) {
    case Kind::Name:
    case Kind::Attribute: return dotted_name(lowering, node, Op::Field);
    case Kind::True:
    case Kind::False: return build.constant(Literal::Bool, node.is(Kind::True));
    case Kind::None: return build.constant(Literal::None);
    case Kind::Ellipsis: return build.constant(Literal::Ellipsis);
    case Kind::Number: return number(build, node);
    case Kind::String:
      if (const auto text = syntax::python::plain_string(node))
        return build.constant(Literal::String, 0, *text);
      return as(Op::Arbitrary);
    case Kind::Tuple:
    case Kind::Set: return as(Op::Aggregate, detail(Container::Tuple));
    case Kind::List: return as(Op::Aggregate, detail(Container::List));
    case Kind::Dict: return as(Op::Aggregate, detail(Container::Dict));
    case Kind::Keyword:
      return build.add({Op::Named, 0, where, 0, node.name().text()}, {lowered(node.value())});
    case Kind::Starred: return as(Op::Spread, detail(Expansion::Items));
    case Kind::DoubleStarred: return as(Op::Spread, detail(Expansion::Keywords));
    case Kind::Subscript: {
      const Syntax index = node.index();
      List operands{lowered(node.value())};
      const List subscripts =
          index.is(Kind::Tuple) ? expressions(lowering, index.children()) : List{lowered(index)};
      operands.insert(operands.end(), subscripts.begin(), subscripts.end());
      return build.add({Op::Index, 0, where}, operands);
    }
    case Kind::Slice: {
      const auto [start, end, step] = node.parts<3>();
      return build.add({Op::Slice, 0, where}, {lowered(start), lowered(end), lowered(step)});
    }
    case Kind::Call: {
      if (reads_own_variables(lowering, node)) {
        List parameters;
        for (const Parameter& one : build.routine().parameters)
          parameters.push_back(build.local(one.slot));
        return build.unknown(where, "code that reads variables by name", parameters);
      }
      List operands{node.callee().is(Kind::Attribute)
                        ? dotted_name(lowering, node.callee(), Op::Method)
                        : lowered(node.callee())};
      const List arguments = expressions(lowering, node.arguments());
      operands.insert(operands.end(), arguments.begin(), arguments.end());
      return build.add({Op::Call, 0, where}, operands);
    }
    case Kind::Unary:
      if (node.op() == Spelt::Add) return lowered(node.value());
      return as(Op::Unary,
                detail(node.op() == Spelt::Subtract ? Operator::Negate : operator_of(node.op())));
    case Kind::Binary: return as(Op::Binary, detail(operator_of(node.op())));
    case Kind::Compare: {
      if (node.op() == Spelt::Chain) return chain(lowering, node);
      const Node* left = lowered(node.left());
      return compared(build, node.op(), where, left, lowered(node.right()));
    }
    case Kind::And:
    case Kind::Or:
      return joined(build, node.is(Kind::And) ? Op::And : Op::Or, where,
                    expressions(lowering, node.children()));
    case Kind::Conditional:
      return build.add(
          {Op::If}, {lowered(node.condition()), lowered(node.value()), lowered(node.otherwise())});
    case Kind::Walrus: return as(Op::Assign);
    case Kind::Lambda: return lower_inner_function(lowering, node);
    case Kind::Yield: lowering.has_yield = true; [[fallthrough]];
    case Kind::Await:
      return build.unknown(where, "a coroutine", expressions(lowering, node.children()));
    case Kind::Comprehension: return comprehension(lowering, node);
    case Kind::Error: return lowering.unread(node, "code that is not understood");
    default: return as(Op::Arbitrary);
  }
}

}  // namespace schemacheck::ir::python

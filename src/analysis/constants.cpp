#include "analysis/constants.hpp"

#include <algorithm>
#include <limits>

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_combinations = 32;

constexpr Condition certainly(bool holds) { return holds ? Condition::Always : Condition::Never; }
constexpr bool is_comparison(Operator op) { return op >= Operator::Equal && op <= Operator::In; }
bool is_integral(Name type) { return type == Name::Int || type == Name::Bool; }

template <typename Test>
Condition in_any_case(Values& values, Value value, const Test& test) {
  Conditions& conditions = values.conditions;
  Condition may_hold = Condition::Never;
  Condition may_fail = Condition::Never;
  for (const Entry& one : value->entries) {
    const Condition holds = test(one.value);
    may_hold = conditions.either(may_hold, conditions.both(one.guard(), holds));
    if (value->is_open)
      may_fail = conditions.either(may_fail, conditions.both(one.guard(), !holds));
  }
  if (!conditions.overlap(may_hold, may_fail)) return may_hold;
  return conditions.both(may_hold, conditions.either(!may_fail, values.arbitrary()));
}

Condition atom_of(Values& values, Operator op, Value left, Value right) {
  const Value test = operation(values, op, Name::Bool, {left, right});
  return test->is(Kind::Unknown) ? values.arbitrary() : values.atom(test);
}

Condition is_none(Values& values, Value value) {
  // The address of an empty tensor is null.
  if (value->is(Form::Pointer)) {
    const Value argument = values.make({.kind = Kind::Argument, .number = value->number});
    return atom_of(values, Operator::Equal, argument, values.integer(0));
  }
  if (value->is(Kind::Address) && !value->entries.empty()) return values.arbitrary();
  const bool may_be_none = value->is_scalar && !value->is_constant() &&
                           !value->is(Kind::Argument) && value->type == Name::Empty;
  return may_be_none ? atom_of(values, Operator::Is, value, values.none())
                     : certainly(value->is(Kind::None));
}

/// Whether a tensor or an address of an argument is that other value, if that can be told.
std::optional<Condition> is_same_memory(Values& values, Value memory, Value other) {
  if (other->is(Kind::Address) || (other->is(Kind::Memory) && !other->access.is_argument))
    return memory->access.certainty != Certainty::Doubtful ? std::optional(Condition::Never)
                                                           : std::nullopt;
  if (!other->is(Kind::Memory) || other->number != memory->number) return std::nullopt;
  const auto [less, more] = std::minmax({memory->access.certainty, other->access.certainty});
  if (less == Certainty::Doubtful || more != Certainty::Certain) return std::nullopt;
  if (less != more) return values.atom(is_not_copied(values, memory));
  // Two pointers may have other offsets, and two elements of a list are not told apart.
  const bool is_argument_itself =
      memory->is(Form::Tensor) && same(memory, other) && (*memory)[0]->is(Kind::Argument);
  return is_argument_itself ? std::optional(Condition::Always) : std::nullopt;
}

/// `op` is `Equal` or `Less`.
Condition compare(Values& values, Operator op, Value left, Value right) {
  if (left->is(Kind::Choice))
    return in_any_case(values, left, [&](Value one) { return compare(values, op, one, right); });
  if (right->is(Kind::Choice))
    return in_any_case(values, right, [&](Value one) { return compare(values, op, left, one); });
  if (left->is(Kind::Integer) && right->is(Kind::Integer))
    return certainly(fold(op, left->number, right->number) == 1);
  const bool is_shifted =
      (left->is(Operator::Add) || left->is(Operator::Subtract)) && (*left)[1]->is(Kind::Integer);
  if (is_shifted && right->is(Kind::Integer) && left->type == Name::Int) {
    const Operator inverse = left->is(Operator::Add) ? Operator::Subtract : Operator::Add;
    return compare(values, op, (*left)[0], apply(values, inverse, right, (*left)[1]));
  }
  if (op == Operator::Less) return atom_of(values, op, left, right);
  if (left->is_constant() && !right->is(Kind::None)) std::swap(left, right);
  // In C++ a null pointer equals 0.
  if (left->is(Kind::Integer) && right->is(Kind::None) && left->number == 0)
    return values.arbitrary();
  if (right->is(Kind::None)) return is_none(values, left);
  if (right->is(Kind::Memory) && right->access.is_argument) std::swap(left, right);
  if (left->is(Kind::Memory) && left->access.is_argument) {
    if (const std::optional<Condition> known = is_same_memory(values, left, right)) return *known;
  }
  if (left->is(Shape::Box)) return compare(values, op, (*left)[0], right);
  if (left->is(Kind::String) && right->is(Kind::String)) return certainly(same(left, right));
  if (left->type == Name::Bool && right->is(Kind::Integer) && (right->number | 1) == 1)
    return right->number == 1 ? truth(values, left) : !truth(values, left);
  return atom_of(values, op, left, right);
}

Condition truth_of_comparison(Values& values, Operator op, Value left, Value right) {
  switch (op) {
    case Operator::Is:
    case Operator::Equal: return compare(values, Operator::Equal, left, right);
    case Operator::NotEqual: return !compare(values, Operator::Equal, left, right);
    case Operator::Less: return compare(values, op, left, right);
    case Operator::Greater: return compare(values, Operator::Less, right, left);
    case Operator::LessEqual: return !compare(values, Operator::Less, right, left);
    case Operator::GreaterEqual: return !compare(values, Operator::Less, left, right);
    default: break;
  }
  if (!right->is(Kind::Aggregate) || right->is_open) return atom_of(values, op, left, right);
  Condition any = Condition::Never;
  for (std::size_t at = 0; at < right->entries.size(); at += right->is(Shape::Dict) ? 2 : 1)
    any = values.conditions.either(any, compare(values, Operator::Equal, left, (*right)[at]));
  return any;
}

Name type_of(Operator op, Name left, Name right) {
  if (op == Operator::Add && (left == Name::List || right == Name::List)) return Name::List;
  if (!is_integral(left) || !is_integral(right)) return Name::Empty;
  return op == Operator::TrueDivide ? Name::Float : Name::Int;
}

}  // namespace

Value is_not_copied(Values& values, Value memory) {
  const Value argument = values.make({.kind = Kind::Argument, .number = memory->number});
  return operation(values, Operator::Is, Name::Bool, {argument, argument});
}

std::optional<std::int64_t> fold(Operator op, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  const bool divides = right != 0 && left != std::numeric_limits<std::int64_t>::min();
  const auto rounds_up = [&] { return left % right != 0 && (left < 0) != (right < 0); };
  const auto unless = [&](bool fails) { return fails ? std::nullopt : std::optional(result); };
  switch (op) {
    case Operator::Add: return unless(__builtin_add_overflow(left, right, &result));
    case Operator::Subtract: return unless(__builtin_sub_overflow(left, right, &result));
    case Operator::Multiply: return unless(__builtin_mul_overflow(left, right, &result));
    case Operator::BitAnd: return left & right;
    case Operator::BitOr: return left | right;
    case Operator::BitXor: return left ^ right;
    case Operator::Minimum: return std::min(left, right);
    case Operator::Maximum: return std::max(left, right);
    case Operator::Equal: return left == right;
    case Operator::Less: return left < right;
    case Operator::Power:
      result = 1;
      for (; right > 0 && right < 64; --right) {
        if (__builtin_mul_overflow(result, left, &result)) return std::nullopt;
      }
      return unless(right != 0);
    case Operator::ShiftLeft:
    case Operator::ShiftRight:
      if (right < 0 || right > 62) return std::nullopt;
      return op == Operator::ShiftRight ? left >> right
                                        : fold(Operator::Multiply, left, std::int64_t{1} << right);
    default: break;
  }
  if (!divides) return std::nullopt;
  switch (op) {
    case Operator::Divide: return left / right;
    case Operator::Remainder: return left % right;
    case Operator::FloorDivide: return left / right - (rounds_up() ? 1 : 0);
    case Operator::Modulo: return left % right + (rounds_up() ? right : 0);
    default: return std::nullopt;
  }
}

Value operation(Values& values, Operator op, Name type, std::initializer_list<Value> operands) {
  // Most arithmetic in a kernel is on data, of which only tests against constants are kept.
  const bool is_test = type == Name::Bool &&
                       (operands.size() == 1 ||
                        std::ranges::any_of(operands, [](Value v) { return v->is_constant(); }));
  for (const Value operand : operands) {
    const bool is_plain = operand->is_scalar || (operand->is(Kind::Aggregate) &&
                                                 !operand->is_open && operand->reach.memory() == 0);
    const bool is_lost = operand->is(Kind::Unknown) || (operand->is(Kind::Symbol) && !is_test);
    // The result has the same cause.
    if (is_lost && operand->node != nullptr && op != Operator::WithItem)
      return values.symbol(type, operand->node);
    // A list keeps its length though an element is not known.
    if (!is_plain || (is_lost && (op != Operator::WithItem || operand != *std::rbegin(operands))))
      return values.unknown(type);
  }
  return values.make({.kind = Kind::Operation, .detail = ir::detail(op), .type = type}, operands);
}

Value apply(Values& values, Operator op, Value operand) {
  if (op == Operator::Not || op == Operator::Truth) {
    if (op == Operator::Truth && operand->type == Name::Bool) return operand;
    if (operand->is_scalar && !operand->is_constant() && !operand->is(Kind::Choice))
      return operation(values, op, Name::Bool, {operand});
    return values.flag(op == Operator::Not ? !truth(values, operand) : truth(values, operand));
  }
  if (operand->is(Kind::Unknown) && op > Operator::Invert)
    return values.unknown(op == Operator::ToReal ? Name::Float : Name::Int);
  if (op == Operator::Negate) return apply(values, Operator::Subtract, values.integer(0), operand);
  if (op == Operator::Invert) return apply(values, Operator::Subtract, values.integer(-1), operand);
  return values.map(operand, [&](Value one) {
    if (op == Operator::ToInteger && one->type == Name::Int) return one;
    if (op == Operator::ToInteger && one->is(Kind::Integer)) return values.integer(one->number);
    if (op == Operator::Length && one->is_sequence() && !one->is_open)
      return values.integer(std::ssize(one->entries));
    if (op == Operator::ToReal && !values.keeps_numbers) return values.unknown(Name::Float);
    return operation(values, op, op == Operator::ToReal ? Name::Float : Name::Int, {one});
  });
}

Value apply(Values& values, Operator op, Value left, Value right) {
  if (is_comparison(op)) {
    if (left->is(Kind::Unknown) || right->is(Kind::Unknown)) return values.unknown(Name::Bool);
    const bool is_decided = (left->is_constant() && right->is_constant()) || !left->is_scalar ||
                            !right->is_scalar || left->has_choice || right->has_choice;
    return is_decided ? values.flag(truth_of_comparison(values, op, left, right))
                      : operation(values, op, Name::Bool, {left, right});
  }
  const Name type = type_of(op, left->type, right->type);
  if (left->is_opaque() || right->is_opaque()) {
    const Value lost = left->is_opaque() ? left : right;
    return lost->node != nullptr ? values.symbol(type, lost->node) : values.unknown(type);
  }
  if (left->is(Kind::Integer) && right->is(Kind::Integer)) {
    if (const auto result = fold(op, left->number, right->number)) return values.integer(*result);
  }
  if (left->type == Name::Bool && right->type == Name::Bool && op >= Operator::BitAnd &&
      op <= Operator::BitOr) {
    const Condition one = truth(values, left);
    const Condition other = truth(values, right);
    return values.flag(op == Operator::BitOr ? values.conditions.either(one, other)
                                             : values.conditions.both(one, other));
  }
  if (values.keeps_numbers && (left->is(Kind::Choice) || right->is(Kind::Choice)) &&
      std::size_t{left->size} * right->size <= max_combinations) {
    return values.map(left, [&](Value one) {
      return values.map(right, [&](Value other) { return apply(values, op, one, other); });
    });
  }
  const auto is_input = [](Value one) {
    return one->is(Kind::Argument) || one->is(Kind::Parameter);
  };
  const bool is_kept = values.keeps_numbers || (is_input(left) && right->is_constant());
  return is_kept ? operation(values, op, type, {left, right}) : values.unknown(type);
}

Condition truth(Values& values, Value value) {
  switch (value->kind) {
    case Kind::None:
    case Kind::Integer:
    case Kind::Real:
    case Kind::String: return certainly(value->number != 0);
    case Kind::Choice:
      return in_any_case(values, value, [&](Value one) { return truth(values, one); });
    case Kind::Operation: {
      const auto op = value->as<Operator>();
      if (op == Operator::Not) return !truth(values, (*value)[0]);
      if (op == Operator::Truth) return truth(values, (*value)[0]);
      if (is_comparison(op)) return truth_of_comparison(values, op, (*value)[0], (*value)[1]);
      break;
    }
    case Kind::Memory:
    case Kind::Address:
    case Kind::Closure:
    case Kind::Partial:
      return value->is(Form::Accessor) ? values.arbitrary() : !is_none(values, value);
    case Kind::Aggregate:
      if (!value->is_open && !value->is(Shape::Object)) return certainly(!value->entries.empty());
      return values.arbitrary();
    default: break;
  }
  if (value->is(Kind::Unknown) || !value->is_scalar) return values.arbitrary();
  return value->type == Name::Int ? !atom_of(values, Operator::Equal, value, values.integer(0))
                                  : values.atom(value);
}

}  // namespace schemacheck::analysis

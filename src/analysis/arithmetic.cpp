// Operators and conversions on every kind of value. Those on scalars are in constants.cpp.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

using ir::Conversion;

constexpr std::size_t max_pairs_of_tensors = 16;

struct OperatorNames {
  std::string_view aten;
  std::string_view method;
  std::string_view update;
};

/// In the order of `Operator`.
constexpr auto operator_names = std::to_array<OperatorNames>({
    {"add", "operator+", "operator+="},
    {"sub", "operator-", "operator-="},
    {"mul", "operator*", "operator*="},
    {"matmul"},
    {"div", "operator/", "operator/="},
    {"div"},
    {"floor_divide"},
    {"remainder", "operator%", "operator%="},
    {"remainder"},
    {"pow"},
    {"bitwise_left_shift", "operator<<", "operator<<="},
    {"bitwise_right_shift", "operator>>", "operator>>="},
    {"bitwise_and", "operator&", "operator&="},
    {"bitwise_or", "operator|", "operator|="},
    {"bitwise_xor", "operator^", "operator^="},
    {"eq"},
    {"ne"},
    {"lt"},
    {"le"},
    {"gt"},
    {"ge"},
    {},
    {},
    {},
    {"neg"},
    {"bitwise_not"},
});
static_assert(operator_names.size() == static_cast<std::size_t>(Operator::Invert) + 1);

Value tensor_operation(Engine& engine, Operator op, Call call) {
  call.name = operator_names[static_cast<std::size_t>(op)].aten;
  const models::Overloads models =
      engine.environment.models.function(fmt::format("aten.{}", call.name));
  return models.empty() ? new_tensor(engine, engine.values.symbol())
                        : call_model(engine, models, call);
}

/// An address stays one through sums. Rounding it takes other operators, which also give numbers.
Value pointer_operation(Engine& engine, Operator op, Value left, Value right) {
  Values& values = engine.values;
  const bool is_first = left->is(Form::Pointer) || left->is(Kind::Address);
  const Value pointer = is_first ? left : right;
  const Value other = is_first ? right : left;
  const bool is_sum = op == Operator::Add || op == Operator::Subtract;
  const bool has_two = other->is(Form::Pointer) || other->is(Kind::Address);
  if (op == Operator::Remainder || op == Operator::Modulo ||
      (op == Operator::Subtract && has_two && other->access.certainty != Certainty::Doubtful))
    return values.unknown(Name::Int);
  if (pointer->is(Kind::Address)) {
    if (!is_sum || !other->is_scalar) return advanced(engine, pointer, values.unknown());
    return advanced(engine, pointer,
                    op == Operator::Add ? other : apply(values, Operator::Negate, other));
  }
  if (has_two) return values.either(pointer, doubted(values, other));
  const bool clears_low_bits =
      op == Operator::BitAnd && other->is(Kind::Integer) && other->number < 0;
  return (is_sum && (is_first || op == Operator::Add)) || clears_low_bits
             ? pointer
             : doubted(values, pointer);
}

Value repeated(Values& values, Value items, Value count) {
  const bool is_short = count->is(Kind::Integer) && count->number <= 64;
  if (values.keeps_numbers && (!is_short || items->is_scalar) && !items->reach.cells &&
      items->reach.memory() == 0)
    return operation(values, Operator::Multiply, Name::List, {items, count});
  const Entry rest{rest_key, any_element(values, items)};
  Value all = values.aggregate(items->is(Shape::Tuple) ? Shape::Tuple : Shape::List,
                               {&rest, is_short ? 0U : 1U}, !is_short);
  if (!is_short) return all;
  for (std::int64_t done = 0; done < count->number; ++done) all = concatenated(values, all, items);
  return all;
}

/// On Python's lists and tuples.
Value container_operation(Engine& engine, Operator op, Value left, Value right) {
  Values& values = engine.values;
  const Value one = contents(engine, left);
  const Value other = contents(engine, right);
  const Value result = op == Operator::Add       ? concatenated(values, one, other)
                       : one->type == Name::List ? repeated(values, one, other)
                                                 : repeated(values, other, one);
  return left->is(Kind::Address) || right->is(Kind::Address) ? allocate(engine, result) : result;
}

Value binary_case(Engine& engine, Operator op, Value left, Value right, support::Location where) {
  Values& values = engine.values;
  if (left->is_scalar && right->is_scalar) return apply(values, op, left, right);
  const auto either_is = [&](auto what) { return left->is(what) || right->is(what); };
  if (either_is(Form::Tensor) && op != Operator::Is && op != Operator::In &&
      !either_is(Kind::None) && (!either_is(Kind::Global) || values.keeps_numbers) &&
      !either_is(Kind::Aggregate))
    return tensor_operation(engine, op, {{{left}, {right}}, where});
  if (op >= Operator::Equal) {
    if (!engine.is_python() || op == Operator::Is) return apply(values, op, left, right);
    return apply(values, op, contents(engine, left), contents(engine, right));
  }
  if (either_is(Form::Pointer) || (either_is(Kind::Address) && !engine.is_python()))
    return pointer_operation(engine, op, left, right);
  if (either_is(Kind::Memory) && !either_is(Kind::Aggregate))
    return either_is(Form::Tensor) ? new_tensor(engine, values.symbol()) : values.unknown();
  const bool is_of_lists =
      contents(engine, left)->type == Name::List || contents(engine, right)->type == Name::List;
  if (engine.is_python() && is_of_lists && (op == Operator::Add || op == Operator::Multiply))
    return container_operation(engine, op, left, right);
  const Call call{{{right}}, where, overloaded_name(op, false)};
  if (!matters(engine, reach_of(engine, call.with_first(left)))) return values.unknown();
  const std::optional<Value> result = call_own_method(engine, left, call);
  return result ? *result : call_unknown(engine, call.with_first(left));
}

Value to_pointer(Engine& engine, Value value, Conversion conversion, support::Location where) {
  Values& values = engine.values;
  if (value->is(Shape::Object) && matters(engine, reach_of(engine, value))) {
    const Call call{.where = where, .name = "operator cast"};
    if (const std::optional<Value> converted = call_own_method(engine, value, call))
      return load(engine, *converted);
  }
  if (conversion == Conversion::Word)
    return value->is_scalar && (value->type == Name::Float ||
                                (values.keeps_numbers && value->is(Kind::Applied)) ||
                                (values.keeps_numbers && value->is(Kind::Operation)))
               ? apply(values, Operator::ToInteger, value)
           : value->is(Form::Accessor) ? values.unknown(Name::Int)
                                       : value;
  if (value->is(Kind::Integer) && value->number == 0) return values.none();
  // Tables that are cut from one buffer do not overlap, so each is a buffer of its own.
  if (conversion == Conversion::Table && value->is(Kind::Address) && value->entries.size() == 1 &&
      !same((*value)[0], values.integer(0)) && contents(engine, value)->is(Shape::Buffer))
    return in_form(engine, new_tensor(engine, values.unknown()), Form::Pointer);
  if (!value->is(Form::Pointer)) return value;
  return with_access(values, value,
                     [&](Access& access) { access.is_table = conversion == Conversion::Table; });
}

}  // namespace

std::string_view overloaded_name(Operator op, bool is_update) {
  const OperatorNames& names = operator_names[static_cast<std::size_t>(op)];
  return is_update ? names.update : names.method;
}

Condition test(Engine& engine, Value value) {
  if (value->is_scalar || !engine.is_python()) return truth(engine.values, value);
  return truth(engine.values, engine.values.map(contents(engine, value), [&](Value one) {
    return one->is(Kind::Memory) ? engine.values.unknown() : one;
  }));
}

Condition decide(Engine& engine, Value value, support::Location where) {
  if (engine.is_python()) report_use(engine, Effect::Kind::NeedsValue, value, {.where = where});
  return test(engine, value);
}

Value unary(Engine& engine, Operator op, Value operand, support::Location where) {
  if (operand->is_scalar) return apply(engine.values, op, operand);
  if (op == Operator::Not) return engine.values.flag(!decide(engine, operand, where));
  return engine.each_case(operand, [&](Value one) {
    if (one->is(Form::Tensor)) return tensor_operation(engine, op, {{{one}}, where});
    return one->is_scalar ? apply(engine.values, op, one) : doubted(engine.values, one);
  });
}

Value binary(Engine& engine, Operator op, Value left, Value right, support::Location where) {
  if (left->is_scalar && right->is_scalar) return apply(engine.values, op, left, right);
  // Each pair of cases would make a tensor of its own, and the next operation would square those.
  const auto is_operand = [](const Entry& one) {
    return one.value->is(Form::Tensor) || one.value->is_scalar;
  };
  const auto is_choice = [&](Value value) {
    return value->is(Kind::Choice) && std::ranges::all_of(value->entries, is_operand);
  };
  if (!engine.values.keeps_numbers && op < Operator::Equal && is_choice(left) && is_choice(right) &&
      left->entries.size() * right->entries.size() > max_pairs_of_tensors) {
    return engine.values.either(tensor_operation(engine, op, {{{left}, {right}}, where}),
                                engine.values.unknown());
  }
  // These are mostly fields of a class whose order is not known, and so may be any of its pointers.
  const auto is_doubtful = [](Value value) {
    return value->is_scalar || (value->is_open && value->reach.sure == 0 &&
                                std::ranges::all_of(value->entries,
                                                    [](const Entry& one) {
                                                      return one.value->is_scalar ||
                                                             one.value->is(Form::Pointer);
                                                    }) &&
                                value->is(Kind::Choice));
  };
  if (is_doubtful(left) && is_doubtful(right)) {
    if (op >= Operator::Equal) return engine.values.unknown(Name::Bool);
    const auto pointers = [&](Value value) {
      return value->is_scalar ? engine.values.unknown() : value;
    };
    return engine.values.either(pointers(left), pointers(right));
  }
  const auto with_right = [&](Value one) {
    if (right->is_scalar) return binary_case(engine, op, one, right, where);
    return engine.each_case(
        right, [&](Value other) { return binary_case(engine, op, one, other, where); });
  };
  return left->is_scalar ? with_right(left) : engine.each_case(left, with_right);
}

Value convert(Engine& engine, Value value, Conversion conversion, support::Location where) {
  Values& values = engine.values;
  if (conversion == Conversion::Pointer && value->is_place) {
    // A member may be an array, which gives its own address.
    value = values.map(value, [&](Value one) {
      const bool may_decay = one->is(Form::Element) && one->access.is_member;
      return may_decay ? doubted(values, address_of(engine, one)) : one;
    });
  }
  value = load(engine, value);
  switch (conversion) {
    case Conversion::None: return value;
    case Conversion::Type:
      return values.map(value, [&](Value one) { return written_class(engine, one); });
    case Conversion::Bool: return apply(values, Operator::Truth, value);
    case Conversion::Integer: return apply(values, Operator::ToInteger, value);
    case Conversion::Real:
      return value->type == Name::Float ? value : apply(values, Operator::ToReal, value);
    case Conversion::Optional:
      return values.map(value, [&](Value one) {
        if (one->is_sequence() && one->entries.empty() && !one->is_open) return values.none();
        const bool is_present =
            one->is_scalar
                ? one->type != Name::Empty || one->is(Kind::String) || one->is(Kind::Argument)
                : one->is_sequence() || one->is(Form::Pointer);
        return is_present ? values.make(*values.aggregate(Shape::Box, {}), {one}) : one;
      });
    default:
      return engine.each_case(
          value, [&](Value one) { return to_pointer(engine, one, conversion, where); });
  }
}

}  // namespace schemacheck::analysis

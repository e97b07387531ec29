#include <algorithm>
#include <array>
#include <cmath>

#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// The result of `test`, if all alternatives of the value give the same.
template <typename Test>
std::optional<bool> agreed(Value value, const Test& test) {
  const auto* choice = as<Union>(value);
  if (choice == nullptr) return test(value);
  const std::optional<bool> first = test(choice->values.front());
  const auto agrees = [&](Value other) { return test(other) == first; };
  return std::ranges::all_of(choice->values, agrees) ? first : std::nullopt;
}

/// Whether a name from outside is surely an object of PyTorch's, and not `None` or a flag.
bool is_torch_object(Value value) {
  const std::string_view name = external_name(value);
  return name.starts_with("torch.library.") || name.starts_with("torch.Tag.") ||
         name.starts_with("torch.ops.");
}

std::optional<bool> plain_truth(Value value) {
  if (const auto* flag = as<bool>(value)) return *flag;
  if (const auto* integer = as<std::int64_t>(value)) return *integer != 0;
  if (const auto text = whole_text(value)) return !text->empty();
  if (const auto* items = as<Items>(value); items != nullptr && items->is_exact) {
    return !items->values.empty();
  }
  if (const auto* dict = as<Dict>(value); dict != nullptr && dict->is_exact) {
    return !dict->entries.empty();
  }
  if (is<None>(value) || external_name(value).ends_with(".TYPE_CHECKING")) return false;
  if (is<Closure, Partial, Class, LibraryObject, OperatorObject>(value) || is_torch_object(value)) {
    return true;
  }
  return std::nullopt;
}

std::optional<bool> is_none(Value value) {
  if (is_torch_object(value)) return false;
  return is_unsettled(value) ? std::nullopt : std::optional(is<None>(value));
}

std::optional<bool> holds(Heap& heap, Value container, Value item) {
  if (whole_text(container) && whole_text(item)) {
    return contains(whole_text(container).value_or(""), whole_text(item).value_or(""));
  }
  const Items items = items_of(heap, container);
  if (!items.is_exact) return std::nullopt;
  std::optional<bool> found = false;
  for (const Value candidate : items.values) {
    const std::optional<bool> is_same = are_equal(heap.force(candidate), item);
    if (is_same.value_or(false)) return true;
    if (!is_same) found.reset();
  }
  return found;
}

std::optional<bool> compare(Heap& heap, Op op, Value left, Value right) {
  if (op == Op::In) return holds(heap, right, left);
  if (op == Op::Is || op == Op::Equal)
    return is<None>(right) ? is_none(left) : are_equal(left, right);
  const auto* one = as<std::int64_t>(left);
  const auto* other = as<std::int64_t>(right);
  if (one == nullptr || other == nullptr) return std::nullopt;
  return op == Op::Less ? *one < *other : *one > *other;
}

std::optional<std::int64_t> integer_result(Op op, std::int64_t left, std::int64_t right) {
  constexpr double largest_exact = 1e15;
  const auto one = static_cast<double>(left);
  const auto other = static_cast<double>(right);
  double result = largest_exact;
  if (op == Op::Add) result = one + other;
  if (op == Op::Subtract) result = one - other;
  if (op == Op::Multiply) result = one * other;
  if (op == Op::Power && right >= 0) result = std::pow(one, other);
  if (op == Op::ShiftLeft && right >= 0) result = one * std::exp2(other);
  if (op == Op::FloorDivide && right != 0) result = std::floor(one / other);
  if (op == Op::Modulo && right != 0) result = one - other * std::floor(one / other);
  const bool is_exact =
      std::abs(result) < largest_exact && std::max(std::abs(one), std::abs(other)) < largest_exact;
  return is_exact ? std::optional(static_cast<std::int64_t>(result)) : std::nullopt;
}

Value arithmetic(Heap& heap, Op op, Value left, Value right, Location where) {
  if (is<std::int64_t>(left) && is<std::int64_t>(right) && op != Op::Divide) {
    const auto result = integer_result(op, *as<std::int64_t>(left), *as<std::int64_t>(right));
    return result ? heap.make(*result, where) : heap.unknown(where);
  }
  const auto real = [](Value value) {
    return is<double>(value) ? *as<double>(value) : static_cast<double>(*as<std::int64_t>(value));
  };
  if (op == Op::Add) return heap.make(real(left) + real(right), where);
  if (op == Op::Subtract) return heap.make(real(left) - real(right), where);
  if (op == Op::Multiply) return heap.make(real(left) * real(right), where);
  if (op == Op::Divide && real(right) != 0) return heap.make(real(left) / real(right), where);
  return heap.unknown(where);
}

}  // namespace

std::optional<bool> truth_of(Value value) { return agreed(value, plain_truth); }

Value truth_value(Heap& heap, std::optional<bool> truth, Location where) {
  return truth ? heap.make(*truth, where) : heap.unknown(where);
}

Value apply_unary(Heap& heap, Op op, Value operand, Location where) {
  if (op == Op::Not) {
    const std::optional<bool> truth = truth_of(operand);
    return truth ? heap.make(!*truth, where) : heap.unknown(where);
  }
  if (op == Op::Subtract && is<double>(operand)) return heap.make(-*as<double>(operand), where);
  if (op == Op::Subtract && is<std::int64_t>(operand)) {
    return heap.make(-*as<std::int64_t>(operand), where);
  }
  return op == Op::Add && is<double, std::int64_t>(operand) ? operand : heap.unknown(where);
}

Value apply_binary(Heap& heap, Op op, Value left, Value right, Location where) {
  const std::array operands{left, right};
  const auto is_textual = [](Value value) {
    return is<Text>(value) || (is<Union>(value) && is<Text>(as<Union>(value)->values.front()));
  };
  if (op == Op::Add && (is_textual(left) || is_textual(right))) {
    return concatenate(heap, operands, where);
  }
  if (op == Op::Modulo && is<Text>(left)) return percent_format(heap, left, right, where);
  if (is<double, std::int64_t>(left) && is<double, std::int64_t>(right)) {
    return arithmetic(heap, op, left, right, where);
  }
  if ((op == Op::Add || op == Op::BitOr) && is<Items>(left)) {
    Items joined = items_of(heap, left);
    const Items more = items_of(heap, right);
    joined.values.insert(joined.values.end(), more.values.begin(), more.values.end());
    joined.is_exact = joined.is_exact && more.is_exact;
    return heap.make(std::move(joined), where);
  }
  if (op == Op::BitOr && is<None>(left) && is<None>(right)) return heap.make(Exotic{}, where);
  const auto is_type = [](Value value) { return is<External, Generic, Class, None>(value); };
  if (op == Op::BitOr && (is_type(left) || is_type(right))) {
    return heap.make(Generic{"typing.Union", {left, right}}, where);
  }
  return heap.derived(operands, where);
}

Value apply_comparison(Heap& heap, Op op, Value left, Value right, Location where) {
  const Op opposite = op == Op::NotIn          ? Op::In
                      : op == Op::IsNot        ? Op::Is
                      : op == Op::NotEqual     ? Op::Equal
                      : op == Op::GreaterEqual ? Op::Less
                      : op == Op::LessEqual    ? Op::Greater
                                               : op;
  const auto result = agreed(left, [&](Value one) { return compare(heap, opposite, one, right); });
  return result ? heap.make(*result == (opposite == op), where) : heap.unknown(where);
}

}  // namespace schemacheck::registration::python::evaluator

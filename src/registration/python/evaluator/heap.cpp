#include "registration/python/evaluator/heap.hpp"

#include <algorithm>

#include "registration/python/evaluator/text.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

const Inferred* inference_behind(Value value) {
  if (const auto* text = as<Text>(value)) return text->inferred;
  const auto* unknown = as<Unknown>(value);
  return unknown != nullptr ? unknown->inferred : nullptr;
}

bool comes_from_build(Value value) {
  if (const auto* external = as<External>(value)) return external->is_generated;
  if (const auto* text = as<Text>(value)) return has_gap(*text, Gap::FromBuild);
  const auto* unknown = as<Unknown>(value);
  return unknown != nullptr && unknown->is_from_build;
}

std::optional<double> as_number(Value value) {
  if (const auto* flag = as<bool>(value)) return *flag ? 1 : 0;
  if (const auto* integer = as<std::int64_t>(value)) return static_cast<double>(*integer);
  const auto* real = as<double>(value);
  return real != nullptr ? std::optional(*real) : std::nullopt;
}

/// Whether a `Union` needs only one of the two.
bool are_alike(Value left, Value right) {
  if (is<Text>(left) && is<Text>(right) && as<Text>(left)->inferred != nullptr) {
    return as<Text>(left)->mapped.text() == as<Text>(right)->mapped.text() &&
           as<Text>(right)->inferred != nullptr &&
           as<Text>(left)->inferred->function.value == as<Text>(right)->inferred->function.value;
  }
  return left == right ||
         (left->data.index() == right->data.index() && are_equal(left, right).value_or(false));
}

}  // namespace

bool is_from_caller(Value value) {
  const auto is_near = [](Value one) {
    if (const auto* text = as<Text>(one)) return text->is_from_caller;
    return is<Unknown>(one) && as<Unknown>(one)->distance != Unknown::Distance::Far;
  };
  const auto* choice = as<Union>(value);
  return choice != nullptr ? std::ranges::any_of(choice->values, is_near) : is_near(value);
}

std::optional<bool> are_equal(Value left, Value right) {
  if (is<External>(left) && external_name(left) == external_name(right)) {
    return external_name(left).ends_with(')') ? std::nullopt : std::optional(true);
  }
  const auto is_vague = [](Value value) { return is_unsettled(value) || is<Instance>(value); };
  if (is_vague(left) || is_vague(right)) return std::nullopt;
  if (as_number(left) && as_number(right)) return as_number(left) == as_number(right);
  if (left->data.index() != right->data.index()) return false;
  if (is<Text>(left)) {
    const auto one = whole_text(left);
    const auto other = whole_text(right);
    return one && other ? std::optional(*one == *other) : std::nullopt;
  }
  return left == right || is<None>(left) ? std::optional(true) : std::nullopt;
}

Value Heap::derived(std::span<const Value> operands, Location where) {
  Unknown result;
  for (const Value operand : operands) {
    if (result.inferred == nullptr) result.inferred = inference_behind(operand);
    if (is_from_caller(operand)) result.distance = Unknown::Distance::Part;
    result.is_from_build = result.is_from_build || comes_from_build(operand);
  }
  return make(result, where);
}

Value Heap::force(Value value) {
  auto* const lazy = as<Lazy>(value);
  if (lazy == nullptr) return value;
  if (lazy->result != nullptr) return lazy->result;
  const Budget::Exemption exemption(budget);
  const Budget::Descent descent(budget);
  // If the value depends on itself, the inner use sees this unknown.
  lazy->result = unknown(value->where);
  const Override running(lazy->is_running, true);
  if (descent) lazy->result = force(lazy->compute());
  return lazy->result;
}

Value Heap::peek(Value value) {
  const auto* lazy = as<Lazy>(value);
  return lazy != nullptr && (is_eager || lazy->result != nullptr) ? force(value) : value;
}

std::vector<Value> Heap::alternatives(Value value) {
  value = force(value);
  const auto* choice = as<Union>(value);
  if (choice == nullptr) return {value};
  Value merged = nullptr;
  for (const Value one : choice->values) merged = merge(merged, force(one));
  if (!is<Union>(merged)) return {merged};
  std::vector<Value> values = as<Union>(merged)->values;
  for (Value& one : values) {
    one = force(one);
    if (is<Union>(one)) one = unknown(one->where);
  }
  return values;
}

Value Heap::merge(Value one, Value other) {
  if (one == nullptr || other == nullptr || one == other) return one != nullptr ? one : other;
  std::vector<Value> values;
  for (const Value side : {one, other}) {
    const auto* choice = as<Union>(side);
    for (const Value value : choice != nullptr ? choice->values : std::span(&side, 1)) {
      if (std::ranges::none_of(values, [&](Value kept) { return are_alike(kept, value); })) {
        values.push_back(value);
      }
    }
  }
  const auto is_real = [&](Value value) {
    return is<OperatorObject>(value) || (!is<Items, Dict>(value) && relevance.of(value));
  };
  if (std::ranges::any_of(values, is_real)) {
    std::erase_if(
        values, [&](Value value) { return is<None, Unknown, Closure>(value) && !is_real(value); });
  }
  if (values.size() == 1) return values.front();
  if (values.size() > max_alternatives || std::ranges::any_of(values, inference_behind) ||
      std::ranges::all_of(values, is<Unknown>)) {
    return derived(values, one->where);
  }
  return make(Union{std::move(values)}, one->where);
}

}  // namespace schemacheck::registration::python::evaluator

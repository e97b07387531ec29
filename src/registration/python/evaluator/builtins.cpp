#include <algorithm>
#include <limits>

#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "support/ascii.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// A longer `range` counts as unknown.
constexpr std::int64_t max_range_items = 256;

Value make_dict(Heap& heap, const Arguments& arguments, Location where) {
  const Value dict = heap.make(Dict{{}, true, heap.depth}, where);
  for (const Argument& source : {arguments.at(0), arguments.more_keywords}) {
    if (source) update_dict(heap, dict, heap.force(source.value));
  }
  for (const Argument& entry : arguments.keywords) {
    set_item(heap, dict, heap.make(Text{placed_text(entry.keyword, entry.where)}, where),
             entry.value);
  }
  return dict;
}

Value make_range(Heap& heap, const std::vector<Value>& bounds, Location where) {
  if (bounds.size() > 2 || !std::ranges::all_of(bounds, is<std::int64_t>)) return nullptr;
  const std::int64_t begin = bounds.size() == 2 ? *as<std::int64_t>(bounds.front()) : 0;
  const std::int64_t end = *as<std::int64_t>(bounds.back());
  if (begin < -max_range_items || end > max_range_items) return nullptr;
  Items items;
  for (std::int64_t at = begin; at < end && heap.budget.spend(); ++at) {
    items.values.push_back(heap.make(at, where));
  }
  return heap.make(std::move(items), where);
}

/// Models `zip`, or `enumerate` if `is_numbered`.
Value make_rows(Heap& heap, const std::vector<Value>& columns, bool is_numbered, Location where) {
  std::vector<Items> lists;
  std::size_t count = std::numeric_limits<std::size_t>::max();
  Items rows;
  for (const Value column : columns) {
    count = std::min(count, lists.emplace_back(items_of(heap, column)).values.size());
    if (!lists.back().is_exact) return nullptr;
  }
  for (std::size_t index = 0; index < count; ++index) {
    Items row;
    if (is_numbered) row.values.push_back(heap.make(static_cast<std::int64_t>(index), where));
    for (const Items& list : lists) row.values.push_back(list.values[index]);
    rows.values.push_back(heap.make(std::move(row), where));
  }
  return heap.make(std::move(rows), where);
}

/// The name of the built-in type of a value, if it is known to have one.
std::string_view builtin_type(Value value) {
  if (const auto* items = as<Items>(value)) {
    return items->bracket == '(' ? "tuple" : items->bracket == '[' ? "list" : "set";
  }
  if (is<Closure, Partial, LibraryObject, OperatorObject, None>(value)) return "object";
  return is<Text>(value) ? "str" : is<Dict>(value) ? "dict" : "";
}

/// Whether `type` is `base` or derives from it, as far as the tree shows.
std::optional<bool> derives_from(Value type, Value base, std::size_t& visits) {
  constexpr std::size_t max_visits = 64;
  if (type == base) return true;
  if (!is<Class>(type) || ++visits > max_visits) return std::nullopt;
  std::optional<bool> found = false;
  for (const Value parent : as<Class>(type)->bases) {
    const std::optional<bool> derives = derives_from(parent, base, visits);
    if (derives == true) return true;
    if (!derives) found.reset();
  }
  return found;
}

/// Models `isinstance` for a class of the project. The answer is unknown if the class has an
/// external base, since that may be a protocol.
std::optional<bool> is_own_instance(Value value, Value type) {
  std::size_t visits = 0;
  if (const auto* instance = as<Instance>(value)) return derives_from(instance->type, type, visits);
  const bool is_disguised = is<Closure>(value) && as<Closure>(value)->is_disguised;
  if (builtin_type(value).empty() || is_disguised) return std::nullopt;
  return derives_from(type, nullptr, visits);
}

std::optional<bool> is_instance(Value value, Value type) {
  const auto* several = as<Items>(type);
  std::optional<bool> found = false;
  for (const Value one : several != nullptr ? several->values : std::vector{type}) {
    const std::string_view name = last_name(external_name(one));
    if (name == "Library" && is<LibraryObject>(value)) return true;
    if (is<Class>(one)) {
      const std::optional<bool> is_own = is_own_instance(value, one);
      if (is_own == true) return true;
      if (!is_own) found.reset();
    } else if (builtin_type(value).empty() ||
               !is_one_of(name, {"str", "tuple", "list", "set", "dict", "Library"})) {
      found.reset();
    } else if (name == builtin_type(value)) {
      return true;
    }
  }
  return found;
}

Value length_of(Heap& heap, Value value, Location where) {
  const auto text = whole_text(value);
  if (text && heap.budget.spend(text->size() / bytes_per_step) &&
      std::ranges::all_of(*text, support::is_ascii)) {
    return heap.make(static_cast<std::int64_t>(text->size()), where);
  }
  const auto* items = as<Items>(value);
  if (items == nullptr || !items->is_exact) return nullptr;
  return heap.make(static_cast<std::int64_t>(items->values.size()), where);
}

Value make_float(Heap& heap, Value operand, Location where) {
  if (const auto* integer = as<std::int64_t>(operand)) {
    return heap.make(static_cast<double>(*integer), where);
  }
  const std::string_view text = whole_text(operand).value_or("");
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (text == "inf" || text == "-inf")
    return heap.make(text == "inf" ? infinity : -infinity, where);
  return is<double>(operand) ? operand : nullptr;
}

}  // namespace

Value call_builtin(Heap& heap, std::string_view name, const Arguments& arguments, Location where) {
  if (name == "dict") return make_dict(heap, arguments, where);
  if (arguments.more_positional) return nullptr;
  std::vector<Value> operands;
  for (const Argument& argument : arguments.positional)
    operands.push_back(heap.force(argument.value));
  if (is_one_of(name, {"tuple", "list", "set", "frozenset", "sorted"})) {
    Items items = operands.empty() ? Items{.depth = heap.depth} : items_of(heap, operands.front());
    // A set's bracket also says that the order is not known.
    items.bracket = name == "tuple" ? '(' : name == "list" ? '[' : '{';
    return heap.make(std::move(items), where);
  }
  if (operands.empty()) return nullptr;
  const Value first = operands.front();
  if (name == "str") return concatenate(heap, {&first, 1}, where);
  if (name == "bool") return truth_value(heap, truth_of(first), where);
  if (name == "int") return is<std::int64_t>(first) ? first : nullptr;
  if (name == "float") return make_float(heap, first, where);
  if (name == "range") return make_range(heap, operands, where);
  if (name == "zip") return make_rows(heap, operands, false, where);
  if (name == "enumerate" && !arguments.at(1, "start"))
    return make_rows(heap, operands, true, where);
  if (name == "isinstance") return truth_value(heap, is_instance(first, operands.back()), where);
  if (name == "callable" && !builtin_type(first).empty()) {
    return heap.make(is<Closure, Partial, OperatorObject>(first), where);
  }
  return name == "len" ? length_of(heap, first, where) : nullptr;
}

}  // namespace schemacheck::registration::python::evaluator

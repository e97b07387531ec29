#include <algorithm>
#include <array>

#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// The value of `key`: null if the dict surely lacks it.
Value look_up_key(Heap& heap, const Dict& dict, Value key, Location where) {
  if (!heap.budget.spend(dict.entries.size() / bytes_per_step)) return heap.unknown(where);
  bool is_sure = dict.is_exact;
  for (auto entry = dict.entries.rbegin(); entry != dict.entries.rend(); ++entry) {
    const std::optional<bool> is_same = are_equal(entry->first, key);
    if (is_same.value_or(false)) return entry->second;
    is_sure = is_sure && is_same.has_value();
  }
  return is_sure ? nullptr : heap.unknown(where);
}

Value dict_view(Heap& heap, const Dict& dict, std::string_view name, Location where) {
  if (!heap.budget.spend(dict.entries.size())) return heap.unknown(where);
  Items view{'[', {}, dict.is_exact, heap.depth};
  for (const auto& [key, value] : dict.entries) {
    view.values.push_back(name == "keys"     ? key
                          : name == "values" ? value
                                             : heap.make(Items{'(', {key, value}}, where));
  }
  return heap.make(std::move(view), where);
}

Value call_dict_method(Heap& heap, Value self, std::string_view name, const Arguments& arguments,
                       Location where) {
  Dict& dict = *as<Dict>(self);
  if (is_one_of(name, {"keys", "values", "items"})) return dict_view(heap, dict, name, where);
  if (name == "copy") return call_builtin(heap, "dict", {{{self}}}, where);
  if (name == "update") {
    update_dict(heap, self, call_builtin(heap, "dict", arguments, where));
    return nullptr;
  }
  const Value key = heap.force(arguments.at(0).value);
  if (key == nullptr || !is_one_of(name, {"get", "pop", "setdefault"})) {
    dict.is_exact = false;
    return nullptr;
  }
  const Value found = look_up_key(heap, dict, key, where);
  const Value fallback = arguments.at(1) ? arguments.at(1).value : heap.make(None{}, where);
  if (name == "setdefault" && found == nullptr) set_item(heap, self, key, fallback);
  if (name == "pop") {
    dict.is_exact = dict.is_exact && dict.depth >= heap.depth;
    std::erase_if(dict.entries,
                  [&](const auto& entry) { return are_equal(entry.first, key).value_or(false); });
  }
  return found != nullptr ? found : fallback;
}

std::size_t clamped_index(Value bound, std::size_t size, std::size_t otherwise) {
  const auto* index = as<std::int64_t>(bound);
  if (index == nullptr) return otherwise;
  const auto count = static_cast<std::int64_t>(size);
  return static_cast<std::size_t>(
      std::clamp<std::int64_t>(*index < 0 ? *index + count : *index, 0, count));
}

}  // namespace

Items items_of(Heap& heap, Value value) {
  if (const auto* dict = as<Dict>(value)) value = dict_view(heap, *dict, "keys", value->where);
  const auto* items = as<Items>(value);
  if (items != nullptr && heap.budget.spend(items->values.size())) {
    return {items->bracket, items->values, items->is_exact, heap.depth};
  }
  return {'[', {heap.derived({&value, 1}, value->where)}, false, heap.depth};
}

Value item_at(Heap& heap, Value container, Value key, Location where) {
  if (const auto* external = as<External>(container);
      external != nullptr && !external->is_generated) {
    const auto* several = as<Items>(key);
    const bool is_tuple = several != nullptr && several->bracket == '(';
    return heap.make(Generic{external->name, is_tuple ? several->values : std::vector{key}}, where);
  }
  Value found = nullptr;
  if (const auto* dict = as<Dict>(container)) found = look_up_key(heap, *dict, key, where);
  if (const auto* index = as<std::int64_t>(key)) {
    const auto* items = as<Items>(container);
    if (items != nullptr && items->is_exact && *index < std::ssize(items->values) &&
        *index >= -std::ssize(items->values)) {
      found = items->values[clamped_index(key, items->values.size(), 0)];
    } else if (whole_text(container) && *index < INT32_MAX) {
      found = slice_of(heap, container, key, *index == -1 ? nullptr : heap.make(*index + 1, where),
                       where);
    }
  }
  return found != nullptr ? found : heap.derived({&container, 1}, where);
}

Value slice_of(Heap& heap, Value sequence, Value lower, Value upper, Location where) {
  const auto is_known = [](Value bound) {
    return bound == nullptr || is<std::int64_t, None>(bound);
  };
  const auto* items = as<Items>(sequence);
  const auto text = whole_text(sequence);
  const bool is_plain = text ? std::ranges::all_of(*text, [](char c) { return (c & '\x80') == 0; })
                             : items != nullptr && items->is_exact;
  const std::size_t size = !is_plain ? 0 : text ? text->size() : items->values.size();
  if (!is_plain || !is_known(lower) || !is_known(upper) ||
      !heap.budget.spend(text ? size / bytes_per_step : size)) {
    return heap.derived({&sequence, 1}, where);
  }
  const std::size_t begin = clamped_index(lower, size, 0);
  const std::size_t end = std::max(begin, clamped_index(upper, size, size));
  if (text) {
    const Span span{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    return heap.make(Text{as<Text>(sequence)->mapped.part(span).read_only()}, where);
  }
  const Value* const first = items->values.data();
  return heap.make(Items{items->bracket, {first + begin, first + end}, true, heap.depth}, where);
}

void set_item(Heap& heap, Value container, Value key, Value value) {
  if (auto* items = as<Items>(container)) {
    items->values.push_back(heap.unknown(value->where));
    items->is_exact = false;
  }
  auto* const dict = as<Dict>(container);
  if (dict == nullptr || !heap.budget.spend(dict->entries.size() / bytes_per_step)) return;
  const bool is_sure = dict->depth >= heap.depth;
  dict->is_exact = dict->is_exact && is_sure && !is_unsettled(key);
  for (auto& [old_key, old_value] : dict->entries) {
    if (!are_equal(old_key, key).value_or(false)) continue;
    old_value = is_sure ? value : heap.merge(old_value, value);
    return;
  }
  dict->entries.emplace_back(key, value);
}

void update_dict(Heap& heap, Value dict, Value source) {
  const auto* known = as<Dict>(source);
  if (known == nullptr || !heap.budget.spend(known->entries.size())) {
    const Value any = heap.unknown(dict->where);
    return set_item(heap, dict, any, any);
  }
  for (const auto& [key, value] : std::vector(known->entries)) set_item(heap, dict, key, value);
  as<Dict>(dict)->is_exact = as<Dict>(dict)->is_exact && known->is_exact;
}

Value call_container_method(Heap& heap, Value self, std::string_view name,
                            const Arguments& arguments, Location where) {
  if (is<Dict>(self)) return call_dict_method(heap, self, name, arguments, where);
  Items& items = *as<Items>(self);
  if (name == "copy") return heap.make(items_of(heap, self), where);
  if (is_one_of(name, {"count", "index"})) return nullptr;
  const Value added = arguments.positional.empty() ? nullptr : arguments.positional.back().value;
  Items more{'[', {}, false};
  if (added != nullptr && is_one_of(name, {"append", "add", "insert"})) {
    more = {'[', {added}, name != "insert"};
  } else if (added != nullptr && is_one_of(name, {"extend", "update"})) {
    more = items_of(heap, heap.force(added));
  }
  items.values.insert(items.values.end(), more.values.begin(), more.values.end());
  items.is_exact = items.is_exact && more.is_exact && items.depth >= heap.depth;
  return nullptr;
}

}  // namespace schemacheck::registration::python::evaluator

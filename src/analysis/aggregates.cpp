#include "analysis/aggregates.hpp"

#include <algorithm>
#include <bit>

#include "analysis/constants.hpp"
#include "analysis/store.hpp"

namespace schemacheck::analysis {
namespace {

/// In a longer sequence, a subscript that is not known gives any element on any path.
constexpr std::size_t max_elements_chosen = 4;

/// A longer container does not keep its elements apart, so that each change takes bounded time.
constexpr std::size_t max_elements = 256;

Value with_entry(Values& values, Value whole, Key key, Value value) {
  EntryList entries(whole->entries.begin(), whole->entries.end());
  const auto known = std::ranges::find(entries, key, &Entry::key);
  if (known == entries.end()) {
    entries.push_back({key, value});
  } else if (std::exchange(known->value, value) == value) {
    return whole;
  }
  return values.with_entries(whole, entries);
}

/// The position that a subscript is known to mean.
std::optional<Key> position_in(Value sequence, Value subscript) {
  if (!subscript->is(Kind::Integer) || sequence->is(Shape::Buffer)) return std::nullopt;
  const auto size =
      static_cast<std::int64_t>(sequence->is_open ? max_elements : sequence->entries.size());
  const std::int64_t at =
      subscript->number + (subscript->number < 0 && !sequence->is_open ? size : 0);
  return at >= 0 && at < size ? std::optional(static_cast<Key>(at)) : std::nullopt;
}

/// Whether on one path some elements are memory of an argument, and others of the code's own.
bool has_own_memory(Values& values, Value elements) {
  if (!elements->is(Kind::Choice) || elements->reach.sure == 0) return false;
  Condition given = Condition::Never;
  Condition own = Condition::Never;
  for (const Entry& one : elements->entries) {
    if (!one.value->is(Kind::Address) && !one.value->is(Kind::Memory)) continue;
    Condition& kind = one.value->is(Kind::Memory) && one.value->access.is_argument ? given : own;
    kind = values.conditions.either(kind, one.guard());
  }
  return values.conditions.overlap(given, own);
}

/// Among the memory of several arguments, or beside memory of the code's own, a subscript may well
/// mean only one.
Value doubted_if_mixed(Values& values, Value value) {
  std::uint64_t writable = 0;
  map_memory(values, value, [&](Value memory) {
    if (!memory->access.is_const) writable |= memory->reach.memory();
    return memory;
  });
  return std::popcount(writable) > 1 || has_own_memory(values, value) ? doubted(values, value)
                                                                      : value;
}

Value slice_of(Values& values, Value sequence, Value slice) {
  const auto is_known = [](const Entry& bound) { return bound.value->is_constant(); };
  if (sequence->is_open || !std::ranges::all_of(slice->entries, is_known) ||
      !(*slice)[2]->is(Kind::None)) {
    if (sequence->reach.memory() == 0 && !sequence->reach.cells)
      return operation(values, Operator::Item, Name::List, {sequence, slice});
    return values.list_of(doubted_if_mixed(values, any_element(values, sequence)));
  }
  const std::int64_t size = std::ssize(sequence->entries);
  const auto bound = [&](Value given, std::int64_t otherwise) {
    if (!given->is(Kind::Integer)) return otherwise;
    return std::clamp<std::int64_t>(given->number + (given->number < 0 ? size : 0), 0, size);
  };
  EntryList entries;
  for (std::int64_t at = bound((*slice)[0], 0); at < bound((*slice)[1], size); ++at)
    entries.push_back({static_cast<Key>(entries.size()), (*sequence)[at]});
  return values.with_entries(sequence, entries);
}

Value element_of(Values& values, Value sequence, Value subscript) {
  if (subscript->is(Operator::Slice)) return slice_of(values, sequence, subscript);
  const bool is_long = sequence->is_open || sequence->entries.size() > max_elements_chosen;
  // A summary that took every element for a known position would write them all.
  if (is_long && sequence->reach.memory() != 0 && actual_of(subscript)->is(Kind::Integer))
    subscript = pin(subscript);
  if (const std::optional<Key> position = position_in(sequence, subscript)) {
    if (const Value known = sequence->find(*position)) return known;
    const Value rest = sequence->find(rest_key);
    return rest != nullptr ? doubted_if_mixed(values, rest) : values.unknown();
  }
  Value any = any_element(values, sequence);
  if (subscript->is_constant() || sequence->is(Shape::Buffer)) return doubted_if_mixed(values, any);
  if (is_long || subscript->is_opaque())
    return has_own_memory(values, any) ? doubted(values, any) : any;
  for (const auto [position, element] : sequence->entries) {
    const Value is_meant = apply(values, Operator::Equal, subscript, values.integer(position));
    any = values.select(truth(values, is_meant), element, any);
  }
  return any;
}

Value value_in(Values& values, Value dict, Value key) {
  Value found = dict->is_open ? doubted(values, dict->find(rest_key)) : values.undefined();
  for (std::size_t at = 0; at + 1 < dict->entries.size(); at += 2) {
    const Condition is_meant = truth(values, apply(values, Operator::Equal, key, (*dict)[at]));
    // A key that has been forgotten can be taken for any other.
    const Value held = (*dict)[at + 1];
    found = values.select(is_meant, (*dict)[at]->is_opaque() ? doubted(values, held) : held, found);
  }
  return found->is(Kind::Undefined) ? values.unknown() : found;
}

/// Adds what the value holds at any depth, apart from scalars.
void add_leaves(Values& values, Value value, Cases& leaves) {
  if (value->is_scalar) return;
  if (!value->is(Kind::Aggregate) && !value->is(Kind::Choice))
    return leaves.add(Condition::Always, blurred(values, doubted(values, value)));
  for (const Entry& entry : value->entries) add_leaves(values, entry.value, leaves);
}

/// Its class may give it a default, so it is null only for a proof; see `is_unset_field`.
Value unset_field(Values& values, Key key) {
  return operation(values, Operator::Item, Name::Empty, {values.none(), values.integer(key)});
}

Value field_of(Values& values, Value whole, Key key) {
  if (const Value field = whole->find(key)) return field;
  if (whole->is(Shape::Object))
    return whole->find(rest_key) == values.none() ? unset_field(values, key) : values.unknown();
  const std::string_view name = values.text(static_cast<Name>(key & ~name_keys));
  if (name == "first" || name == "second")
    return item_of(values, whole, values.integer(name == "first" ? 0 : 1));
  // Braces have filled a class whose order of fields is not known.
  Value& any = values.any_fields[whole];
  if (any != nullptr) return any;
  Cases leaves(values, true);
  leaves.add(Condition::Always, values.unknown());
  add_leaves(values, whole, leaves);
  return any = leaves.result();
}

Value with_element(Values& values, Value sequence, Value subscript, Value element) {
  if (!sequence->is_open && sequence->entries.empty())
    sequence = values.aggregate(Shape::List, {}, true);
  // Most stores are of data, and tell nothing new.
  if (sequence->entries.empty() &&
      (sequence->is(Shape::Buffer) ? element->is_scalar : element->is(Kind::Unknown)))
    return sequence;
  if (const std::optional<Key> position = position_in(sequence, subscript))
    return with_entry(values, sequence, *position, element);
  if (subscript->is(Operator::Slice))
    return values.list_of(values.either(doubted(values, any_element(values, sequence)),
                                        any_element(values, element)));
  EntryList entries(sequence->entries.begin(), sequence->entries.end());
  if (sequence->is_open && sequence->find(rest_key) == nullptr)
    entries.push_back({rest_key, values.unknown()});
  for (Entry& entry : entries) {
    if (entry.key == class_key) continue;
    // What is not known of an element covers every number.
    if (element->is_scalar &&
        any_case(entry.value, [](Value one) { return one->is(Kind::Unknown); }))
      continue;
    entry.value = values.either(element, entry.value);
  }
  const Value changed = values.with_entries(sequence, entries);
  return same(changed, sequence) ? sequence : changed;
}

Value with_value(Values& values, Value dict, Value key, Value value) {
  if (dict->is_open || dict->entries.size() >= max_elements || !key->is_scalar ||
      key->is_opaque()) {
    const Entry rest{rest_key, values.either(value, any_element(values, dict))};
    return values.aggregate(Shape::Dict, {&rest, 1}, true);
  }
  EntryList entries;
  const auto add = [&](Value one) { entries.push_back({static_cast<Key>(entries.size()), one}); };
  bool is_replaced = false;
  for (std::size_t at = 0; at < dict->entries.size(); at += 2) {
    is_replaced |= same((*dict)[at], key);
    add((*dict)[at]);
    add(same((*dict)[at], key) ? value : (*dict)[at + 1]);
  }
  if (!is_replaced) add(key), add(value);
  return values.with_entries(dict, entries);
}

}  // namespace

Value part_of(Values& values, Value whole, const Entry& step) {
  return values.map(whole, [&](Value one) {
    if (one->is(Shape::Box)) return part_of(values, (*one)[0], step);
    if (step.key != subscript_key) {
      if (one->is(Kind::Aggregate)) return field_of(values, one, step.key);
      // The flags of a case that is not known must not prove a write to the memory of another.
      const bool is_unset = is_unset_field(one) || (whole->reach.pointers != 0 && one->is_opaque());
      return is_unset ? unset_field(values, step.key) : values.unknown();
    }
    if (one->is(Shape::Dict)) return value_in(values, one, step.value);
    if (one->is_sequence())
      return values.map(step.value, [&](Value at) { return element_of(values, one, at); });
    if (!one->is_scalar) return doubted(values, any_element(values, one));
    // A kernel with its grid, or an entry of a table, may be called whatever the subscript is.
    const bool may_be_code = one->type == Name::Empty && !one->is_opaque() && !one->is_constant();
    if (may_be_code && (step.value->is_opaque() || !step.value->is_scalar))
      return values.make({.kind = Kind::Operation, .detail = ir::detail(Operator::Item)},
                         {one, values.symbol()});
    const bool is_slice = step.value->is(Operator::Slice);
    return operation(values, Operator::Item,
                     one->type != Name::List ? Name::Empty
                     : is_slice              ? Name::List
                                             : Name::Int,
                     {one, step.value});
  });
}

Value with_part(Values& values, Value whole, const Entry& step, Value part) {
  const bool is_number = part->type == Name::Int || part->type == Name::Float || part->is_opaque();

  if (!values.keeps_numbers && is_number && !part->is_constant() && part->type != Name::Bool)
    part = values.unknown();
  const Entry unset{rest_key, values.none()};
  return values.map(whole, [&](Value one) {
    if (one->is(Shape::Box)) return values.make(*one, {with_part(values, (*one)[0], step, part)});
    if (one->is(Kind::Aggregate)) {
      if (step.key != subscript_key) {
        // Empty braces may stand for any class.
        if (one->is_sequence() && one->entries.empty())
          one = values.aggregate(Shape::Object, {&unset, values.keeps_numbers ? 0U : 1U}, true);
        const bool is_news = !part->is(Kind::Unknown) || one->find(step.key) != nullptr ||
                             one->find(rest_key) == unset.value;
        return is_news ? with_entry(values, one, step.key, part) : one;
      }
      return one->is(Shape::Dict) ? with_value(values, one, step.value, part)
                                  : with_element(values, one, step.value, part);
    }
    if (step.key == subscript_key && part->is_scalar) {
      if (one->type != Name::List) return one;  // it points to other memory
      return operation(values, Operator::WithItem, Name::List, {one, step.value, part});
    }
    if (one->is(Kind::Unknown) && part->is(Kind::Unknown)) return one;
    // What made the object still tells its class.
    const bool is_object = step.key != subscript_key;
    EntryList known;
    if (is_object && !one->is_opaque() && !is_unset_field(one)) known.push_back({class_key, one});
    const bool is_fresh =
        is_unset_field(one) || (one->is(Kind::Deferred) && one->entries.size() == 1);
    if (is_object && is_fresh && !values.keeps_numbers) known.push_back(unset);
    const Value empty = values.aggregate(is_object ? Shape::Object : Shape::List, known, true);
    return with_part(values, empty, step, part);
  });
}

Value any_element(Values& values, Value container) {
  return values.map(container, [&](Value one) {
    if (!one->is(Kind::Aggregate))
      return values.unknown(one->is(Operator::Range) ? Name::Int : Name::Empty);
    const bool has_unlisted = one->is_open && one->find(rest_key) == nullptr;
    support::ShortList<Value, 8> elements(has_unlisted ? 1 : 0, values.unknown());
    for (const auto [key, element] : one->entries) {
      if (key != class_key && !(one->is(Shape::Dict) && is_position(key) && key % 2 == 0))
        elements.push_back(element);
    }
    return values.any_of(elements);
  });
}

Value updated(Values& values, Value dict, Value more) {
  if (!more->is(Shape::Dict) || more->is_open)
    return with_part(values, dict, {subscript_key, values.unknown()}, any_element(values, more));
  for (std::size_t at = 0; at < more->entries.size(); at += 2)
    dict = with_part(values, dict, {subscript_key, (*more)[at]}, (*more)[at + 1]);
  return dict;
}

Value concatenated(Values& values, Value left, Value right) {
  return values.map(left, [&](Value head) {
    return values.map(right, [&](Value tail) {
      const auto is_closed = [](Value one) { return one->is_sequence() && !one->is_open; };
      const auto is_plain = [](Value one) {
        return one->is_scalar ||
               (!one->is_open &&
                std::ranges::all_of(one->entries, &Term::is_scalar, &Entry::value));
      };
      if (is_closed(head) && head->entries.empty() && !tail->is_sequence() &&
          tail->type == Name::List)
        return tail;
      EntryList entries;
      if (is_closed(head) && head->entries.size() + tail->entries.size() <= max_elements)
        entries.assign(head->entries.begin(), head->entries.end());
      const bool keeps_head = is_closed(head) && entries.size() == head->entries.size();
      if (keeps_head && is_closed(tail)) {
        for (const Entry& entry : tail->entries)
          entries.push_back({static_cast<Key>(entries.size()), entry.value});
        return values.with_entries(head, entries);
      }
      if (is_plain(head) && is_plain(tail))
        return operation(values, Operator::Add, Name::List, {head, tail});
      const Value more = any_element(values, tail);
      entries.push_back(
          {rest_key, keeps_head ? more : values.either(any_element(values, head), more)});
      return values.aggregate(head->is(Shape::Tuple) ? Shape::Tuple : Shape::List, entries, true);
    });
  });
}

Value doubted(Values& values, Value value, Certainty most) {
  if (value->reach.sure == 0) return value;
  return map_memory(values, value, [&](Value memory) {
    return with_access(values, memory, [&](Access& access) {
      access.certainty = std::min(access.certainty, most);
    });
  });
}

}  // namespace schemacheck::analysis

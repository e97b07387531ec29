#include "analysis/values.hpp"

#include <algorithm>
#include <limits>
#include <memory>

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_scalar_size = 512;
constexpr std::size_t max_value_size = 16'384;
constexpr std::size_t max_scalar_cases = 16;
constexpr std::ptrdiff_t max_sequence_cases = 3;
constexpr std::size_t max_cases = 256;
/// Blocks of one size are used again by the next analysis, while their pages are still mapped.
constexpr std::size_t block_size = 32'768;

std::uint64_t hash_of(Value value) {
  const auto head = static_cast<std::uint64_t>(value->kind) << 8U | value->detail;
  return (head << 32U | value->hash) + static_cast<std::uint64_t>(value->number) * 0x1000000000193U;
}

/// Whether two aggregates can be one, with a choice in each entry.
bool are_mergeable(Value left, Value right) {
  if (!left->is(Kind::Aggregate) || !right->is(left->as<Shape>()) || left->is(Shape::Dict))
    return false;
  if (left->is(Shape::Object)) {
    const Value one = left->find(class_key);
    const Value other = right->find(class_key);
    return one == nullptr || other == nullptr ? one == other
           : one->is(Kind::Deferred)          ? one->node == other->node
                                              : same(one, other);
  }
  return left->is_open == right->is_open &&
         std::ranges::equal(left->entries, right->entries, {}, &Entry::key, &Entry::key);
}

}  // namespace

bool same(Value left, Value right) {
  if (left == right) return true;
  if (left->kind != right->kind || left->detail != right->detail || left->number != right->number ||
      left->type != right->type || left->hash != right->hash || left->access != right->access ||
      left->is_open != right->is_open)
    return false;
  if (left->is(Kind::Global)    ? left->frame->body != right->frame->body
      : left->is(Kind::Applied) ? left->model != right->model
                                : left->node != right->node || left->frame != right->frame)
    return false;
  return std::ranges::equal(left->entries, right->entries, [](const Entry& a, const Entry& b) {
    return a.key == b.key && same(a.value, b.value);
  });
}

Values::Values() {
  for (const std::string_view text : {"", "Tensor", "int", "bool", "float", "list", "..."})
    name(text);
  for (std::uint32_t type = 0; type < std::size(unknowns_); ++type)
    unknowns_[type].type = static_cast<Name>(type);
}

void Values::add_block(std::size_t least_size) {
  const std::size_t size = std::max(least_size, block_size);
  free_ = {blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
}

Value Values::make(const Term& head, Entries entries) {
  Term& term = *new (allocate(sizeof(Term) + entries.size_bytes())) Term(head);
  const Kind kind = term.kind;
  const bool is_container = kind == Kind::Aggregate || kind >= Kind::Partial;
  term.reach = {.cells = kind == Kind::Address || kind == Kind::Reference,
                .closures = kind == Kind::Closure};
  term.is_scalar = kind < Kind::Undefined || kind == Kind::Choice;
  term.has_choice = kind == Kind::Choice;
  term.is_place = kind == Kind::Reference || term.is(Form::Element) || term.is(Form::Row);
  term.atom = Condition::Always;
  term.newest = kind == Kind::Symbol || kind == Kind::Parameter ? term.cell() : 0;
  if (kind == Kind::Memory && !term.access.is_argument) term.reach.cells = true;
  if (kind == Kind::Memory && term.access.is_argument)
    (term.is(Form::Tensor) ? term.reach.tensors : term.reach.pointers) = Reach::bit(term.cell());
  if (term.access.certainty != Certainty::Doubtful) term.reach.sure = term.reach.memory();
  std::size_t size = 1;
  std::uint64_t hash = 0;
  auto* copy = reinterpret_cast<Entry*>(&term + 1);
  term.entries = {copy, entries.size()};
  for (const Entry& entry : entries) {
    new (copy++) Entry(entry);
    size += entry.value->size;
    hash = (hash + entry.key) * 0x9E3779B97F4A7C15U + hash_of(entry.value);
    term.newest = std::max(term.newest, entry.value->newest);
    if (!is_container) continue;
    if (!entry.value->is_scalar) term.reach.add(entry.value->reach);
    term.has_choice |= entry.value->has_choice;
    if (kind != Kind::Choice) continue;
    term.is_scalar &= entry.value->is_scalar;
    term.is_place |= entry.value->is_place;
    term.newest = std::max(term.newest, conditions.decision(entry.guard()).newest);
  }
  if (size > (term.is_scalar && !keeps_numbers ? max_scalar_size : max_value_size) ||
      (kind == Kind::Choice && entries.size() > max_cases)) {
    dropped.add(term.reach);
    return unknown(term.type);
  }
  ++terms_;
  term.size = static_cast<std::uint16_t>(size);
  term.hash = entries.empty() ? 0 : support::short_hash_of(hash);
  return &term;
}

Value Values::with_parts(Value value, Entries entries) {
  if (std::ranges::equal(entries, value->entries)) return value;
  if (!value->is(Kind::Choice)) return with_entries(value, entries);
  Cases cases(*this, value->is_open);
  for (const Entry& one : entries) cases.add(one.guard(), one.value);
  return cases.result();
}

Value Values::make(const Term& term, std::initializer_list<Value> operands) {
  EntryList entries;
  for (const Value operand : operands)
    entries.push_back({static_cast<Key>(entries.size()), operand});
  return make(term, entries);
}

Value Values::symbol(Name type, const ir::Node* cause) {
  ++symbols_;
  return keep(Term{
      .kind = Kind::Symbol, .type = type, .number = symbols_, .node = cause, .newest = symbols_});
}

Value Values::parameter(Value actual) {
  Term term{.kind = Kind::Parameter, .type = actual->type, .number = ++symbols_};
  term.actual = actual;
  return make(term);
}

Value Values::integer(std::int64_t number) {
  const Term term{.kind = Kind::Integer, .type = Name::Int, .number = number};
  if (number < 0 || number >= std::ssize(small_integers_)) return keep(term);
  Value& known = small_integers_[number];
  return known != nullptr ? known : known = keep(term);
}

Value Values::string(std::string_view text) {
  return make({.kind = Kind::String, .number = static_cast<std::int64_t>(name(text))});
}

Value Values::aggregate(Shape shape, Entries entries, bool is_open) {
  return make({.kind = Kind::Aggregate,
               .detail = ir::detail(shape),
               .is_open = is_open,
               .type = shape < Shape::Dict ? Name::List : Name::Empty},
              entries);
}

Value Values::list_of(Value element) {
  const Entry rest{rest_key, element};
  return aggregate(Shape::List, {&rest, 1}, true);
}

Value Values::select(Condition condition, Value then, Value otherwise) {
  if (condition == Condition::Always || same(then, otherwise)) return then;
  if (condition == Condition::Never) return otherwise;
  Cases cases(*this);
  cases.add(condition, then);
  cases.add(!condition, otherwise);
  return cases.result();
}

Value Values::any_of(std::span<const Value> all) {
  Cases cases(*this, true);
  for (const Value one : all) cases.add(Condition::Always, one);
  const Value any = cases.result();
  return any->is(Kind::Undefined) ? unknown() : any;
}

Value Values::restrict(Value value, Condition condition, bool is_deep) {
  if (!value->has_choice || condition == Condition::Always) return value;
  if (!value->is(Kind::Choice) && !is_deep) return value;
  return remembered(value, static_cast<std::uint64_t>(condition) * 2 + (is_deep ? 1 : 0),
                    [&] { return without_cases(value, condition, is_deep); });
}

Value Values::without_cases(Value value, Condition condition, bool is_deep) {
  EntryList kept;
  for (const Entry& entry : value->entries) {
    if (!value->is(Kind::Choice) || conditions.overlap(entry.guard(), condition))
      kept.push_back({entry.key, restrict(entry.value, condition, is_deep)});
  }
  return kept.empty() ? unknown() : with_parts(value, kept);
}

Condition Values::atom(Value test) {
  if (test->atom != Condition::Always) return test->atom;
  if (!test->is(Kind::Symbol) && !test->is(Kind::Parameter)) {
    for (std::uint64_t hash = hash_of(test);; ++hash) {
      const Value known = tests_by_hash_.add(hash, test);
      if (known == test) break;
      if (same(known, test)) return test->atom = known->atom;
    }
  }
  tests_.resize(conditions.atom_count());
  tests_.push_back(test);
  return test->atom = conditions.add_atom(test->newest);
}

Name Values::name(std::string_view text) {
  return names_.add(text, static_cast<Name>(names_.entries().size()));
}

void Cases::add(Condition condition, Value value) {
  if (condition == Condition::Never || value->is(Kind::Undefined)) return;
  if (value->is(Kind::Choice)) {
    overlap_ |= value->is_open;
    // Its cases are distinct, and two choices that are joined mostly share them in one order.
    const bool is_first = cases_.empty();
    std::size_t next = 0;
    for (const Entry& one : value->entries) {
      const Condition guard = values_.conditions.both(condition, one.guard());
      if (is_first) {
        if (guard != Condition::Never) cases_.push_back({static_cast<Key>(guard), one.value});
      } else if (next < cases_.size() && cases_[next].value == one.value) {
        cases_[next].key = static_cast<Key>(values_.conditions.either(cases_[next].guard(), guard));
        ++next;
      } else {
        add(guard, one.value);
      }
    }
    return;
  }
  for (Entry& known : cases_) {
    if (known.value->number != value->number) continue;
    if (!same(known.value, value)) {
      if (!are_mergeable(known.value, value)) continue;
      known.value = merged(condition, value, known);
    }
    known.key = static_cast<Key>(values_.conditions.either(known.guard(), condition));
    return;
  }
  cases_.push_back({static_cast<Key>(condition), value});
}

Value Cases::merged(Condition condition, Value value, const Entry& known) {
  const auto joined = [&](Value one, Value other) {
    if (one != nullptr && other != nullptr && same(one, other)) return other;
    // An object within another is not used on the paths that never assign it.
    if (one == nullptr && other->is(Shape::Object) && value->find(rest_key) == values_.none())
      return other;
    if (other == nullptr && one->is(Shape::Object) && known.value->find(rest_key) == values_.none())
      return one;
    Cases both(values_, overlap_);
    both.add(condition, one != nullptr ? one : values_.unknown());
    both.add(overlap_ ? known.guard() : !condition, other != nullptr ? other : values_.unknown());
    return both.result();
  };
  // Two states of one object mostly have their fields in the same order.
  const auto partner = [](Value whole, std::size_t at, Key key) {
    return at < whole->entries.size() && whole->entries[at].key == key ? (*whole)[at]
                                                                       : whole->find(key);
  };
  EntryList entries;
  for (const auto [key, part] : value->entries)
    entries.push_back({key, joined(part, partner(known.value, entries.size(), key))});
  std::size_t at = 0;
  for (const auto [key, part] : known.value->entries) {
    if (partner(value, at++, key) == nullptr) entries.push_back({key, joined(nullptr, part)});
  }
  return values_.with_entries(value, entries);
}

/// Lists that grow under conditions have exponentially many forms, so they become one.
Value Cases::without_lengths() {
  support::ShortList<Value, 8> elements;
  for (const Entry& one : cases_) {
    if (!one.value->is_sequence()) continue;
    if (one.value->is_open) elements.push_back(values_.unknown());
    for (const Entry& element : one.value->entries) elements.push_back(element.value);
  }
  const Value list = values_.list_of(values_.any_of(elements));
  Cases fewer(values_, overlap_);
  for (const Entry& one : cases_)
    fewer.add(one.guard(), one.value->is_sequence() ? list : one.value);
  return fewer.result();
}

Value Cases::result() {
  if (cases_.size() <= 1) return cases_.empty() ? values_.undefined() : cases_[0].value;
  if (std::ranges::count_if(cases_, &Term::is_sequence, &Entry::value) >
      max_sequence_cases * (values_.keeps_numbers ? 4 : 1))
    return without_lengths();
  // A global may be a kernel, of which a heuristic chooses among many.
  const auto is_data = [](Value value) { return value->is_scalar && !value->is(Kind::Global); };
  // The operator's own numbers are kept, since its paths have tested them.
  const auto is_number = [&](Value value) {
    if (value->is(Kind::Argument)) return false;
    return value->is_opaque() || value->type == Name::Int || value->type == Name::Float;
  };
  Name type = cases_[0].value->type;
  std::size_t scalars = 0;
  std::size_t opaque = 0;
  std::size_t numbers = 0;
  for (const Entry& one : cases_) {
    if (one.value->type != type) type = Name::Empty;
    scalars += is_data(one.value) ? 1 : 0;
    opaque += one.value->is_opaque() ? 1 : 0;
    numbers += is_number(one.value) ? 1 : 0;
  }
  // The first case is what a path has just assigned, and the code that follows on it may test that.
  const bool is_kept = values_.keeps_numbers || cases_[0].value->is_constant();
  if (opaque == cases_.size() || (opaque > 0 && numbers == cases_.size() && !is_kept))
    return values_.unknown(type);
  const auto is_involved = [&](const Entry& one) {
    return values_.conditions.is_large(one.guard());
  };
  if (!values_.keeps_numbers && std::ranges::any_of(cases_, is_involved)) {
    // Such conditions are only worth keeping for an argument's memory, and for what selects it.
    for (Entry& one : cases_) {
      const Value value = one.value;
      if (value->is_constant() || value->is(Kind::Global) ||
          (value->reach.memory() != 0 && value->access.certainty != Certainty::Doubtful))
        continue;
      one.key = static_cast<Key>(Condition::Always);
      overlap_ = true;
    }
  }
  if (scalars <= (values_.keeps_numbers ? max_scalar_cases : max_scalar_cases / 4))
    return values_.make({.kind = Kind::Choice, .is_open = overlap_, .type = type}, cases_);
  Cases fewer(values_, overlap_);
  for (const Entry& one : cases_)
    fewer.add(one.guard(), is_data(one.value) ? values_.unknown(type) : one.value);
  return fewer.result();
}

}  // namespace schemacheck::analysis

#include "analysis/store.hpp"

#include <algorithm>
#include <utility>

namespace schemacheck::analysis {
namespace {

Value with_blurred_parts(Values& values, Value value) {
  if (value->is(Kind::Choice)) {
    const auto is_blurred = [](const Entry& one) {
      return one.guard() == Condition::Always &&
             (one.value->is(Kind::Unknown) ||
              (!one.value->is_scalar && one.value->entries.empty()));
    };
    if (std::ranges::all_of(value->entries, is_blurred)) return value;
    Cases cases(values, true);
    for (const Entry& one : value->entries)
      cases.add(Condition::Always, blurred(values, one.value));
    return cases.result();
  }
  EntryList entries(value->entries.begin(), value->entries.end());
  for (Entry& entry : entries) {
    const bool is_code =
        entry.key == class_key || (value->is(Kind::Partial) && &entry == entries.data());
    if (!is_code) entry.value = blurred(values, entry.value);
  }
  return values.with_parts(value, entries);
}

}  // namespace

CellId Store::allocate(std::size_t count, Value value) {
  const CellId first = next_cell();
  cells_.resize(first + count, {.value = value, .born = ++clock_});
  return first;
}

void Store::declare(CellId cell, Value value, bool is_shared) {
  cells_[cell] = {.value = value, .born = ++clock_, .birth = path, .is_shared = is_shared};
}

Value Store::read(CellId id) {
  const Cell& cell = own(id);
  if (cell.is_shared) return blurred(values_, cell.value);
  return cell.value->has_choice ? values_.restrict(cell.value, path) : cell.value;
}

void Store::write(CellId id, Value value) {
  Cell& cell = own(id);
  if (cell.value == value || path == Condition::Never) return;
  if (cell.born < call_.pass_start && cell.logged < call_.pass_start) {
    changes_.push_back({id, cell.value});
    cell.logged = clock_;
  }
  if (path == cell.birth && cell.born >= call_.start && !cell.is_shared) {
    cell.value = value;
    return;
  }
  const auto is_argument = [](Value one) { return one->is(Kind::Argument); };
  const auto is_lost = [&](Value one) {
    return one->is_opaque() || (one->is_scalar && one->type == Name::Int &&
                                !values_.keeps_numbers && !any_case(one, is_argument));
  };
  if ((value->is_opaque() || cell.value->is_opaque()) && is_lost(value) && is_lost(cell.value) &&
      !value->is_constant() && path != Condition::Always) {
    cell.value = values_.unknown(value->type == cell.value->type ? value->type : Name::Empty);
    return;
  }
  cell.value =
      values_.select(path, cell.is_shared ? values_.either(value, cell.value) : value, cell.value);
}

void Store::begin_call(bool is_general) {
  Call callee{.start = ++clock_,
              .first_change = changes_.size(),
              .context = values_.conditions.both(call_.context, path),
              .callers_path = std::exchange(path, Condition::Always),
              .is_general = is_general};
  callers_.push_back(std::exchange(call_, std::move(callee)));
}

/// The callers import it first, since what a call reads is an input of theirs too.
void Store::import(CellId id, std::size_t depth) {
  Call& call = depth == callers_.size() ? call_ : callers_[depth];
  Cell& cell = cells_[id];
  if (cell.born >= call.start || cell.imported == call.start) return;
  import(id, depth - 1);
  Value input = values_.restrict(cell.value, call.callers_path, true);
  if (call.is_general && input->is_scalar) input = values_.parameter(input);
  call.imports.push_back({id, cell, input});
  cell.value = input;
  cell.imported = call.start;
}

Store::Footprint Store::end_call() {
  Footprint footprint;
  for (const auto& [id, saved, input] : call_.imports) {
    footprint.inputs.push_back({id, input});
    if (cells_[id].value != input) footprint.outputs.push_back({id, cells_[id].value});
    cells_[id] = saved;
  }
  path = call_.callers_path;
  changes_.resize(call_.first_change);
  call_ = std::move(callers_.back());
  callers_.pop_back();
  return footprint;
}

Store::Contents Store::changes_since(std::size_t mark, std::uint32_t start) {
  // An inner loop has logged a cell again, and also cells that this pass has declared.
  const auto first = changes_.begin() + static_cast<std::ptrdiff_t>(mark);
  std::stable_sort(first, changes_.end(), [](Content a, Content b) { return a.cell < b.cell; });
  auto end =
      std::unique(first, changes_.end(), [](Content a, Content b) { return a.cell == b.cell; });
  end = std::remove_if(first, end, [&](Content one) { return cells_[one.cell].born >= start; });
  changes_.erase(end, changes_.end());
  return {changes_.begin() + static_cast<std::ptrdiff_t>(mark), changes_.end()};
}

Value blurred(Values& values, Value value) {
  if (value->is_scalar) return values.unknown(value->type);
  if (value->entries.empty()) return value;
  return values.remembered(value, 0, [&] { return with_blurred_parts(values, value); });
}

}  // namespace schemacheck::analysis

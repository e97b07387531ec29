#include "analysis/match.hpp"

#include <algorithm>

#include "analysis/calls.hpp"

namespace schemacheck::analysis {
namespace {

bool names_cell(Value value) {
  return value->is(Kind::Address) || value->is(Kind::Reference) ||
         (value->is(Kind::Memory) && !value->access.is_argument);
}

}  // namespace

bool Match::accepts(Value input, Value given) {
  if (input == nullptr || given == nullptr) return input == given;
  if (input == given && !input->reach.cells && !input->reach.closures) return keeps(input->newest);
  if (input->is(Kind::Parameter) || input->is(Kind::Symbol)) return accepts_symbol(input, given);
  if (input->kind != given->kind || input->detail != given->detail || input->type != given->type ||
      input->access != given->access || input->is_open != given->is_open ||
      input->entries.size() != given->entries.size())
    return false;
  if (names_cell(input) ? !accepts(Run{input->cell(), given->cell()})
                        : input->number != given->number)
    return false;
  if (input->is(Kind::Global)    ? input->frame->body != given->frame->body
      : input->is(Kind::Applied) ? input->model != given->model
                                 : input->node != given->node)
    return false;
  if (input->is(Kind::Closure)) return accepts(input->frame, given->frame);
  return std::ranges::equal(input->entries, given->entries, [&](const Entry& a, const Entry& b) {
    return (input->is(Kind::Choice) ? accepts(a.guard(), b.guard()) : a.key == b.key) &&
           accepts(a.value, b.value);
  });
}

bool Match::accepts(const Frame* input, const Frame* given) {
  return input == nullptr ||
         accepts(Run{input->first_cell, given->first_cell,
                     static_cast<CellId>(input->body->is_mentioned.size()), given});
}

bool Match::accepts(Condition input, Condition given) {
  const Conditions& conditions = values_.conditions;
  const Conditions::Decision one = conditions.decision(input);
  if (input == given) return keeps(one.newest);
  const Conditions::Decision other = conditions.decision(given);
  if (one.atom == 0 || other.atom == 0 || --decisions_left_ < 0) return false;
  return accepts(values_.test_of(one.atom), values_.test_of(other.atom)) &&
         accepts(conditions.definition(one.atom), conditions.definition(other.atom)) &&
         accepts(one.then, other.then) && accepts(one.otherwise, other.otherwise);
}

bool Match::accepts_symbol(Value input, Value given) {
  if (!given->is_scalar || given->type != input->type) return false;
  // A run on anything more than a symbol could tell more.
  if (input->is(Kind::Symbol) ? !given->is_opaque()
                              : input->is_pinned && !same(pin(input), pin(given)))
    return false;
  if (input->newest < first_own_) {
    if (same(input, given)) return keeps(input->newest);
    if (input->newest <= last_kept_ || given->is(Kind::Unknown)) return false;
    first_replaced_ = std::min(first_replaced_, input->newest);
  }
  return (input->is(Kind::Symbol) && given->is(Kind::Unknown)) ||
         same(symbols_.add(input->newest, given), given);
}

/// Two cells must stay two, and one must stay one.
bool Match::accepts(const Run& run) {
  const auto meet = [&](CellId first, CellId other, CellId count) {
    return first < other + count && other < first + run.count;
  };
  bool is_known = false;
  for (const Run& known : runs_) {
    if (!meet(run.input, known.input, known.count) && !meet(run.given, known.given, known.count))
      continue;
    if (run.given - run.input != known.given - known.input) return false;
    is_known |= run.frame == nullptr || run.frame == known.frame;
  }
  if (!is_known) runs_.push_back(run);
  moves_cells_ |= run.input != run.given;
  return true;
}

bool Match::keeps(std::uint32_t newest) {
  last_kept_ = std::max(last_kept_, newest);
  return last_kept_ < first_replaced_;
}

CellId Match::moved(CellId input) const {
  for (const Run& run : runs_) {
    if (input - run.input < run.count) return input - run.input + run.given;
  }
  return input;
}

std::optional<CellId> Match::cell_for(CellId input) {
  const CellId given = moved(input);
  return accepts(Run{input, given}) ? std::optional(given) : std::nullopt;
}

Value Match::replacement(Value term) const {
  if (term->is(Kind::Symbol) || term->is(Kind::Parameter)) {
    if (const Value* given = symbols_.find(term->newest)) return *given;
    if (term->newest < first_own_) return term;
    // What the routine could not know may be different each time.
    return term->is(Kind::Symbol) ? values_.symbol(term->type) : term->actual;
  }
  if (!moves_cells_ || (!names_cell(term) && !term->is(Kind::Closure))) return term;
  Term other = *term;
  if (names_cell(term)) other.number = moved(term->cell());
  for (const Run& run : runs_) {
    if (term->is(Kind::Closure) && run.frame != nullptr && run.input == term->frame->first_cell &&
        run.frame->body == term->frame->body)
      other.frame = run.frame;
  }
  return values_.make(other, term->entries);
}

}  // namespace schemacheck::analysis

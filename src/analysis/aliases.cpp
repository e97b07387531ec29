#include "analysis/aliases.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/effects.hpp"
#include "analysis/places.hpp"
#include "support/quote.hpp"

namespace schemacheck::analysis {
namespace {

/// A tensor that a result is or holds, on the paths that meet the condition.
struct Yielded {
  std::size_t result;
  Value tensor;
  Condition condition;
};

void collect(Engine& engine, Yielded part, std::vector<Yielded>& all) {
  const Value value = part.tensor;
  if (value->is_scalar || value->is(Shape::Object) || part.condition == Condition::Never) return;
  if (value->is(Form::Tensor) && certainty_of(engine, value) >= Certainty::Cast)
    all.push_back({part.result, value, engine.both(part.condition, if_not_copied(engine, value))});
  if (!value->is(Kind::Choice) && !value->is(Kind::Aggregate)) return;
  for (const Entry& entry : value->entries) {
    // Two reads of a list whose positions are not known need not give the same new tensor.
    if (value->is(Kind::Choice) && value->is_open && entry.value->reach.tensors == 0) continue;
    const Condition guard = value->is(Kind::Choice) ? entry.guard() : Condition::Always;
    collect(engine, {part.result, entry.value, engine.both(part.condition, guard)}, all);
  }
}

}  // namespace

void find_aliases(Engine& engine, const Exit& exit, std::size_t result_count, Effects& effects) {
  const Value whole = contents(engine, exit.value);
  std::vector<Yielded> all;
  for (std::size_t result = 0; result < result_count; ++result) {
    const auto part_of = [&](Value one) {
      const Value part = one->is_sequence() ? one->find(static_cast<Key>(result)) : nullptr;
      return part != nullptr ? contents(engine, part) : engine.values.unknown();
    };
    const Value value = result_count == 1 ? whole : engine.values.map(whole, part_of);
    collect(engine, {result, value, exit.condition}, all);
  }
  const auto add = [&](Effects::Alias alias, Value tensor, Condition condition) {
    const auto is_known = [&](const Effects::Alias& known) {
      if (known.is_of_result != alias.is_of_result) return false;
      return alias.is_of_result ? known.source == alias.source || known.result == alias.source
                                : known.source == alias.source && known.result == alias.result;
    };
    if (std::ranges::any_of(effects.aliases, is_known) ||
        possibility_of(engine, condition, exit.where()) != Possibility::Yes)
      return;
    const std::string message =
        alias.is_of_result ? "both are returned here"
                           : fmt::format("{} is returned here",
                                         support::quote(effects.arguments[alias.source].name));
    if (tensor->origin != nullptr && tensor->origin->where != exit.where())
      alias.trail.steps.push_back({tensor->origin->where, message});
    alias.trail.steps.push_back({exit.where(), message});
    alias.is_converted = tensor->access.certainty != Certainty::Certain;
    effects.aliases.push_back(std::move(alias));
  };
  for (const auto [result, tensor, condition] : all) {
    if (tensor->access.is_argument) {
      add({.result = result, .source = tensor->cell()}, tensor, condition);
      continue;
    }
    // A new tensor is mostly converted because it needs to be.
    for (const Yielded& earlier : all) {
      const Access other = earlier.tensor->access;
      if (earlier.result < result && !other.is_argument &&
          earlier.tensor->cell() == tensor->cell() &&
          std::min(other.certainty, tensor->access.certainty) == Certainty::Certain)
        add({result, earlier.result, true, other.is_view && tensor->access.is_view}, tensor,
            engine.both(condition, earlier.condition));
    }
  }
}

}  // namespace schemacheck::analysis

#include "project/effects/variables.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

namespace schemacheck::project::effects {
namespace {

void group_by_variable(std::span<Journal::Change> changes) {
  // Sorting allocates, and variables mostly change in the order of their slots.
  if (!std::ranges::is_sorted(changes, std::less(), &Journal::Change::variable))
    std::ranges::stable_sort(changes, std::less(), &Journal::Change::variable);
}

}  // namespace

void Journal::set(Value& variable, Value value, bool is_declaration) {
  if (variable != value)
    earlier_.push_back({&variable, std::exchange(variable, value), is_declaration});
}

void Journal::rewind(std::size_t mark, Changes& changes) {
  const std::span undone = std::span(earlier_).subspan(mark);
  group_by_variable(undone);
  const Value* previous = nullptr;
  for (auto& [variable, oldest, is_declaration] : undone) {
    if (std::exchange(previous, variable) == variable) continue;
    changes.push_back({variable, std::exchange(*variable, oldest), is_declaration});
  }
  earlier_.resize(mark);
}

bool Journal::merge(Changes& changes, std::size_t arms) {
  bool is_news = false;
  group_by_variable({changes.data(), changes.size()});
  for (std::size_t first = 0, end = 0; first < changes.size(); first = end) {
    Value& variable = *changes[first].variable;
    while (end < changes.size() && changes[end].variable == &variable) ++end;
    Value joined = end - first < arms ? variable : changes[first].value;
    for (std::size_t arm = first; arm < end; ++arm) joined.join(changes[arm].value);
    is_news |= !changes[first].is_declaration && joined != variable;
    set(variable, joined, changes[first].is_declaration);
  }
  return is_news;
}

void Journal::forget(std::size_t mark, const Frame& frame) {
  const auto is_in_frame = [&](const Change& change) {
    const Value* first = frame.variables.data();
    return !std::less<const Value*>()(change.variable, first) &&
           std::less<const Value*>()(change.variable, first + frame.variables.size());
  };
  const auto since = earlier_.begin() + static_cast<std::ptrdiff_t>(mark);
  earlier_.erase(std::remove_if(since, earlier_.end(), is_in_frame), earlier_.end());
}

}  // namespace schemacheck::project::effects

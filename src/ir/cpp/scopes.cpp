#include "ir/cpp/scopes.hpp"

#include <algorithm>

namespace schemacheck::ir::cpp {

const Declared& Scopes::enter(Declared declared, const Token* spelt, bool is_static_alias) {
  if (!is_static_alias) declared.slot = spelt != nullptr ? slot_for(*spelt) : build_.add_slot();
  declared.hidden = std::exchange(innermost_.add(declared.name), declared_.size() + 1);
  if (declared.hidden != 0) declared.depth = declared_[declared.hidden - 1].depth + 1;
  return declared_.emplace_back(declared);
}

/// A block that a macro repeats is lowered once, so the variables around each repeat must be the
/// same ones.
Slot Scopes::slot_for(const Token& name) {
  if (!name.is_in_macro) {
    const auto [entry, is_new] = spelt_slots_.try_emplace(name.text.data());
    return is_new ? entry->second = build_.add_slot() : entry->second;
  }
  // Each arm of a macro may declare the name, and another use of the macro may be nested in it.
  const Declared* outer = find(name.text);
  const std::size_t depth = outer != nullptr ? outer->depth + 1 : 0;
  std::vector<Slot>& by_depth = macro_slots_.add(name.text);
  while (by_depth.size() <= depth) by_depth.push_back(build_.add_slot());
  return by_depth[depth];
}

void Scopes::leave_to(std::size_t count) {
  for (; declared_.size() > count; declared_.pop_back())
    innermost_.add(declared_.back().name) = declared_.back().hidden;
}

const Declared* Scopes::find(std::string_view name, const Declared* end) const {
  const std::size_t* innermost = innermost_.find(name);
  std::size_t place = innermost != nullptr ? *innermost : 0;
  while (place != 0 && end != nullptr && &declared_[place - 1] >= end)
    place = declared_[place - 1].hidden;
  return place != 0 ? &declared_[place - 1] : nullptr;
}

const Declared* Scopes::in_own_scope(std::string_view name) const {
  const Declared* known = find(name);
  return known != nullptr && known->slot && known >= declared_.data() + scope_start_ ? known
                                                                                     : nullptr;
}

Slot Scopes::slot_of(const Declared& variable) {
  Slot slot = *variable.slot;
  const tree::Declarator declarator = variable.declarator;
  if (variable.is_type || declarator.is_shared || (declarator.is_const && !declarator.is_pointer))
    return slot;
  for (Captures& lambda : lambdas_) {
    const bool is_outer = &variable < declared_.data() + lambda.first_own;
    if (!is_outer ||
        lambda.copies_by_default == (std::ranges::count(lambda.exceptions, variable.name) > 0))
      continue;
    const auto known = std::ranges::find(lambda.copies, slot, &std::pair<Slot, Slot>::first);
    slot = known != lambda.copies.end()
               ? known->second
               : lambda.copies.emplace_back(slot, build_.add_slot()).second;
  }
  return slot;
}

void Scopes::begin_lambda(Captures captures) {
  captures.first_own = declared_.size();
  lambdas_.push_back(std::move(captures));
}

std::vector<std::pair<Slot, Slot>> Scopes::end_lambda() {
  std::vector<std::pair<Slot, Slot>> copies = std::move(lambdas_.back().copies);
  lambdas_.pop_back();
  return copies;
}

}  // namespace schemacheck::ir::cpp

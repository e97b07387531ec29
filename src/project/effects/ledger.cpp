#include "project/effects/ledger.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "support/quote.hpp"

namespace schemacheck::project::effects {
namespace {

/// A longer trail keeps its first step and its last ones.
constexpr std::ptrdiff_t max_steps_shown = 4;

std::string describe(const Event& event, std::string_view argument) {
  const std::string subject = support::quote(argument);
  const std::string function = event.name.empty() ? "this call" : support::quote(event.name);
  switch (event.kind) {
    case Event::Kind::Passed: return fmt::format("{} goes into {}", subject, function);
    case Event::Kind::Addressed: return fmt::format("the address of {} is taken here", subject);
    case Event::Kind::Stored: return fmt::format("{} is written here", subject);
    case Event::Kind::WrittenBy: return fmt::format("{} writes {}", function, subject);
    case Event::Kind::Output:
      return fmt::format("{} is the output of a CUTLASS kernel here", subject);
    case Event::Kind::Lost:
      return fmt::format("{} goes here as a mutable pointer, unlike the inputs", subject);
    case Event::Kind::Returned: return fmt::format("{} is returned here", subject);
  }
  return {};
}

}  // namespace

bool holds_tensors(Type type) {
  while (type.kind() == TypeKind::List || type.kind() == TypeKind::Optional) {
    type = type.elements().front();
  }
  return type.kind() == TypeKind::Tensor;
}

Ledger::Ledger(const Schema& schema) {
  for (const Argument argument : schema.arguments()) {
    entries_.push_back({.name = argument.name(), .is_marked = argument.is_write()});
  }
  for (const Argument result : schema.returns()) {
    promises_fresh_tensor_ |= holds_tensors(result.type()) && !result.alias();
  }
}

std::uint32_t Ledger::extend(std::uint32_t trail, const Event& event) {
  links_.push_back({event, trail});
  return static_cast<std::uint32_t>(links_.size() - 1);
}

Value Ledger::noted(const Value& value, const Event& event) {
  if (!value.has(&Atom::is_memory)) return value;
  return value.edited([&](Atom& atom) {
    if (atom.is_memory()) atom.trail = extend(atom.trail, event);
  });
}

void Ledger::raise(const Atom& atom, Written written, const Event& event) {
  Entry& entry = entries_[atom.argument];
  if (written <= entry.written) return;
  entry.written = written;
  entry.trail = extend(atom.trail, event);
}

void Ledger::write(const Atom& atom, const Event& event) {
  // Whoever converts a tensor before changing it in place may well mean to work on a copy.
  const Written if_unsure = atom.form != Form::Tensor && atom.trust == Trust::Converted
                                ? Written::Probably
                                : Written::Unknown;
  raise(atom, atom.is_certain() ? Written::Yes : if_unsure, event);
}

void Ledger::lose(const Value& value) {
  for (const Atom& atom : value.atoms()) {
    if (atom.is_memory()) raise(atom, Written::Unknown, {});
  }
}

void Ledger::hand_over(const Value& value, const Event& event) {
  for (const Atom& atom : value.atoms()) {
    if (!atom.is_memory()) continue;
    has_lost_any_ = true;
    const bool is_telling =
        atom.is_singled_out && atom.form == Form::Pointer && atom.is_certain() && !atom.is_const;
    raise(atom, is_telling ? Written::Probably : Written::Unknown, event);
  }
}

void Ledger::suspect(const Value& value, const Event& event) {
  for (const Atom& atom : value.atoms()) {
    if (atom.is_memory() && atom.is_certain() && entries_[atom.argument].written != Written::No)
      raise(atom, Written::Probably, event);
  }
}

void Ledger::lose_all() {
  has_lost_any_ = true;
  for (Entry& entry : entries_) entry.written = std::max(entry.written, Written::Unknown);
}

void Ledger::use(const Value& value) {
  for (const Atom& atom : value.atoms()) {
    if (atom.is_memory()) entries_[atom.argument].is_used = true;
  }
}

Value Ledger::pruned(const Value& value) {
  const Value rest = value.filter([&](const Atom& atom) {
    if (!atom.is_memory() || matters(atom)) return true;
    raise(atom, Written::Unknown, {});
    return false;
  });
  return rest.with(value.known);
}

bool Ledger::matters(const Atom& atom) const {
  if (!atom.is_memory()) return atom.form == Form::Lambda;
  if (atom.form == Form::Tensor && promises_fresh_tensor_) return true;
  const Entry& entry = entries_[atom.argument];
  // A cast may still store through it, which is only worth ruling out for a marked argument.
  if (atom.is_const && !entry.is_marked) return false;
  return entry.written < (entry.is_marked ? Written::Unknown : Written::Yes);
}

Effects::OfArgument Ledger::verdict(std::size_t argument) const {
  const Entry& entry = entries_[argument];
  return {.name = entry.name,
          .written = entry.written,
          .is_used = entry.is_used,
          .trail = trail(argument, entry.written >= Written::Probably ? entry.trail : 0)};
}

Trail Ledger::trail(std::size_t argument, std::uint32_t last) const {
  std::vector<const Event*> events;
  for (; last != 0; last = links_[last].earlier) {
    const Event& event = links_[last].event;
    if (events.empty() || events.back()->where != event.where) events.push_back(&event);
  }
  std::ranges::reverse(events);
  if (std::ssize(events) > max_steps_shown) {
    events.erase(events.begin() + 1, events.end() - (max_steps_shown - 1));
  }
  Trail shown;
  for (const Event* event : events) {
    shown.steps.push_back({event->where, describe(*event, entries_[argument].name)});
  }
  return shown;
}

}  // namespace schemacheck::project::effects

#include "analysis/memory.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/aliases.hpp"
#include "analysis/calls.hpp"
#include "analysis/effects.hpp"
#include "support/quote.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t steps_for_memory = 120'000;
constexpr std::size_t steps_if_generated = 12'000;
constexpr std::size_t max_arguments = 255;
/// A longer trail keeps its first step and its last ones.
constexpr std::ptrdiff_t max_steps_shown = 4;

std::string describe(const Event& event, std::string_view argument, Written written) {
  const std::string subject = support::quote(argument);
  const std::string function = event.name.empty() ? "this call" : support::quote(event.name);
  switch (event.kind) {
    case Event::Kind::Passed: return fmt::format("{} goes into {}", subject, function);
    case Event::Kind::Addressed: return fmt::format("the address of {} is taken here", subject);
    case Event::Kind::Returned: return fmt::format("{} is returned here", subject);
    case Event::Kind::Stored:
    case Event::Kind::WrittenBy:
      if (written == Written::Unknown)
        return fmt::format("this writes memory that may be that of {}", subject);
      return event.kind == Event::Kind::Stored ? fmt::format("{} is written here", subject)
                                               : fmt::format("{} writes {}", function, subject);
    case Event::Kind::UnknownFunction:
      if (written == Written::Probably)
        return fmt::format("{} goes here as a mutable pointer, unlike the inputs", subject);
      if (event.name.empty())
        return fmt::format("{} goes here into a function that is not known", subject);
      return fmt::format("{} goes into {}, which has neither a body nor a model", subject,
                         function);
    case Event::Kind::UnknownArgument:
      return fmt::format("what {} does with {} is not known", function, subject);
    case Event::Kind::Const:
      return fmt::format("{} takes {} as `const`, and is not followed", function, subject);
    case Event::Kind::OtherOperator:
      return fmt::format("{} goes into the operator {}", subject, function);
    case Event::Kind::UnknownCode: return fmt::format("{} reaches {}", subject, event.name);
    case Event::Kind::Kept:
      return fmt::format("{} is kept here in memory that is not followed", subject);
    case Event::Kind::Limit:
      return fmt::format("following {} stopped here, at the limit on {}", subject, event.name);
  }
  return {};
}

class Verdicts final : public Domain {
 public:
  Verdicts(const Implementation& op, Depth depth) : op_(op), depth_(depth) {
    const Schema& schema = op.schema;
    for (const Argument argument : schema.arguments())
      entries_.push_back(
          {.is_marked = argument.is_write(),
           .is_tensor = holds_tensors(argument.type()),
           .is_single = argument.type().kind() == TypeKind::Tensor ||
                        (argument.type().kind() == TypeKind::Optional &&
                         argument.type().elements().front().kind() == TypeKind::Tensor)});
    for (const Argument result : schema.returns())
      follows_results_ |= holds_tensors(result.type()) && !result.alias();
    update_open();
  }

  [[nodiscard]] bool matters(const Reach& reach) const override {
    return ((reach.sure & open_) | (reach.memory() & untouched_)) != 0 ||
           (follows_results_ && reach.tensors != 0);
  }
  [[nodiscard]] bool follows_operators() const override { return true; }
  [[nodiscard]] bool is_about(const Implementation& op) const override {
    return op.schema.text() == op_.schema.text() &&
           std::ranges::equal(op.kernels, op_.kernels, {}, &Kernel::function, &Kernel::function);
  }
  /// A cast may still store through it, which is only worth ruling out for a marked argument.
  [[nodiscard]] bool trusts_const(Value pointer) const override {
    return depth_ == Depth::Quick && !entries_[pointer->cell()].is_marked;
  }
  [[nodiscard]] bool wants(const Effect& effect) const override {
    if (effect.subject == nullptr || effect.kind >= Effect::Kind::Untraceable) return false;
    const Entry& entry = entries_[effect.subject->cell()];
    const Written verdict = verdict_of(effect);
    if (changes_metadata(effect))
      return entry.is_marked && effect.subject->access.certainty == Certainty::Certain &&
             (!entry.change || entry.change->kind < effect.kind);
    if (entry.is_marked && !entry.is_reached && reaches(effect)) return true;
    if (entry.is_cast() && verdict == Written::Yes &&
        effect.subject->access.certainty != Certainty::Cast)
      return true;
    if (depth_ == Depth::EveryStore && verdict >= Written::Probably)
      return std::ranges::count(entry.stores, effect.event.where) == 0;
    return verdict > entry.written || (verdict == Written::Unknown && entry.is_const() &&
                                       effect.event.kind != Event::Kind::Const);
  }

  void record(const Effect& effect, std::span<const CallStep* const> calls) override {
    if (!wants(effect)) return;
    const Value subject = effect.subject;
    Entry& entry = entries_[subject->cell()];
    if (changes_metadata(effect)) return void(entry.change = effect);
    entry.is_reached |= reaches(effect);
    if (verdict_of(effect) >= Written::Probably) entry.stores.push_back(effect.event.where);
    const bool is_surer = entry.is_cast() && verdict_of(effect) == Written::Yes &&
                          subject->access.certainty != Certainty::Cast;
    if (entry.written >= std::max(verdict_of(effect), Written::Probably) && !is_surer)
      return update_open();
    std::vector<Event> events;
    const Event* origin = subject->is(Form::Tensor) ? nullptr : subject->origin;
    for (const CallStep* call : calls.subspan(std::min<std::size_t>(calls.size(), 2))) {
      if (origin != nullptr && (call->reach.pointers & subject->reach.memory()) != 0)
        events.push_back(*std::exchange(origin, nullptr));
      if ((call->reach.memory() & subject->reach.memory()) != 0) events.push_back(call->event);
    }
    if (origin != nullptr) events.push_back(*origin);
    events.push_back(effect.event);
    entry.written = verdict_of(effect);
    entry.events = std::move(events);
    entry.kind = effect.kind;
    entry.subject = subject;
    update_open();
  }

  /// Whatever of that memory is not known to be written is now unknown.
  void lose(std::uint64_t memory, const Event& why) {
    for (std::size_t argument = 0; argument < entries_.size(); ++argument) {
      Entry& entry = entries_[argument];
      entry.is_reached |= (memory & Reach::bit(argument)) != 0;
      if ((memory & Reach::bit(argument)) == 0 ||
          (entry.written != Written::No && !entry.is_const()) || !entry.is_tensor)
        continue;
      entry.written = Written::Unknown;
      entry.events = {why};
    }
  }

  void report(Engine& engine, std::size_t argument, Effects& effects) {
    Entry& entry = entries_[argument];
    if (entry.is_cast() && is_conversion_tested(engine, entry.subject))
      entry.written = Written::Unknown;
    Effects::OfArgument& effect = effects.arguments[argument];
    using enum Effects::Loss::Kind;
    if (entry.change)
      effects.losses.push_back({entry.change->kind == Effect::Kind::Rebind ? Rebound : Resized,
                                argument, entry.change->event.where});
    effect.is_converted =
        entry.written == Written::Yes && entry.subject->access.certainty != Certainty::Certain;
    if (effect.is_converted && entry.is_marked && !entry.is_reached && entry.is_single &&
        !is_conversion_tested(engine, entry.subject))
      effects.losses.push_back({Copied, argument, entry.events.front().where});
    effect.written = entry.written;
    effect.trail = trail_of(entry.events, effect.name, effect.written);
    effect.stores = entry.stores;
    effect.stopped_at_const = entry.is_const();
    if (entry.written != Written::Yes && !entry.events.empty() &&
        entry.events.back().kind == Event::Kind::UnknownFunction)
      effect.unmodelled = entry.events.back().name;
    if (entry.written != Written::Probably) return;
    effect.doubt =
        entry.kind == Effect::Kind::Write
            ? "the store goes to a conversion of the tensor, which is often a copy"
        : entry.kind == Effect::Kind::Mark
            ? "the other operator marks it, but its kernels could not be followed to a store"
            : "it goes as a mutable pointer into code that could not be followed";
  }

 private:
  static Trail trail_of(std::vector<Event> events, std::string_view name, Written written) {
    // Of two events at one place, the later says more.
    std::ranges::reverse(events);
    events.erase(std::unique(events.begin(), events.end(),
                             [](const Event& a, const Event& b) { return a.where == b.where; }),
                 events.end());
    std::ranges::reverse(events);
    if (std::ssize(events) > max_steps_shown)
      events.erase(events.begin() + 1, events.end() - (max_steps_shown - 1));
    Trail trail;
    for (const Event& event : events)
      trail.steps.push_back({event.where, describe(event, name, written)});
    return trail;
  }

  struct Entry {
    Written written = Written::No;
    std::vector<Event> events{};
    std::vector<support::Location> stores{};
    bool is_marked = false;
    bool is_tensor = false;
    bool is_single = false;   // tests of the elements of a list are not kept
    bool is_reached = false;  // the tensor itself may be written, and not only a conversion of it
    Effect::Kind kind = Effect::Kind::Escape;
    Value subject = nullptr;
    std::optional<Effect> change{};  // of its sizes or its memory

    /// Code that comes later may still show that the cast makes a copy.
    [[nodiscard]] bool is_cast() const {
      return written == Written::Yes && subject->access.certainty == Certainty::Cast;
    }
    [[nodiscard]] bool is_const() const {
      return written == Written::Unknown && events.back().kind == Event::Kind::Const;
    }
  };

  static bool changes_metadata(const Effect& effect) {
    return effect.kind == Effect::Kind::Resize || effect.kind == Effect::Kind::Rebind;
  }
  static bool reaches(const Effect& effect) {
    const Certainty certainty = effect.subject->access.certainty;
    return certainty != Certainty::Cast && certainty != Certainty::Packed &&
           effect.kind != Effect::Kind::Mark;
  }

  [[nodiscard]] Written verdict_of(const Effect& effect) const {
    const Access access = effect.subject->access;
    const bool is_certain = access.certainty >= Certainty::Cast;
    switch (effect.kind) {
      case Effect::Kind::Write:
        if (is_certain) return Written::Yes;
        // Whoever converts a view before changing it in place may well mean to work on a copy.
        return access.certainty == Certainty::Gathered && access.form != Form::Tensor
                   ? Written::Probably
                   : Written::Unknown;
      case Effect::Kind::HandOver:
        return is_certain && access.form == Form::Pointer && access.is_singled_out &&
                       !access.is_const && effect.event.kind == Event::Kind::UnknownFunction
                   ? Written::Probably
                   : Written::Unknown;
      case Effect::Kind::Mark:
        return is_certain && entries_[effect.subject->cell()].written != Written::No
                   ? Written::Probably
                   : Written::No;
      default: return Written::Unknown;
    }
  }

  /// A marked argument is settled once it may be written, and another once it is.
  void update_open() {
    open_ = untouched_ = 0;
    for (std::size_t argument = 0; argument < entries_.size(); ++argument) {
      const Entry& entry = entries_[argument];
      if (depth_ == Depth::EveryStore || entry.is_cast() ||
          (entry.is_marked && !entry.is_reached) ||
          entry.written <
              (entry.is_marked && depth_ == Depth::Quick ? Written::Unknown : Written::Yes))
        open_ |= Reach::bit(argument);
      if (entry.written == Written::No || entry.is_const() ||
          (entry.is_marked && !entry.is_reached))
        untouched_ |= Reach::bit(argument) & open_;
    }
  }

  const Implementation& op_;
  Depth depth_;
  std::vector<Entry> entries_;
  std::uint64_t open_ = 0;
  std::uint64_t untouched_ = 0;  // those of them for which even doubtful memory can tell more
  bool follows_results_ = false;
};

/// The arguments are a kernel's last parameters.
void note_parameters(const Environment& environment, const Kernel& kernel, bool is_inferred,
                     Effects& effects) {
  const ir::Body* body = ir::body_of(environment.clock, *kernel.function);
  for (std::size_t argument = 0; argument < effects.arguments.size(); ++argument) {
    Effects::OfArgument& effect = effects.arguments[argument];
    const semantic::Parameter* taker = kernel.parameter_for(argument);
    if (is_inferred && taker != nullptr && !taker->name.empty()) effect.name = taker->name;
    effect.is_used |=
        taker == nullptr || body == nullptr ||
        body->is_mentioned
            [body->routines[0].parameters[taker - kernel.function->parameters.data()].slot];
  }
}

}  // namespace

Effects effects_of(const Environment& environment, const Implementation& op, bool is_inferred,
                   Depth depth) {
  Effects effects;
  for (const Argument argument : op.schema.arguments())
    effects.arguments.push_back({std::string(argument.name())});
  if (op.kernels.empty() || effects.arguments.size() > max_arguments) return effects;
  for (const Kernel& kernel : op.kernels)
    note_parameters(environment, kernel, is_inferred, effects);

  Verdicts verdicts(op, depth);
  const std::size_t steps = op.is_generated ? steps_if_generated : steps_for_memory;
  Engine engine(environment, verdicts, steps);
  const std::vector<Value> arguments = arguments_of(engine, op.schema);
  for (const Kernel& kernel : op.kernels) {
    // Each kernel has a share of the steps that are left.
    engine.limit = engine.steps + (steps - std::min(engine.steps, steps)) *
                                      (&kernel == &op.kernels.back() ? 4 : 3) / 4;
    run_kernel(engine, op.schema, kernel, arguments, [&](const Exit& exit) {
      find_aliases(engine, exit, op.schema.returns().size(), effects);
    });
  }
  const support::Location where = op.kernels[0].function->where;
  const Reach& dropped = engine.values.dropped;
  const bool has_lost_all = dropped.cells || dropped.closures;
  verdicts.lose(has_lost_all ? ~std::uint64_t{0} : dropped.memory(),
                {Event::Kind::Limit, where, "the size of a value"});
  if (!op.is_whole)
    verdicts.lose(~std::uint64_t{0},
                  {Event::Kind::UnknownCode, where, "another kernel, which cannot be followed"});
  for (std::size_t argument = 0; argument < effects.arguments.size(); ++argument)
    verdicts.report(engine, argument, effects);
  return effects;
}

}  // namespace schemacheck::analysis

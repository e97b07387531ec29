#include "analysis/conduct.hpp"

#include "analysis/calls.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t steps_for_conduct = 20'000;

/// Follows every call, whatever it receives.
class Survey final : public Domain {
 public:
  [[nodiscard]] bool matters(const Reach&) const override { return true; }
  [[nodiscard]] bool wants(const Effect& effect) const override {
    if (effect.kind == Effect::Kind::ReadsData) return !conduct.takes_address;
    return effect.kind == Effect::Kind::Print
               ? !conduct.acts_outside
               : effect.kind == Effect::Kind::Untraceable && conduct.is_traceable;
  }
  void record(const Effect& effect, std::span<const CallStep* const>) override {
    conduct.is_traceable = false;
    conduct.acts_outside |= effect.kind == Effect::Kind::Print;
    if (effect.kind == Effect::Kind::ReadsData && !asks_for_meta(effect.guard))
      conduct.takes_address = effect.event.where;
  }

  Conduct conduct;
  const Values* values = nullptr;

 private:
  [[nodiscard]] bool asks_for_meta(Value test) const {
    if (test->is(Kind::Applied) && values->text(static_cast<Name>(test->number)) == "is_meta")
      return true;
    if (test->is(Kind::Global) && test->node->name == "kMeta") return true;
    return std::ranges::any_of(test->entries,
                               [&](const Entry& entry) { return asks_for_meta(entry.value); });
  }
  [[nodiscard]] bool asks_for_meta(Condition path) const {
    for (auto next = values->conditions.decision(path); next.atom != 0;) {
      const Value test = values->test_of(next.atom);
      if (test != nullptr ? asks_for_meta(test)
                          : asks_for_meta(values->conditions.definition(next.atom)))
        return true;
      next =
          values->conditions.decision(next.then != Condition::Never ? next.then : next.otherwise);
    }
    return false;
  }
};

}  // namespace

Conduct conduct_of(const Environment& environment, const Implementation& op) {
  Survey survey;
  survey.conduct.is_traceable = op.is_whole && !op.kernels.empty();
  Engine engine(environment, survey, steps_for_conduct);
  survey.values = &engine.values;
  const std::vector<Value> arguments = arguments_of(engine, op.schema);
  for (const Kernel& kernel : op.kernels)
    run_kernel(engine, op.schema, kernel, arguments, [](const Exit&) {});
  return survey.conduct;
}

}  // namespace schemacheck::analysis

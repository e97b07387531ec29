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
    if (effect.kind == Effect::Kind::Print) return !conduct.acts_outside;
    return conduct.is_traceable &&
           (effect.kind == Effect::Kind::Untraceable || effect.kind == Effect::Kind::ReadsData);
  }
  void record(const Effect& effect, std::span<const CallStep* const>) override {
    conduct.is_traceable = false;
    conduct.acts_outside |= effect.kind == Effect::Kind::Print;
  }

  Conduct conduct;
};

}  // namespace

Conduct conduct_of(const Environment& environment, const Implementation& op) {
  Survey survey;
  survey.conduct.is_traceable = op.is_whole && !op.kernels.empty();
  Engine engine(environment, survey, steps_for_conduct);
  const std::vector<Value> arguments = arguments_of(engine, op.schema);
  for (const Kernel& kernel : op.kernels)
    run_kernel(engine, op.schema, kernel, arguments, [](const Exit&) {});
  return survey.conduct;
}

}  // namespace schemacheck::analysis

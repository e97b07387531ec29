#include "analysis/tracing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t steps_for_tracing = 20'000;

/// Searches a scalar down to the tensors that it measures.
template <typename Test>
bool any_part(Value value, const Test& test) {
  const auto passes = [&](const Entry& entry) { return any_part(entry.value, test); };
  return test(value) || (!value->is(Kind::Memory) && std::ranges::any_of(value->entries, passes));
}

bool is_from_data(Value value) {
  return value->is(Kind::Applied) && value->model->has(models::Primitive::Numbers);
}

bool mentions_device(const models::Formula& formula) {
  return formula.function == models::Function::Device ||
         std::ranges::any_of(formula.operands, mentions_device);
}

class Obstacles final : public Domain {
 public:
  [[nodiscard]] bool matters(const Reach& reach) const override {
    return reach.tensors != 0 || reach.cells;
  }
  /// A number from a tensor must stay one through arithmetic.
  [[nodiscard]] bool follows_values() const override { return true; }
  void note_backward(const semantic::Function& backward) override {
    if (std::ranges::count(backwards, &backward) == 0) backwards.push_back(&backward);
  }

  [[nodiscard]] bool wants(const Effect& effect) const override {
    if (effect.kind == Effect::Kind::MakesConstant) return !has_constants_;
    if (effect.kind < Effect::Kind::ReadsData) return false;
    // A size in Python is symbolic.
    if (effect.kind >= Effect::Kind::PinsSizes && engine->is_python()) return false;
    const Value subject = effect.subject;
    if (subject != nullptr && !subject->is(Form::Tensor) &&
        !(subject->is_scalar && any_part(engine->concretise(subject), is_from_data)))
      return false;
    return !judged_.contains(place_of(effect));
  }

  void record(const Effect& effect, std::span<const CallStep* const> calls) override {
    using enum Obstacle::Kind;
    if (effect.kind == Effect::Kind::MakesConstant) return void(has_constants_ = true);
    // A summary widens a guard, so only the first that a place has can be trusted.
    judged_.insert(place_of(effect));
    Obstacle one{
        .kind = effect.kind == Effect::Kind::ReadsData    ? Address
                : effect.kind == Effect::Kind::NeedsValue ? Content
                : effect.kind == Effect::Kind::Extracts   ? Item
                : effect.kind == Effect::Kind::PinsSizes  ? Size
                                                          : Count,
        .where = effect.event.where,
        .name = std::string(effect.event.name.substr(effect.event.name.find_last_of(".:") + 1)),
        .holder = &engine->body()};
    if (effect.subject != nullptr && effect.subject->reach.tensors != 0)
      one.argument = effect.subject->cell();
    // Tracing knows the values of `torch.tensor(3)`, and of what is computed from it.
    if ((one.kind == Content || one.kind == Item) && !one.argument && has_constants_) return;
    std::map<Condition, bool> known;
    if (engine->open_tries > 0 || !is_sure(effect.guard, known)) return;
    if (calls.size() > 2) one.call = calls[2]->event.where;  // after the dispatcher's two
    found.push_back(std::move(one));
  }

  Engine* engine = nullptr;
  bool has_open_flags = false;  // a template argument that is not known may select the Meta kernel
  std::vector<Obstacle> found;
  std::vector<const semantic::Function*> backwards;

 private:
  using Place = std::tuple<support::FileId, std::uint32_t, std::uint32_t, Effect::Kind>;

  static Place place_of(const Effect& effect) {
    const support::Location& where = effect.event.where;
    return {where.file, where.span.begin, where.span.end, effect.kind};
  }

  /// Whether the code may be asking if it is being traced. C++ asks for the device, and Python has
  /// many more ways, such as `is_compiling()` and `isinstance(x, FakeTensor)`.
  bool may_ask_for_tracing(std::uint32_t atom, std::map<Condition, bool>& known) const {
    const Values& values = engine->values;
    const Value test = values.test_of(atom);
    const Condition defined = values.conditions.definition(atom);
    if (test == nullptr) return !is_sure(defined, known) || !is_sure(!defined, known);
    return test->is(Kind::Global) || any_part(test, [&](Value part) {
             if (part->is(Kind::Applied))
               return part->model->metadata && mentions_device(*part->model->metadata);
             return (engine->is_python() || has_open_flags) &&
                    (part->is_opaque() || part->is(Kind::Deferred));
           });
  }

  /// Whether some input meets the condition, whatever those questions answer.
  bool is_sure(Condition condition, std::map<Condition, bool>& known) const {
    const Conditions::Decision top = engine->values.conditions.decision(condition);
    if (top.atom == 0) return condition == Condition::Always;
    if (const auto answer = known.find(condition); answer != known.end()) return answer->second;
    const bool then = is_sure(top.then, known);
    const bool otherwise = is_sure(top.otherwise, known);
    return known[condition] = then == otherwise ? then : !may_ask_for_tracing(top.atom, known);
  }

  std::set<Place> judged_;
  bool has_constants_ = false;
};

/// The context comes first, and all else that a backward receives or has saved is a tensor.
void run_backward(Engine& engine, const semantic::Function& backward) {
  Values& values = engine.values;
  const auto tensor = [&] { return new_tensor(engine, values.symbol()); };
  const auto make_call = [&] {
    Call call{.where = backward.where};
    const Entry saved{key_of(values.name("saved_tensors")), values.list_of(tensor())};
    if (!engine.is_python()) {
      call.arguments.assign({{values.unknown()}, {saved.value}});
      return call;
    }
    call.arguments.push_back(
        {allocate(engine, values.aggregate(Shape::Object, {&saved, 1}, true))});
    while (call.arguments.size() < backward.parameters.size()) call.arguments.push_back({tensor()});
    return call;
  };
  run_function(engine, backward, make_call, [](const Exit&) {});
}

void run_setup(Engine& engine, const semantic::Function& setup, const Schema& schema,
               std::span<const Value> arguments) {
  Values& values = engine.values;
  const auto make_call = [&] {
    EntryList inputs;
    for (const Argument argument : schema.arguments()) {
      if (!argument.is_kwarg_only())
        inputs.push_back({static_cast<Key>(inputs.size()), arguments[inputs.size()]});
    }
    return Call{.arguments = {{values.unknown()}, {values.aggregate(Shape::Tuple, inputs)}},
                .where = setup.where,
                .is_open = true};
  };
  run_function(engine, setup, make_call, [](const Exit&) {});
}

}  // namespace

std::vector<Obstacle> obstacles_of(const Environment& environment, const Implementation& functions,
                                   TracedAs role) {
  Obstacles domain;
  Engine engine(environment, domain, steps_for_tracing);
  domain.engine = &engine;
  const std::vector<Value> arguments = arguments_of(engine, functions.schema);
  for (const Kernel& kernel : functions.kernels) {
    domain.has_open_flags = std::count(kernel.flags.begin(), kernel.flags.end(), std::nullopt) > 0;
    if (role == TracedAs::Kernel)
      run_kernel(engine, functions.schema, kernel, arguments, [](const Exit&) {});
    if (role == TracedAs::SetupContext)
      run_setup(engine, *kernel.function, functions.schema, arguments);
    if (role == TracedAs::Backward) domain.note_backward(*kernel.function);
  }
  // One may apply another autograd function, which makes the list longer.
  for (std::size_t next = 0; next < domain.backwards.size(); ++next) {
    engine.limit = engine.steps + steps_for_tracing;
    run_backward(engine, *domain.backwards[next]);
  }
  return std::move(domain.found);
}

}  // namespace schemacheck::analysis

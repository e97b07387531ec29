#include "analysis/returns.hpp"

#include <algorithm>

#include "analysis/calls.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t steps_for_returns = 20'000;

/// Follows only the calls whose results are returned.
class NoEffects final : public Domain {
 public:
  [[nodiscard]] bool matters(const Reach&) const override { return false; }
  [[nodiscard]] bool wants(const Effect& effect) const override {
    return effect.kind == Effect::Kind::Untraceable &&
           effect.event.kind == Event::Kind::UnknownCode;
  }
  void record(const Effect&, std::span<const CallStep* const>) override { has_unread_code = true; }

  bool has_unread_code = false;  // which may hide a `return`
};

/// What is common to all its cases.
Returned describe(Engine& engine, Value value, bool has_elements) {
  using enum Returned::Kind;
  if (value->is(Kind::Choice)) {
    Returned all = describe(engine, (*value)[0], has_elements);
    for (const Entry& one : value->entries.subspan(1)) {
      const Returned other = describe(engine, one.value, has_elements);
      if (other.kind != all.kind) return {};
      if (other.elements != all.elements) all.elements.reset();
    }
    return all;
  }
  if (value->is(Kind::Address)) return describe(engine, contents(engine, value), has_elements);
  if (value->is(Kind::None)) return {None};
  if (value->type == Name::Tensor) return {Tensor};
  if (value->is_constant()) return {Scalar};
  if (!value->is_sequence()) return {};
  Returned sequence{value->is(Shape::Tuple) ? Tuple : List};
  if (value->is_open || !has_elements) return sequence;
  sequence.elements.emplace();
  for (const Entry& element : value->entries)
    sequence.elements->push_back(describe(engine, element.value, false).kind);
  return sequence;
}

}  // namespace

std::vector<Returned> returns_of(const Environment& environment, const semantic::Function& function,
                                 const std::vector<bool>& is_tensor) {
  NoEffects domain;
  Engine engine(environment, domain, steps_for_returns);
  std::vector<Returned> all;
  const auto call = [&] {
    Call made{.where = function.where, .is_open = true};
    for (const semantic::Parameter& parameter : function.parameters) {
      if (parameter.kind >= semantic::Parameter::Kind::Rest) continue;
      const std::size_t position = &parameter - function.parameters.data();
      const bool is_named = parameter.kind == semantic::Parameter::Kind::KeywordOnly;
      made.arguments.push_back({position < is_tensor.size() && is_tensor[position]
                                    ? new_tensor(engine, engine.values.symbol())
                                    : engine.values.unknown(),
                                is_named ? parameter.name : std::string_view()});
    }
    return made;
  };
  run_function(engine, function, call, [&](const Exit& exit) {
    // After other returns, the end is more often out of reach than forgotten.
    if (exit.node == nullptr && all.empty() && !domain.has_unread_code)
      all.push_back({Returned::Kind::None, function.where});
    if (exit.node == nullptr) return;
    const ir::Node& written = exit.node->operand();
    Returned returned = describe(engine, force(engine, exit.value), true);
    // A helper that gives `None` may be a stub that something replaces.
    if (returned.kind == Returned::Kind::None && written.op == ir::Op::Call) returned = {};
    returned.where = written.where.span.end != 0 ? written.where : exit.node->where;
    all.push_back(std::move(returned));
  });
  return all;
}

}  // namespace schemacheck::analysis

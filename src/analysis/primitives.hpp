#pragma once

#include "analysis/engine.hpp"

/// What the results and the actions of a model do.
namespace schemacheck::analysis {

/// A call of a model, with an argument for each parameter.
struct ModelCall {
  const models::Model& model;
  const Call& call;
  models::Overloads overloads;
  support::ShortList<Value, 8> arguments{};  // null where there is none; places stay places
  mutable Value called = nullptr;            // the result of what a `call` action has called
  Call rest{};                               // what the variadic parameter takes

  /// The operands of a step, with a variadic one spread. One that was left out is null.
  [[nodiscard]] Call operands(Engine& engine, const models::Step& step) const;
};

Value result_of(Engine& engine, const ModelCall& call, const models::Step& step);
void perform(Engine& engine, const ModelCall& call, const models::Step& step);
/// Null unless the step gives a container or a part of one.
Value container_result(Engine& engine, models::Primitive primitive, const Call& operands,
                       std::string_view type);
/// What is known of the dtype, the device, the sizes and the strides of the call's result.
Value metadata_of(Engine& engine, const ModelCall& call);
/// The result, where a formula says more than the model does. Otherwise null.
Value formula_result(Engine& engine, const ModelCall& call);
/// Changes a list as a formula says, if there is one.
bool modify_by_formula(Engine& engine, const ModelCall& call);

}  // namespace schemacheck::analysis

#include "project/effects/parameters.hpp"

#include <string>

namespace schemacheck::project::effects {
namespace {

bool is_indirect(const semantic::DeclaredType* type) {
  return type != nullptr && (type->is_pointer || type->is_reference);
}

}  // namespace

void apply_constness(std::span<const Receiver> receivers, Values& values) {
  std::size_t constants = 0;
  std::size_t others = 0;
  for (std::size_t index = 0; index < receivers.size(); ++index) {
    if (!values[index].has([](const Atom& atom) { return atom.is_memory() && atom.is_direct(); }))
      continue;
    ++(is_indirect(receivers[index].type) && receivers[index].type->is_const ? constants : others);
  }
  for (std::size_t index = 0; index < receivers.size(); ++index) {
    const semantic::DeclaredType* type = receivers[index].type;
    if (!is_indirect(type)) continue;
    const Value declared = values[index].select([&](Atom& atom) {
      if (!atom.is_memory() || !atom.is_direct()) return true;
      if (atom.form == Form::Pointer && !type->is_pointer) return true;
      atom.is_const |= type->is_const && atom.form != Form::Tensor;
      // The `const` may be inside, as in `optional<const Tensor>&`.
      atom.is_singled_out |=
          constants >= others && type->spelling.find("const") == std::string::npos;
      return true;
    });
    values[index] = declared.with(values[index].known);
  }
}

Value as_pointers(const Value& value) {
  const Value pointers = value.select([](Atom& atom) {
    if (atom.form == Form::Tensor) atom.form = Form::Pointer;
    return true;
  });
  return pointers.with(value.known == Known::Tensor ? Known::Container : value.known);
}

void apply_defaults(const registration::Body& body, std::span<const Receiver> receivers,
                    const Call& call, Values& values) {
  if (call.is_open) return;
  for (const registration::NodeId id : body.defaults) {
    const std::span<const registration::NodeId> sides = body.operands_of(body.nodes[id]);
    const registration::Slot slot = body.nodes[sides[0]].index;
    const bool is_positional = receivers[slot].kind < semantic::Parameter::Kind::KeywordOnly;
    if (call.find(is_positional ? std::optional<std::size_t>(slot) : std::nullopt,
                  receivers[slot].name) == nullptr) {
      values[slot].known = known_of_literal(body.nodes[sides[1]].name);
    }
  }
}

Receivers receivers_of_lambda(const Frame& frame, const registration::Node& lambda) {
  Receivers receivers;
  for (std::size_t index = 0; index + 1 < lambda.operand_count; ++index) {
    Receiver receiver{.is_shared = frame.is_python()};
    const registration::Node* node = &frame.operand(lambda, index);
    for (; node->step != registration::Step::Local; node = &frame.operand(*node, 0)) {
      if (node->step == registration::Step::Spread)
        receiver.kind = node->name == "**" ? semantic::Parameter::Kind::KeywordRest
                                           : semantic::Parameter::Kind::Rest;
      if (node->step == registration::Step::Refer)
        receiver.is_reference = receiver.is_shared = true;
    }
    receiver.slot = node->index;
    receiver.name = node->name;
    receivers.push_back(receiver);
  }
  return receivers;
}

}  // namespace schemacheck::project::effects

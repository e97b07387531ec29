#include <algorithm>
#include <string>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

/// Where the `Arguments` of a CUTLASS kernel hold the matrix D: in the epilogue's arguments since
/// version 3, and before that as the fourth `TensorRef`.
bool is_gemm_output(const Atom& atom, std::size_t argument_count) {
  constexpr std::size_t most_since_version_3 = 6;
  const auto is_at = [&](Key first, Key second) {
    using Path = decltype(atom.path);
    // A grouped kernel has an array of outputs.
    return atom.path == Path{first, second} || atom.path == Path{first, second, any_element};
  };
  if (atom.form == Form::Accessor) return is_at(position_key(4), 0);
  return atom.form == Form::Pointer && !atom.is_const &&
         ((argument_count <= most_since_version_3 && is_at(position_key(3), position_key(3))) ||
          is_at(position_key(4), position_key(0)));
}

}  // namespace

Value Interpreter::construct(const Atom& type, const registration::Target& target,
                             const Call& call) {
  Passed object;
  if (target.is_class)
    object.value.add({.form = Form::Instance, .node = type.node, .frame = type.frame});
  bool has_run = false;
  const Call with_object = call.with_first(object);
  for (const Function* constructor : target.functions) {
    if (!frame().is_python() && !takes(*constructor, with_object.arguments.size(), !call.is_open))
      continue;
    has_run = true;
    const Summary& summary = enter(*constructor, with_object);
    if (!summary.left.empty()) object.value.add_all(summary.left[0]);
  }
  if (has_run) return object.value;
  // An aggregate, or a copy: then the one argument has the fields that the class has.
  const auto is_member = [&](const Atom& atom) {
    return atom.is_in_field() &&
           (!target.is_class || std::ranges::any_of(target.members, [&](const std::string& name) {
             return key_of(name) == atom.path[0];
           }));
  };
  const bool is_copy = call.arguments.size() == 1 && call.arguments[0].keyword.empty() &&
                       call.arguments[0].value.has(is_member);
  // Parentheses do not fill members, so an object may hide the name of its class.
  const bool is_call = target.is_class && !call.has_braces && !frame().is_python() && !is_copy;
  if (is_call && (!target.functions.empty() || call.arguments.size() > target.members.size())) {
    call_unseen(call);
    return object.value;
  }
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    const Passed& passed = call.arguments[position];
    const Value value = passed.value.copied();
    const Key key = !passed.keyword.empty()            ? key_of(passed.keyword)
                    : position < target.members.size() ? key_of(target.members[position])
                                                       : position_key(position);
    object.value.add_all(is_copy ? value : wrap(value, key));
  }
  return object.value;
}

Value Interpreter::construct_gemm_arguments(const Atom& type, const registration::Target& target,
                                            const Call& call) {
  const Value arguments = construct(type, target, call);
  const auto is_output = [&](const Atom& atom) {
    return is_gemm_output(atom, call.arguments.size());
  };
  write_all(arguments.filter(is_output), call.event(Event::Kind::Output));
  return arguments;
}

}  // namespace schemacheck::project::effects

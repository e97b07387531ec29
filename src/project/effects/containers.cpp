#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {

/// Or a dictionary.
Value Interpreter::make_tuple(const Call& call) {
  Value tuple{.known = Known::Container};
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    const Passed& passed = call.arguments[position];
    const Key key = passed.keyword.empty() ? position_key(position) : key_of(passed.keyword);
    const bool is_copied_whole = call.name == "dict" && passed.keyword.empty();
    tuple.add_all(is_copied_whole ? passed.value : wrap(passed.value.copied(), key));
  }
  return tuple;
}

Value Interpreter::make_list(const Value& items) {
  return wrap(element(items, any_element, true).copied(), any_element);
}

Value Interpreter::zip(const Call& call, std::size_t first_position) {
  Value row;
  for (const Passed& passed : call.arguments) {
    row.add_all(wrap(element(passed.value, any_element, true), position_key(first_position++)));
  }
  return wrap(row, any_element);
}

Value Interpreter::add_to_container(const Call& call) {
  if (call.arguments[0].place == nullptr) return call_unseen(call);
  const Value added = call.without_first(1).everything().copied();
  deposit(*call.arguments[0].place,
          call.name == "extend" ? make_list(added) : wrap(added, any_element));
  return {};
}

Value Interpreter::item_of(const Call& call) {
  const Value& container = call.arguments[0].value;
  if (call.name == "get" && call.arguments.size() == 1) return container;  // a smart pointer
  const Value item = element(container, any_element, true);
  const bool is_keyed = container.has(&Atom::has_position) || container.has(&Atom::is_in_field);
  return is_keyed ? item.uncertain() : item;
}

}  // namespace schemacheck::project::effects

#include <charconv>
#include <limits>
#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {

Key Interpreter::key_of(std::string_view name) {
  const std::size_t next = first_field + keys_.entries().size();
  return next < std::numeric_limits<Key>::max() ? keys_.add(name, static_cast<Key>(next))
                                                : any_element;
}

Key Interpreter::subscript_key(const Node& index) {
  if (index.operand_count != 2 || frame().operand(index, 1).step != Step::Literal)
    return any_element;
  const std::string_view text = frame().operand(index, 1).name;
  std::size_t position = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), position).ec == std::errc();
  if (is_number) return position_key(position);
  return text.starts_with('-') ? any_element : key_of(text);
}

Value Interpreter::wrap(const Value& value, Key key) {
  const Value fitting = value.filter([&](const Atom& atom) {
    if (atom.path.back() != 0 && atom.is_memory()) ledger_.lose_all();
    return atom.path.back() == 0;
  });
  return fitting.with(Known::Container).edited([&](Atom& atom) {
    std::shift_right(atom.path.begin(), atom.path.end(), 1);
    atom.path[0] = key;
  });
}

Value Interpreter::global(const Node& node) {
  Value value = Value::of({.form = Form::Named, .node = &node, .frame = &frame()});
  const auto stored = stored_code_.find({node.where.file, node.name});
  if (stored != stored_code_.end()) value.add_all(stored->second);
  return value;
}

Value Interpreter::fresh(const Node& node) {
  bool is_number = node.operand_count > 0;
  for (const NodeId operand : operands_of(node)) {
    is_number &= evaluate(node_at(operand)).known == Known::Number;
  }
  return {.known = is_number ? Known::Number : Known::Nothing};
}

Value Interpreter::unknown(const Node& node) {
  const Value reached = evaluate_all(node);
  ledger_.lose(reached);
  run_handed(reached, {.where = node.where});
  running_->is_reachable = true;
  return {};
}

Value Interpreter::field(const Value& object, const Node& node) {
  if (object.is_empty()) return {};
  const bool is_python = frame().is_python();
  const Key key = !is_python && node.name == "first"    ? position_key(0)
                  : !is_python && node.name == "second" ? position_key(1)
                                                        : key_of(node.name);
  Value unnamed;  // what braces put into a class that is out of sight
  Value member = object.select([&](Atom& atom) {
    if (atom.is(Form::Accessor) && node.name == "iterator") atom.form = Form::Pointer;
    if (atom.is_direct())
      return atom.form == Form::Element ||
             (atom.form == Form::Pointer && (!is_python || node.name == "iterator"));
    if (atom.path[0] != key && atom.path[0] < first_field && key >= first_field) unnamed.add(atom);
    if (atom.path[0] != key) return false;
    atom.step_in();
    return true;
  });
  ledger_.lose(unnamed);
  if (!is_python || !object.has_direct(Form::Tensor)) return member;
  const torch::TensorUse use = torch::tensor_use(node.name);
  // A method that is not called here may be called anywhere.
  const bool is_bound_method = use == torch::TensorUse::InPlace;
  Value attribute = use_tensor(object, is_bound_method ? torch::TensorUse::Leaks : use,
                               {Event::Kind::Lost, node.where});
  if (attribute.known != Known::Number) attribute.known = Known::Nothing;
  attribute.add_all(member);
  return attribute;
}

Value Interpreter::index(const Node& node) {
  Value container = evaluate(node, 0);
  bool is_basic = true;  // a tensor or a list as a subscript makes a copy
  for (std::size_t operand = 1; operand < node.operand_count; ++operand) {
    const Known known = evaluate(node, operand).known;
    is_basic &= known == Known::Number || known == Known::None;
  }
  if (node.operand_count == 1) {
    return container.select([](Atom& atom) {
      if (atom.is(Form::Element)) return false;  // it holds the address of something else
      if (atom.is(Form::Pointer)) atom.form = Form::Element;
      if (atom.path[0] == any_element || atom.path[0] == position_key(0)) atom.step_in();
      return true;
    });
  }
  const bool is_slice = frame().operand(node, 1).step == Step::Slice;
  Value found = element(container, subscript_key(node), is_basic || !frame().is_python());
  // A position from the end is not known.
  if (frame().operand(node, 1).name.starts_with('-') && container.has(&Atom::has_position))
    return found.uncertain();
  if (!is_slice) return found;
  Value parts = wrap(container.at(any_element), any_element);
  if (container.has(&Atom::has_position)) parts = parts.uncertain();
  parts.add_all(element(container.filter([](const Atom& atom) { return atom.is_direct(); }),
                        any_element, is_basic));
  parts.known = container.known;
  return parts;
}

/// What a subscript, a loop or an unpacking takes out of a value.
Value Interpreter::element(const Value& container, Key key, bool is_view) {
  const bool is_python = frame().is_python();
  const bool is_mixed = key != any_element && container.mixes_at(any_element);
  Value found = container.select([&](Atom& atom) {
    if (atom.is(Form::Tensor)) {
      atom.is_view = true;
      if (!is_view) atom.doubt();
    }
    if (atom.is(Form::Pointer) && !is_python) atom.form = Form::Element;
    if (atom.is(Form::Accessor)) atom.form = Form::Row;
    // An array of C++ objects is not told from its first.
    if (atom.is_direct() || (!is_python && atom.path[0] >= first_field)) return true;
    const Key first = atom.path[0];
    if (first == any_element && is_mixed) atom.doubt();
    atom.step_in();
    return first == key || first == any_element || key == any_element;
  });
  if (container.known == Known::Number || container.known == Known::Tensor)
    found.known = container.known;
  return found;
}

Value Interpreter::offset(const Node& node) {
  Value left = evaluate(node, 0);
  const Value right = evaluate(node, 1);
  if (node.name == "-" && right.has_direct(Form::Pointer)) return {};
  const bool is_cast = node.operand_count == 1;
  if (!is_cast) left.join(right);
  Value sum = left.select([&](Atom& atom) {
    if (is_position(atom.path[0]) && !is_cast) atom.path[0] = any_element;
    return !atom.is_direct() || atom.form == Form::Pointer || (is_cast && !atom.is_memory());
  });
  if (left.known >= Known::None) sum.known = left.known;
  return sum;
}

Value Interpreter::address(const Node& node) {
  const Node& operand = frame().operand(node, 0);
  const Value value = evaluate(operand);
  if (operand.step == Step::Local) deposit(operand, {});
  Value result =
      wrap(value.filter([](const Atom& atom) { return atom.is(Form::Pointer); }), any_element);
  result.add_all(value.select([](Atom& atom) {
    if (atom.is(Form::Pointer)) return false;
    if (atom.is_place()) atom.form = Form::Pointer;
    return true;
  }));
  return result;
}

/// `[f(t) for t in (a, b)]`, which keeps the positions. Empty for any other group.
std::optional<Value> Interpreter::mapped(const Node& group) {
  const Node* round = &group;
  for (const Step step : {Step::Spread, Step::Loop, Step::Block}) {
    if (round->operand_count != 1 || frame().operand(*round, 0).step != step) return std::nullopt;
    round = &frame().operand(*round, 0);
  }
  if (round->operand_count != 2) return std::nullopt;
  const Node& each = frame().operand(*round, 0);
  const Step source = frame().operand(each, 1).step;
  if (source != Step::Group && source != Step::Local) return std::nullopt;
  const Value items = evaluate(each, 1);
  if (items.is_empty() || !std::ranges::all_of(items.atoms(), &Atom::has_position))
    return std::nullopt;
  Value results{.known = Known::Container};
  for (std::size_t position = 0; position < items.positions(); ++position) {
    assign(frame().operand(each, 0), items.at(position_key(position)), true);
    results.add_all(wrap(evaluate(*round, 1).copied(), position_key(position)));
  }
  return results;
}

Value Interpreter::group(const Node& node) {
  if (std::optional<Value> results = mapped(node)) return *results;
  Value all{.known = Known::Container};
  bool has_spread = false;
  std::size_t position = 0;
  for (const NodeId id : operands_of(node)) {
    const Node& part = node_at(id);
    Value value = evaluate(part).copied();
    if (part.step == Step::Spread && part.name == "**") {
      all.add_all(value);
    } else if (part.step == Step::Spread) {
      has_spread = true;
      const bool is_comprehension = frame().operand(part, 0).step == Step::Loop;
      all.add_all(wrap(is_comprehension ? value : element(value, any_element, true), any_element));
    } else if (part.step == Step::Named) {
      all.add_all(wrap(value, part.name.empty() ? any_element : key_of(part.name)));
    } else {
      all.add_all(wrap(value, has_spread ? any_element : position_key(position++)));
    }
  }
  return all;
}

}  // namespace schemacheck::project::effects

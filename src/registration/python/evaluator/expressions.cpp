#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "syntax/python/literals.hpp"

namespace schemacheck::registration::python::evaluator {

using Operands = const std::vector<Value>&;

Value Expressions::evaluate_in(Variables& scope, Syntax expression) {
  const Override frame(frame_, Frame{&scope});
  const Override silent(run_.is_muted, true);
  return evaluate(expression);
}

Value Expressions::evaluate(Syntax node) {
  const Location where = locate(node);
  const Budget::Descent descent(heap_.budget);
  if (!descent) return heap_.unknown(where);
  switch (node.kind()) {
    case Kind::Name: return run_.scopes.look_up(node);
    case Kind::Number: return evaluate_number(node);
    case Kind::True:
    case Kind::False: return heap_.make(node.is(Kind::True), where);
    case Kind::None: return heap_.make(None{}, where);
    case Kind::Ellipsis:
    case Kind::Bytes: return heap_.make(Exotic{}, where);
    case Kind::String: return evaluate_string(node);
    case Kind::Tuple: return evaluate_items(node, '(');
    case Kind::List: return evaluate_items(node, '[');
    case Kind::Set: return evaluate_items(node, '{');
    case Kind::Dict: return evaluate_dict(node);
    case Kind::Attribute: {
      const Value found = run_.objects.attribute(evaluate(node.value()), node.name().text(), where);
      run_.external_calls.note_look_up(found, where);
      return found;
    }
    case Kind::Subscript: return evaluate_subscript(node);
    case Kind::Call: return run_.calls.evaluate_call(node);
    case Kind::Unary:
      return heap_.strictly({evaluate(node.value())}, where, [=, this](Operands operands) {
        return apply_unary(heap_, node.op(), operands[0], where);
      });
    case Kind::Binary:
    case Kind::Compare: return evaluate_binary(node, evaluate(node.left()));
    case Kind::And:
    case Kind::Or: return evaluate_logical(node);
    case Kind::Conditional: return evaluate_conditional(node);
    case Kind::Comprehension: return evaluate_comprehension(node);
    case Kind::Lambda: return run_.objects.make_closure(node);
    case Kind::Walrus: {
      const Value value = evaluate(node.value());
      run_.statements.assign(node.target(), value);
      return value;
    }
    case Kind::Yield:
      // What a `contextmanager` yields is what `with` binds.
      if (node.value()) frame_.returned = heap_.merge(frame_.returned, evaluate(node.value()));
      break;
    case Kind::Await: return evaluate(node.value());
    default: break;
  }
  return heap_.unknown(where);
}

Value Expressions::evaluate_number(Syntax node) {
  const Location where = locate(node);
  if (const auto integer = integer_value(node)) return heap_.make(*integer, where);
  if (const auto real = float_value(node)) return heap_.make(*real, where);
  const bool is_complex = number_kind(node) == syntax::python::NumberKind::Imaginary;
  return is_complex ? heap_.make(Exotic{}, where) : heap_.unknown(where);
}

Value Expressions::evaluate_string(Syntax node) {
  const Location where = locate(node);
  if (!heap_.budget.spend(node.span().size() / bytes_per_step)) return heap_.unknown(where);
  if (auto text = string_value(node, where.file)) return heap_.make(Text{*std::move(text)}, where);
  std::vector<Value> parts;
  for (const Syntax part : node.children()) {
    auto text = part.is(Kind::Text) ? text_value(part, where.file) : std::nullopt;
    parts.push_back(text                   ? heap_.make(Text{*std::move(text)}, where)
                    : is_plain_field(part) ? evaluate(part.value())
                                           : heap_.unknown(locate(part)));
  }
  return heap_.strictly(std::move(parts), where, [=, this](std::vector<Value> operands) {
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (node[index].is(Kind::Field)) operands[index] = shared(heap_, operands[index]);
    }
    return concatenate(heap_, operands, where);
  });
}

Value Expressions::evaluate_items(Syntax node, char bracket) {
  Items items{bracket, {}, true, heap_.depth};
  for (const Syntax element : node.children()) {
    const Items more = element.is(Kind::Starred)
                           ? items_of(heap_, heap_.force(evaluate(element.value())))
                           : Items{bracket, {evaluate(element)}};
    items.values.insert(items.values.end(), more.values.begin(), more.values.end());
    items.is_exact = items.is_exact && more.is_exact && !heap_.budget.is_spent();
    if (heap_.budget.is_spent()) break;
  }
  return heap_.make(std::move(items), locate(node));
}

Value Expressions::evaluate_dict(Syntax node) {
  const Value dict = heap_.make(Dict{{}, true, heap_.depth}, locate(node));
  for (const Syntax entry : node.children()) {
    if (heap_.budget.is_spent()) return heap_.unknown(locate(node));
    const Value first = heap_.peek(evaluate(entry.key()));
    if (entry.is(Kind::Pair)) {
      as<Dict>(dict)->entries.emplace_back(first, evaluate(entry.value()));
    } else {
      update_dict(heap_, dict, heap_.force(first));
    }
  }
  return dict;
}

Value Expressions::evaluate_subscript(Syntax node) {
  const Location where = locate(node);
  const Value container = evaluate(node.value());
  const Syntax index = node.index();
  if (!index.is(Kind::Slice)) {
    return heap_.strictly({container, evaluate(index)}, where, [=, this](Operands operands) {
      return item_at(heap_, operands[0], operands[1], where);
    });
  }
  const auto limit = [&](Syntax bound) { return bound ? evaluate(bound) : nullptr; };
  const auto [start, stop, step] = index.parts<3>();
  const Value lower = step ? heap_.unknown(where) : limit(start);
  return heap_.strictly({container, lower, limit(stop)}, where, [=, this](Operands operands) {
    return slice_of(heap_, operands[0], operands[1], operands[2], where);
  });
}

/// Evaluates a binary operator, a comparison or an augmented assignment.
Value Expressions::evaluate_binary(Syntax node, Value left) {
  const Location where = locate(node);
  if (node.op() == Op::Chain) return heap_.unknown(where);
  return heap_.strictly(
      {left, evaluate(node.right())}, where, [=, this](std::vector<Value> operands) {
        if (node.is(Kind::Compare)) {
          return apply_comparison(heap_, node.op(), operands[0], operands[1], where);
        }
        for (const std::size_t side : {0, 1}) {
          const bool is_spelt_here = node[side].is(Kind::String) || node[side].is(Kind::Binary);
          if (!is_spelt_here) operands[side] = shared(heap_, operands[side]);
        }
        return apply_binary(heap_, node.op(), operands[0], operands[1], where);
      });
}

Value Expressions::evaluate_logical(Syntax node) {
  const bool deciding = node.is(Kind::Or);
  Value result = nullptr;
  for (const Syntax operand : node.children()) {
    const Value value = heap_.peek(evaluate(operand));
    const std::optional<bool> truth = truth_of(value);
    if (truth == deciding && result != nullptr && is<bool>(value)) return value;
    if (truth != !deciding || operand == node.back()) result = heap_.merge(result, value);
    if (truth == deciding) break;
  }
  return result != nullptr ? result : heap_.unknown(locate(node));
}

std::optional<bool> Expressions::test(Syntax condition) {
  return truth_of(heap_.peek(evaluate(condition)));
}

Value Expressions::evaluate_conditional(Syntax node) {
  if (const std::optional<bool> truth = test(node.condition()))
    return evaluate(*truth ? node.value() : node.otherwise());
  Value result = nullptr;
  fork(2, {&module(), node.condition()}, [&](std::size_t arm) {
    result = heap_.merge(result, evaluate(arm == 0 ? node.value() : node.otherwise()));
    return Flow::Next;
  });
  return result;
}

Value Expressions::evaluate_comprehension(Syntax node) {
  const Location where = locate(node);
  const Value result =
      node.op() == Op::Dict
          ? heap_.make(Dict{{}, true, heap_.depth}, where)
          : heap_.make(Items{node.op() == Op::Set ? '{' : '[', {}, true, heap_.depth}, where);
  const bool is_wanted = may_register(node);
  const Override scope(frame_.variables, heap_.make_variables({&module(), frame_.variables, node}));
  std::optional<Budget::Share> share;
  if (!is_wanted) share.emplace(heap_.budget, max_side_steps);
  generate(node, 1, result);
  return heap_.budget.is_spent() ? heap_.unknown(where) : result;
}

void Expressions::generate(Syntax comprehension, std::size_t position, Value result) {
  const Budget::Descent descent(heap_.budget);
  const Syntax generator = comprehension[position];
  if (!descent) return;
  if (!generator) {
    const Syntax element = comprehension.value();
    if (is<Items>(result)) {
      call_container_method(heap_, result, "append", {{{evaluate(element)}}}, result->where);
    } else {
      const Value key = heap_.peek(evaluate(element.key()));
      set_item(heap_, result, key, evaluate(element.value()));
    }
    return;
  }
  const Value iterable = evaluate(generator.iterable());
  const Items items =
      items_of(heap_, may_register(comprehension) ? heap_.force(iterable) : heap_.peek(iterable));
  for (const Value item : items.values) {
    if (heap_.budget.is_spent()) return;
    run_.statements.assign(generator.target(), item);
    bool is_sure = items.is_exact;
    bool is_left_out = false;
    for (const Syntax condition : generator.children(2)) {
      const std::optional<bool> truth = test(condition);
      is_sure = is_sure && truth.has_value();
      is_left_out = is_left_out || truth == false;
    }
    const auto go_on = [&](std::size_t) {
      generate(comprehension, position + 1, result);
      return Flow::Next;
    };
    if (!is_left_out) is_sure ? go_on(0) : fork(1, {}, go_on);
  }
}

}  // namespace schemacheck::registration::python::evaluator

#include <algorithm>

#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

constexpr Condition guard{.is_guard = true};

/// The names that the statements in `code` assign, other than in functions.
void collect_assigned(Syntax code, std::vector<std::string_view>& names) {
  if (code.is(Kind::Assign) || code.is(Kind::Augmented)) {
    if (code.target().is(Kind::Name)) names.push_back(code.target().text());
  } else if (!code.is(Kind::Def) && !code.is(Kind::Expression)) {
    for (const Syntax part : code.children()) collect_assigned(part, names);
  }
}

}  // namespace

Flow Statements::execute_block(Syntax block) {
  for (std::size_t index = 0; index < block.size(); ++index) {
    const Flow flow = execute(block[index]);
    if (flow == Flow::Next) continue;
    // A bare `return` may switch the rest off on purpose.
    const Syntax next = block[index + 1];
    if (block[index].is(Kind::Return) && block[index].value() && next.is(Kind::Def) &&
        !run_.is_silent()) {
      for (const Syntax decorator : next.decorators()) {
        if (may_register(decorator)) run_.external_calls.note_unreachable(locate(decorator));
      }
    }
    return flow;
  }
  return Flow::Next;
}

Flow Statements::execute(Syntax statement) {
  const Budget::Descent descent(heap_.budget);
  if (!descent) return Flow::Return;
  switch (statement.kind()) {
    case Kind::Expression:
      if (!statement.value().is(Kind::String)) run_.expressions.evaluate(statement.value());
      break;
    case Kind::Assign: {
      const Value value = run_.expressions.evaluate(statement.value());
      for (const Syntax target : statement.targets()) assign(target, value);
      break;
    }
    case Kind::Annotated:
      if (statement.value())
        assign(statement.target(), run_.expressions.evaluate(statement.value()));
      break;
    case Kind::Augmented:
      assign(statement.target(), run_.expressions.evaluate_binary(
                                     statement, run_.expressions.evaluate(statement.target())));
      break;
    case Kind::TypeAlias:
      assign(statement.target(), heap_.make(Exotic{}, locate(statement)));
      break;
    case Kind::Return: {
      const Value value = statement.value() ? run_.expressions.evaluate(statement.value())
                                            : heap_.make(None{}, locate(statement));
      frame_.returned = heap_.merge(frame_.returned, value);
      ++paths_.state.exits;
      return Flow::Return;
    }
    case Kind::Break:
    case Kind::Continue:
      ++paths_.state.exits;
      return statement.is(Kind::Break) ? Flow::Break : Flow::Continue;
    case Kind::Raise: return Flow::Raise;
    case Kind::Delete:
      for (const Syntax target : statement.children()) {
        const Value gone = run_.expressions.evaluate(target);
        if (is<LibraryObject>(gone))
          run_.calls.call_at(locate(target), run_.objects.attribute(gone, "_destroy", gone->where),
                             {});
        assign(target, heap_.unknown(locate(target)));
      }
      break;
    case Kind::Global:
    case Kind::Nonlocal: run_.scopes.declare(statement); break;
    case Kind::Import:
    case Kind::ImportFrom: run_.scopes.run_import(statement); break;
    case Kind::Def:
    case Kind::Class: run_.objects.define(statement); break;
    case Kind::If: return execute_if(statement.children(), 0);
    case Kind::While: return repeat_unknown(statement, nullptr);
    case Kind::For: return execute_for(statement);
    case Kind::With: return execute_with(statement);
    case Kind::Try: return execute_try(statement);
    case Kind::Match:
      return fork(statement.size(), {},
                  [&](std::size_t arm) { return execute_block(statement[arm + 1].body()); });
    default: break;
  }
  return Flow::Next;
}

void Statements::assign(Syntax target, Value value) {
  if (target.is(Kind::Name)) {
    run_.scopes.bind(target.text(), value);
  } else if (target.is(Kind::Attribute)) {
    run_.objects.set_attribute(run_.expressions.evaluate(target.value()), target.name().text(),
                               value);
  } else if (target.is(Kind::Subscript)) {
    const Value container = heap_.peek(run_.expressions.evaluate(target.value()));
    set_item(heap_, container, heap_.peek(run_.expressions.evaluate(target.index())), value);
  } else if (target.is(Kind::Tuple) || target.is(Kind::List)) {
    unpack(target, value);
  }
}

void Statements::unpack(Syntax targets, Value value) {
  const Budget::Descent descent(heap_.budget);
  auto position = std::int64_t{0};
  for (const Syntax target : targets.children()) {
    const Location where = locate(target);
    if (!descent || !heap_.budget.spend()) return;
    if (target.is(Kind::Starred)) {
      assign(target.value(), heap_.derived({&value, 1}, where));
      position += 1 - static_cast<std::int64_t>(targets.size());
      continue;
    }
    const Value index = heap_.make(position++, where);
    assign(target, heap_.strictly({value}, where, [=, this](const std::vector<Value>& operands) {
      return is<External>(operands[0]) ? heap_.unknown(where)
                                       : item_at(heap_, operands[0], index, where);
    }));
  }
}

/// A test at the top of the file, whose other arm is meant to run after an edit of a constant.
bool Statements::is_switch(Syntax condition) {
  const bool is_at_top = frame_.function == nullptr && !frame_.defers_calls && !frame_.is_in_loop;
  const bool is_literal = condition.size() == 0 && !condition.is(Kind::Name);
  if (!is_at_top || is_literal) return false;
  const Question question = paths_.question_of({&module(), condition});
  return !question.is_about_typing && !question.is_guard;
}

Flow Statements::execute_if(syntax::python::Nodes arms, std::size_t first) {
  const Budget::Descent descent(heap_.budget);
  for (; descent && first < arms.size(); ++first) {
    const Syntax condition = arms[first].condition();
    const Syntax block = arms[first].body();
    std::optional<bool> truth = condition ? run_.expressions.test(condition) : true;
    if (truth && is_switch(condition)) {
      const auto registers = [&](Syntax arm) { return may_register(arm.body()); };
      if (std::any_of(std::next(arms.begin(), static_cast<std::ptrdiff_t>(first)), arms.end(),
                      registers))
        truth.reset();
    }
    if (truth == true) return execute_block(block);
    if (truth) continue;
    return fork(2, {&module(), condition}, [&](std::size_t arm) {
      return arm == 0 ? execute_block(block) : execute_if(arms, first + 1);
    });
  }
  return Flow::Next;
}

Flow Statements::execute_with(Syntax statement) {
  using semantic::python::Expectation;
  Expectation expectation = Expectation::None;
  for (const Syntax item : statement.with_items()) {
    assign(item.target(), run_.expressions.evaluate(item.value()));
    expectation = std::max(expectation, semantic::python::guess_expectation(item.value()));
  }
  if (expectation == Expectation::None) return execute_block(statement.body());
  const Override expecting(run_.expects_error,
                           run_.expects_error || expectation == Expectation::Required);
  return fork(2, guard, [&](std::size_t arm) {
    return arm == 0 ? execute_block(statement.back()) : Flow::Next;
  });
}

Flow Statements::execute_try(Syntax statement) {
  const syntax::python::Nodes handlers = statement.handlers();
  const auto run = [&](std::size_t arm) {
    if (arm > 0) return execute_block(handlers[arm - 1].body());
    const Flow flow = execute_block(statement.body());
    return flow == Flow::Next ? execute_block(statement.otherwise()) : flow;
  };
  const Flow flow = handlers.empty() ? run(0) : fork(handlers.size() + 1, guard, run);
  const Flow last = execute_block(statement.finally());
  return last != Flow::Next ? last : flow;
}

Flow Statements::execute_for(Syntax loop) {
  const bool is_wanted = may_register(loop);
  const Value iterable = run_.expressions.evaluate(loop.iterable());
  const Items items = items_of(heap_, is_wanted ? heap_.force(iterable) : heap_.peek(iterable));
  const Override exits(paths_.state.exits, paths_.state.exits);
  const Override looping(frame_.is_in_loop, true);
  std::optional<Budget::Share> share;
  if (!is_wanted) share.emplace(heap_.budget, max_side_steps);
  for (const Value item : items.values) {
    const std::size_t open_count = paths_.state.open.size();
    Flow flow = Flow::Next;
    if (items.is_exact) {
      assign(loop.target(), item);
      flow = execute_block(loop.body());
    } else {
      flow = repeat_unknown(loop, item);
    }
    paths_.close(open_count);
    if (heap_.budget.is_spent()) {
      share.reset();
      return repeat_unknown(loop, heap_.unknown(locate(loop.iterable())));
    }
    if (flow == Flow::Break) return Flow::Next;
    if (flow == Flow::Return || flow == Flow::Raise) return flow;
  }
  return execute_block(loop.otherwise());
}

/// Runs a body that may run any number of times, once, without the values that it may change.
Flow Statements::repeat_unknown(Syntax loop, Value item) {
  const Syntax body = loop.body();
  if (!heap_.budget.spend(body.span().size() / bytes_per_step)) return Flow::Next;
  std::vector<std::string_view> assigned;
  collect_assigned(body, assigned);
  for (const std::string_view name : assigned) {
    const Value before = frame_.variables->visible(name);
    if (is<Text, bool, std::int64_t>(before))
      run_.scopes.bind(name, heap_.derived({&before, 1}, before->where));
  }
  return fork(2, {}, [&](std::size_t arm) {
    if (arm == 1) return Flow::Next;
    if (item != nullptr) assign(loop.target(), item);
    return execute_block(body);
  });
}

}  // namespace schemacheck::registration::python::evaluator

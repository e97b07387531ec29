#include <algorithm>
#include <array>

#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// A decorator often calls itself once, with its keywords filled in.
constexpr std::ptrdiff_t max_recursion = 3;

Arguments joined_arguments(const Partial& partial, const Arguments& later) {
  Arguments all = later;
  if (!partial.awaited.empty() && !all.positional.empty()) {
    all.keywords.push_back({all.positional[0].value, all.positional[0].where, partial.awaited});
    all.positional.erase(all.positional.begin());
  }
  const Arguments& earlier = partial.arguments;
  all.positional.insert(all.positional.begin(), earlier.positional.begin(),
                        earlier.positional.end());
  for (const Argument& keyword : earlier.keywords) {
    if (!all.named(keyword.keyword)) all.keywords.push_back(keyword);
  }
  if (!all.more_positional) all.more_positional = earlier.more_positional;
  if (!all.more_keywords) all.more_keywords = earlier.more_keywords;
  return all;
}

/// Whether any argument may register, not counting the first `skipped` positional ones.
bool any_may_register(Relevance& relevance, const Arguments& arguments,
                      std::ptrdiff_t skipped = 0) {
  const auto registers = [&](const Argument& argument) { return relevance.of(argument.value); };
  return std::any_of(arguments.positional.begin() + skipped, arguments.positional.end(),
                     registers) ||
         std::ranges::any_of(arguments.keywords, is_fake_keyword, &Argument::keyword) ||
         std::ranges::any_of(arguments.keywords, registers);
}

}  // namespace

Value Calls::evaluate_call(Syntax node) {
  const Value callee = run_.expressions.evaluate(node.callee());
  const bool expects_error =
      semantic::python::guess_expectation(node) == semantic::python::Expectation::Required;
  const Arguments arguments = run_.binder.evaluate_arguments(node.arguments());
  for (const Argument& argument : arguments.positional) {
    const auto* closure = as<Closure>(argument.value);
    if (expects_error && closure != nullptr) failing_.insert(id_of(*closure));
  }
  const Value result = call_at(locate(node), callee, arguments);
  run_.external_calls.note_call(heap_.peek(callee), module(), node);
  return result;
}

Value Calls::call_at(Location site, Value callee, const Arguments& arguments) {
  callee = heap_.peek(callee);
  const bool is_lazy = is<Lazy>(callee);
  const bool changes_container = is<Method>(callee) && is<Items, Dict>(as<Method>(callee)->self);
  if (is_lazy || (frame_.defers_calls && !changes_container)) {
    const bool may_register =
        (is_lazy || !is<Closure, Class>(callee)) && heap_.relevance.of(callee);
    if (frame_.defers_calls || !(may_register || any_may_register(heap_.relevance, arguments))) {
      const auto later = [=, this, scope = frame_.variables] {
        const Override frame(frame_, Frame{scope});
        return call_at(site, heap_.force(callee), arguments);
      };
      return defer(later, may_register, site);
    }
  }
  sites_.push_back(site);
  const Value result = call(callee, arguments, site);
  sites_.pop_back();
  return result;
}

Value Calls::call(Value callee, const Arguments& arguments, Location where) {
  const Budget::Descent descent(heap_.budget);
  if (!descent) return heap_.unknown(where);
  callee = heap_.force(callee);
  if (is<Union>(callee)) {
    return for_each_alternative(callee, [&](Value one) { return call(one, arguments, where); });
  }
  if (const auto* partial = as<Partial>(callee)) {
    if (!heap_.budget.spend(partial->arguments.positional.size() +
                            partial->arguments.keywords.size() * (1 + arguments.keywords.size())))
      return heap_.unknown(where);
    return call(partial->callee, joined_arguments(*partial, arguments), where);
  }
  if (is<Closure>(callee)) return call_closure(callee, arguments, where);
  if (is<Class>(callee)) return run_.objects.instantiate(callee, arguments, where);
  if (const auto* instance = as<Instance>(callee)) {
    const Value method = run_.objects.bound(run_.objects.member_of(instance->type, "__call__"),
                                            callee, instance->type, where);
    if (method != nullptr) return call(method, arguments, where);
  }
  if (const auto* method = as<Method>(callee)) {
    if (is<Text, Items, Dict>(method->self)) return call_method(*method, arguments, where);
    if (method->name == base_object) run_.objects.initialize_base(method->self, arguments, where);
  }
  if (const Value result = run_.external_calls.call(callee, arguments)) return result;
  return is<External>(callee) ? run_.standard.call_external(callee, arguments, where)
                              : run_.standard.call_unresolved(callee, arguments, where);
}

Value Calls::for_each_alternative(Value value, const std::function<Value(Value)>& use) {
  const std::vector<Value> alternatives = heap_.alternatives(value);
  if (alternatives.size() == 1) return use(alternatives.front());
  Value result = nullptr;
  fork(alternatives.size(), {}, [&](std::size_t arm) {
    result = heap_.merge(result, use(alternatives[arm]));
    return Flow::Next;
  });
  return result;
}

Value Calls::call_method(const Method& method, const Arguments& arguments, Location where) {
  const Value result =
      is<Text>(method.self)
          ? call_text_method(heap_, method.self, method.name, arguments, where)
          : call_container_method(heap_, method.self, method.name, arguments, where);
  if (result != nullptr) return result;
  const std::array sources{method.self, arguments.at(0).value};
  return heap_.derived(sources, where);
}

Value Calls::call_closure(Value function, const Arguments& arguments, Location where) {
  const Closure& closure = *as<Closure>(function);
  if (std::ranges::count(running_, id_of(closure)) >= max_recursion) return heap_.unknown(where);
  // A method's own code shows which members of `self` it uses. One that registers does not make
  // the others of its class worth following.
  const bool has_self = closure.owner != nullptr && is<Instance>(arguments.at(0).value) &&
                        !arguments.positional.empty();
  const bool is_wanted = heap_.relevance.of(function) ||
                         any_may_register(heap_.relevance, arguments, has_self ? 1 : 0);
  const bool is_for_caller = !sites_.empty() && std::ranges::count(running_, id_of(closure)) == 0;
  if (is_wanted && is_for_caller && !run_.is_silent()) followed_.insert(id_of(closure));
  if (run_.expects_error) failing_.insert(id_of(closure));
  std::optional<Budget::Share> share;
  if (!is_wanted) share.emplace(heap_.budget, max_side_steps);

  Variables* const locals = heap_.make_variables({&closure.module(), closure.scope, closure.node});
  run_.binder.bind_parameters(closure, arguments, *locals);
  const Override frame(frame_, Frame{locals, function});
  const Override eager(heap_.is_eager, is_wanted && !sites_.empty());
  const Override exits(paths_.state.exits, paths_.state.exits);
  const std::size_t open_count = paths_.state.open.size();
  running_.push_back(id_of(closure));
  if (closure.node.is(Kind::Lambda)) {
    frame_.returned = run_.expressions.evaluate(closure.node.body());
  } else if (run_.statements.execute_block(closure.node.body()) == Flow::Next) {
    frame_.returned = heap_.merge(frame_.returned, heap_.make(None{}, where));
  }
  running_.pop_back();
  paths_.close(open_count);
  const bool is_known = frame_.returned != nullptr && !heap_.budget.is_spent();
  return is_known ? frame_.returned : heap_.unknown(where);
}

Value Calls::speculate(Value function, bool is_silent) {
  const Override silent(run_.is_muted, is_silent);
  const Closure& closure = *as<Closure>(function);
  const Location where =
      closure.module().locate(closure.node.is(Kind::Def) ? closure.node.name() : closure.node);
  const Argument unknown{heap_.make(Unknown{.distance = Unknown::Distance::Argument}, where),
                         where};
  Arguments arguments{.more_positional = unknown, .more_keywords = unknown};
  if (closure.owner != nullptr && closure.receives != Closure::Receives::Nothing) {
    Value& self = selves_[closure.owner];
    if (self == nullptr) self = heap_.make(Instance{closure.owner, heap_.make_variables()}, where);
    arguments.positional = {
        {closure.receives == Closure::Receives::Class ? closure.owner : self, where}};
  }
  const Budget::Share share(heap_.budget, max_statement_steps);
  Value result = nullptr;
  fork(2, {}, [&](std::size_t arm) {
    if (arm == 0) result = call_closure(function, arguments, where);
    return Flow::Next;
  });
  if (share.has_failed())
    run_.external_calls.give_up(where, "too long or too deeply nested to follow");
  return result;
}

}  // namespace schemacheck::registration::python::evaluator

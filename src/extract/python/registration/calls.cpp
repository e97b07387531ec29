// The part of `Interpreter` for calls of the project's own code.

#include <algorithm>

#include "extract/python/registration/interpreter.hpp"
#include "extract/python/registration/operations.hpp"
#include "extract/python/registration/text.hpp"
#include "extract/python/registration/words.hpp"

namespace schemacheck::extract::python::registration {
namespace {

using syntax::python::Passing;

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

bool any_may_register(Relevance& relevance, const Arguments& arguments) {
  const auto registers = [&](const Argument& argument) { return relevance.of(argument.value); };
  return std::ranges::any_of(arguments.positional, registers) ||
         std::ranges::any_of(arguments.keywords, registers);
}

/// The `**` parameter's share of the arguments.
Dict other_keywords(Heap& heap, Syntax parameters, const Arguments& arguments) {
  Dict rest{{}, !arguments.more_keywords, heap.depth};
  for (const Argument& argument : arguments.keywords) {
    const auto takes_it = [&](Syntax parameter) {
      const Passing passing = parameter.passing();
      return parameter[0].is_name(argument.keyword) &&
             (passing == Passing::Positional || passing == Passing::KeywordOnly);
    };
    if (std::ranges::any_of(parameters.children(), takes_it)) continue;
    const Value key =
        heap.make(Text{placed_text(argument.keyword, argument.where)}, argument.where);
    rest.entries.emplace_back(key, argument.value);
  }
  const Value more = arguments.more_keywords.value;
  if (more != nullptr) rest.entries.emplace_back(more, more);
  return rest;
}

}  // namespace

Value Interpreter::evaluate_call(Syntax node) {
  const Value callee = evaluate(node[0]);
  const bool expects_error = contains(last_name(node[0].text()), "aises");
  const Arguments arguments = evaluate_arguments(node.children(1));
  for (const Argument& argument : arguments.positional) {
    const auto* closure = as<Closure>(argument.value);
    if (expects_error && closure != nullptr) failing_.insert(id_of(*closure));
  }
  return call_at(locate(node), callee, arguments);
}

Arguments Interpreter::evaluate_arguments(syntax::python::Nodes nodes) {
  Arguments arguments;
  for (const Syntax node : nodes) {
    const Location where = locate(node);
    if (heap_.budget.is_spent()) {
      arguments.more_positional = arguments.more_keywords = {heap_.unknown(where), where};
      break;
    }
    if (node.is(Kind::Keyword)) {
      arguments.keywords.push_back({evaluate(node[1]), locate(node[1]), node[0].text()});
    } else if (node.is(Kind::DoubleStarred)) {
      spread_keywords(arguments, heap_.force(evaluate(node[0])), where);
    } else if (!node.is(Kind::Starred)) {
      const Argument argument{evaluate(node), where};
      if (!arguments.more_positional) arguments.positional.push_back(argument);
    } else if (const Items items = items_of(heap_, heap_.force(evaluate(node[0])));
               items.is_exact && !arguments.more_positional) {
      for (const Value item : items.values) arguments.positional.push_back({item, item->where});
    } else {
      arguments.more_positional = {heap_.derived(items.values, where), where};
    }
  }
  return arguments;
}

void Interpreter::spread_keywords(Arguments& arguments, Value dict, Location where) {
  const auto* known = as<Dict>(dict);
  const Argument unknown{heap_.unknown(where), where};
  if (known == nullptr || !heap_.budget.spend(known->entries.size())) {
    arguments.more_keywords = unknown;
    return;
  }
  if (!known->is_exact) arguments.more_keywords = unknown;
  for (const auto& [key, value] : known->entries) {
    const auto keyword = whole_text(heap_.force(key));
    if (keyword && !keyword->empty()) {
      arguments.keywords.push_back({value, value->where, *keyword});
    } else {
      arguments.more_keywords = {heap_.derived({&value, 1}, where), where};
    }
  }
}

Value Interpreter::call_at(Location site, Value callee, const Arguments& arguments) {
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

Value Interpreter::call(Value callee, const Arguments& arguments, Location where) {
  const Budget::Descent descent(heap_.budget);
  if (!descent) return heap_.unknown(where);
  callee = heap_.force(callee);
  if (is<Either>(callee)) {
    return for_each_alternative(callee, [&](Value one) { return call(one, arguments, where); });
  }
  if (const auto* partial = as<Partial>(callee)) {
    if (!heap_.budget.spend(partial->arguments.positional.size() +
                            partial->arguments.keywords.size() * (1 + arguments.keywords.size())))
      return heap_.unknown(where);
    return call(partial->callee, joined_arguments(*partial, arguments), where);
  }
  if (is<Closure>(callee)) return call_closure(callee, arguments, where);
  if (is<Class>(callee)) return instantiate(callee, arguments, where);
  if (const auto* instance = as<Instance>(callee)) {
    const Value method =
        bound(member_of(instance->type, "__call__"), callee, instance->type, where);
    if (method != nullptr) return call(method, arguments, where);
  }
  if (const auto* method = as<Method>(callee)) {
    if (is<Text, Items, Dict>(method->self)) return call_method(*method, arguments, where);
    if (method->name == base_object) initialize_base(method->self, arguments, where);
  }
  if (const Value result = surroundings_.call(callee, arguments)) return result;
  return is<Outside>(callee) ? call_outside(callee, arguments, where)
                             : call_unseen(callee, arguments, where);
}

Value Interpreter::for_each_alternative(Value value, const std::function<Value(Value)>& use) {
  const std::vector<Value> alternatives = heap_.alternatives(value);
  if (alternatives.size() == 1) return use(alternatives.front());
  Value result = nullptr;
  fork(alternatives.size(), {}, [&](std::size_t arm) {
    result = heap_.merge(result, use(alternatives[arm]));
    return Flow::Next;
  });
  return result;
}

Value Interpreter::call_method(const Method& method, const Arguments& arguments, Location where) {
  const Value result =
      is<Text>(method.self)
          ? call_text_method(heap_, method.self, method.name, arguments, where)
          : call_container_method(heap_, method.self, method.name, arguments, where);
  if (result != nullptr) return result;
  const std::array sources{method.self, arguments.at(0).value};
  return heap_.derived(sources, where);
}

Value Interpreter::call_closure(Value function, const Arguments& arguments, Location where) {
  const Closure& closure = *as<Closure>(function);
  if (std::ranges::count(running_, id_of(closure)) >= max_recursion) return heap_.unknown(where);
  const bool is_wanted =
      heap_.relevance.of(function) || any_may_register(heap_.relevance, arguments);
  const bool is_for_caller = !sites_.empty() && std::ranges::count(running_, id_of(closure)) == 0;
  if (is_wanted && is_for_caller && !is_silent()) followed_.insert(id_of(closure));
  if (expects_error_) failing_.insert(id_of(closure));
  std::optional<Budget::Share> share;
  if (!is_wanted) share.emplace(heap_.budget, max_side_steps);

  Variables* const locals = heap_.make_variables({&closure.module(), closure.scope, closure.node});
  bind_parameters(closure, arguments, *locals);
  const Override frame(frame_, Frame{locals, function});
  const Override eager(heap_.is_eager, is_wanted && !sites_.empty());
  const Override exits(paths_.state.exits, paths_.state.exits);
  const std::size_t open_count = paths_.state.open.size();
  running_.push_back(id_of(closure));
  if (closure.node.is(Kind::Lambda)) {
    frame_.returned = evaluate(body_of(closure.node));
  } else if (execute_block(body_of(closure.node)) == Flow::Next) {
    frame_.returned = heap_.merge(frame_.returned, heap_.make(None{}, where));
  }
  running_.pop_back();
  paths_.close(open_count);
  const bool is_known = frame_.returned != nullptr && !heap_.budget.is_spent();
  return is_known ? frame_.returned : heap_.unknown(where);
}

void Interpreter::bind_parameters(const Closure& closure, const Arguments& arguments,
                                  Variables& locals) {
  const Syntax parameters = parameters_of(closure.node);
  if (!heap_.budget.spend(parameters.size() * (1 + arguments.keywords.size() / bytes_per_step)))
    return;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Syntax name = parameters[index][0];
    const Location where = closure.module().locate(name);
    const Passing passing = parameters[index].passing();
    Value value = nullptr;
    if (passing == Passing::Rest) {
      Items rest{'(', {}, !arguments.more_positional, heap_.depth};
      for (std::size_t at = index; at < arguments.positional.size(); ++at) {
        rest.values.push_back(arguments.positional[at].value);
      }
      if (!rest.is_exact) rest.values.push_back(arguments.more_positional.value);
      value = heap_.make(std::move(rest), where);
    } else if (passing == Passing::KeywordRest) {
      value = heap_.make(other_keywords(heap_, parameters, arguments), where);
    } else {
      value = arguments
                  .at(passing == Passing::KeywordOnly ? Arguments::keyword_only : index,
                      passing == Passing::PositionalOnly ? "" : name.text())
                  .value;
      if (value == nullptr) value = closure.defaults[index];
      const bool is_spread =
          value == arguments.more_positional.value || value == arguments.more_keywords.value;
      if (value == nullptr || is_spread)
        value = heap_.make(is<Unknown>(value) ? *as<Unknown>(value) : Unknown{}, where);
    }
    locals.values[name.text()] = value;
  }
}

Value Interpreter::speculate(Value function, bool is_silent) {
  const Override silent(is_silent_, is_silent);
  const Closure& closure = *as<Closure>(function);
  const Location where =
      closure.module().locate(closure.node.is(Kind::Def) ? closure.node[0] : closure.node);
  const Argument unknown{heap_.make(Unknown{.nearness = Unknown::Nearness::Argument}, where),
                         where};
  Arguments arguments{.more_positional = unknown, .more_keywords = unknown};
  if (closure.owner != nullptr && closure.receives != Closure::Receives::Nothing) {
    Value& self = specimens_[closure.owner];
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
  if (share.has_failed()) surroundings_.give_up(where, "too long or too deeply nested to follow");
  return result;
}

}  // namespace schemacheck::extract::python::registration

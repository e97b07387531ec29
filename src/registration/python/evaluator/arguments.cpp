#include <algorithm>

#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

using syntax::python::Passing;

/// Collects the keyword arguments that go to `**kwargs`.
Dict other_keywords(Heap& heap, Syntax parameters, const Arguments& arguments) {
  Dict rest{{}, !arguments.more_keywords, heap.depth};
  for (const Argument& argument : arguments.keywords) {
    const auto takes_it = [&](Syntax parameter) {
      const Passing passing = parameter.passing();
      return parameter.name().is_name(argument.keyword) &&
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

Arguments ArgumentBinder::evaluate_arguments(syntax::python::Nodes nodes) {
  Arguments arguments;
  for (const Syntax node : nodes) {
    const Location where = locate(node);
    if (heap_.budget.is_spent()) {
      arguments.more_positional = arguments.more_keywords = {heap_.unknown(where), where};
      break;
    }
    if (node.is(Kind::Keyword)) {
      arguments.keywords.push_back(
          {run_.expressions.evaluate(node.value()), locate(node.value()), node.name().text()});
    } else if (node.is(Kind::DoubleStarred)) {
      spread_keywords(arguments, heap_.force(run_.expressions.evaluate(node.value())), where);
    } else if (!node.is(Kind::Starred)) {
      const Argument argument{run_.expressions.evaluate(node), where};
      if (!arguments.more_positional) arguments.positional.push_back(argument);
    } else if (const Items items =
                   items_of(heap_, heap_.force(run_.expressions.evaluate(node.value())));
               items.is_exact && !arguments.more_positional) {
      for (const Value item : items.values) arguments.positional.push_back({item, item->where});
    } else {
      arguments.more_positional = {heap_.derived(items.values, where), where};
    }
  }
  return arguments;
}

void ArgumentBinder::spread_keywords(Arguments& arguments, Value dict, Location where) {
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

void ArgumentBinder::bind_parameters(const Closure& closure, const Arguments& arguments,
                                     Variables& locals) {
  const Syntax parameters = closure.node.parameter_list();
  if (!heap_.budget.spend(parameters.size() * (1 + arguments.keywords.size() / bytes_per_step)))
    return;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Syntax name = parameters[index].name();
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
      if (value == nullptr || is_spread) {
        value = heap_.make(is<Unknown>(value) ? *as<Unknown>(value) : Unknown{}, where);
        as<Unknown>(value)->name = name.text();
      }
    }
    locals.values.add(name.text()) = value;
  }
}

}  // namespace schemacheck::registration::python::evaluator

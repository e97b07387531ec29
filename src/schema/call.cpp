#include <array>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include <schemacheck/call.hpp>
#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>

#include "schema/conversion.hpp"
#include "schema/names.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck {
namespace schema {
namespace {

using support::quote;
using Kind = CallMismatch::Kind;
using Fault = std::optional<CallMismatch>;

/// A schema whose only return has the type that `text` spells; empty if it spells none.
std::optional<Schema> read_type(std::string_view text, const ParseOptions& options) {
  if (text.empty()) return std::nullopt;
  auto parsed = parse(fmt::format("f() -> ({})", text), options);
  if (!parsed || parsed->is_varret() || parsed->returns().size() != 1) return std::nullopt;
  if (!parsed->returns()[0].name().empty()) return std::nullopt;
  return *std::move(parsed);
}

/// Matches one call to one schema.
class Binder {
 public:
  Binder(const Schema& schema, const Call& call, std::span<const std::optional<Schema>> types)
      : schema_(schema), call_(call), types_(types) {
    bound_.reserve(schema.arguments().size());
    for (const Argument parameter : schema.arguments()) bound_.push_back({parameter, std::nullopt});
  }

  /// The first fault. A misspelt keyword comes before the missing argument that it causes.
  Fault run() {
    if (Fault found = place_positional()) return found;
    if (Fault found = place_keywords()) return found;
    for (std::size_t parameter = 0; parameter < bound_.size(); ++parameter) {
      if (Fault found = check_parameter(parameter)) return found;
    }
    return check_results();
  }

  Binding binding() && { return {&schema_, std::move(bound_)}; }

 private:
  Fault place_positional() {
    std::size_t next = 0;
    for (std::size_t argument = 0; argument < call_.arguments.size(); ++argument) {
      if (!call_.arguments[argument].keyword.empty()) continue;
      if (next == bound_.size()) return too_many(argument);
      if (bound_[next].parameter.is_kwarg_only()) {
        return fault(Kind::KeywordOnly, argument, next,
                     fmt::format("takes {} by keyword only, but it is passed by position",
                                 parameter_name(next)));
      }
      bound_[next++].argument = argument;
    }
    return std::nullopt;
  }

  Fault too_many(std::size_t argument) const {
    return fault(Kind::TooManyArguments, argument, std::nullopt,
                 fmt::format("takes at most {}, but the call passes {}",
                             support::counted(bound_.size(), "argument"), call_.arguments.size()));
  }

  Fault place_keywords() {
    // Of two parameters with one name, the keyword goes to the last.
    std::unordered_map<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; i < bound_.size(); ++i) by_name[bound_[i].parameter.name()] = i;
    for (std::size_t argument = 0; argument < call_.arguments.size(); ++argument) {
      const std::string& keyword = call_.arguments[argument].keyword;
      if (keyword.empty()) continue;
      const auto found = by_name.find(keyword);
      if (found == by_name.end()) return unknown_keyword(argument);
      if (bound_[found->second].argument) return given_twice(argument, found->second);
      bound_[found->second].argument = argument;
    }
    // PyTorch refuses a keyword that two open parameters would both take.
    for (std::size_t i = 0; i < bound_.size(); ++i) {
      const auto taken = bound_[by_name[bound_[i].parameter.name()]].argument;
      if (!bound_[i].argument && taken) return given_twice(*taken, i);
    }
    return std::nullopt;
  }

  Fault given_twice(std::size_t argument, std::size_t parameter) const {
    return fault(Kind::GivenTwice, argument, parameter,
                 fmt::format("gets {} twice", parameter_name(parameter)));
  }

  Fault unknown_keyword(std::size_t argument) const {
    const std::string& keyword = call_.arguments[argument].keyword;
    support::Suggester suggester(keyword);
    for (const BoundArgument& one : bound_) suggester.consider(one.parameter.name());
    const auto closest = suggester.best();
    return fault(Kind::UnknownKeyword, argument, std::nullopt,
                 fmt::format("has no argument {}{}", quote(keyword),
                             closest ? fmt::format("; did you mean {}?", quote(*closest)) : ""));
  }

  Fault check_parameter(std::size_t index) const {
    const auto& [parameter, argument] = bound_[index];
    if (!argument) {
      if (parameter.default_value()) return std::nullopt;
      return fault(Kind::MissingArgument, std::nullopt, index,
                   fmt::format("needs {}, which the call does not pass", parameter_name(index)));
    }
    const std::string& text = call_.arguments[*argument].type;
    if (text.empty()) return std::nullopt;
    const std::optional<Schema>& holder = types_[*argument];
    if (holder && accepts(parameter, holder->returns()[0].type())) return std::nullopt;
    return fault(holder ? Kind::WrongType : Kind::InvalidType, argument, index,
                 fmt::format("takes {} as {}, but the call passes {}{}", parameter_name(index),
                             quote(torch_string(parameter.type())), quote(text),
                             holder ? "" : ", which is not a type"));
  }

  Fault check_results() const {
    const std::size_t returns = schema_.returns().size();
    const std::size_t expected = call_.results.value_or(returns);
    if (expected == returns || (schema_.is_varret() && expected > returns)) return std::nullopt;
    return fault(
        Kind::ResultCount, std::nullopt, std::nullopt,
        fmt::format("returns {}{}, but the call expects {}", schema_.is_varret() ? "at least " : "",
                    support::counted(returns, "value"), expected));
  }

  std::string parameter_name(std::size_t index) const {
    return quote(bound_[index].parameter.name());
  }

  CallMismatch fault(Kind kind, std::optional<std::size_t> argument,
                     std::optional<std::size_t> parameter, std::string_view predicate) const {
    const std::string name = quote(full_name(schema_.name(), schema_.overload()));
    return {&schema_, kind, fmt::format("{} {}", name, predicate), argument, parameter};
  }

  const Schema& schema_;
  const Call& call_;
  std::span<const std::optional<Schema>> types_;  // by the call's argument
  std::vector<BoundArgument> bound_;
};

}  // namespace
}  // namespace schema

BindResult bind_call(const Schema& schema, const Call& call, const ParseOptions& options) {
  return bind_call(std::array{&schema}, call, options);
}

BindResult bind_call(std::span<const Schema* const> overloads, const Call& call,
                     const ParseOptions& options) {
  std::vector<std::optional<Schema>> types;
  types.reserve(call.arguments.size());
  for (const CallArgument& argument : call.arguments) {
    types.push_back(schema::read_type(argument.type, options));
  }
  BindResult result;
  for (const Schema* schema : overloads) {
    schema::Binder binder(*schema, call, types);
    if (auto mismatch = binder.run()) {
      result.mismatches.push_back(std::move(*mismatch));
    } else {
      result.binding = std::move(binder).binding();
      break;
    }
  }
  return result;
}

}  // namespace schemacheck

#include "project/python_fit.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/counted.hpp"
#include "support/quote.hpp"
#include "support/search.hpp"
#include "torch/python_names.hpp"

namespace schemacheck::project {
namespace {

using semantic::Parameter;
using support::quote;

/// Past this, comparing each name with each other is not worth the time.
constexpr std::size_t most_python_parameters = 255;

class ParameterFit {
 public:
  ParameterFit(const Schema& schema, const semantic::Function& function, PythonRole role)
      : schema_(schema),
        arguments_(schema.arguments()),
        function_(function),
        parameters_(function.parameters),
        role_(role),
        noun_(role == PythonRole::Fake ? "fake" : "kernel"),
        passed_(arity_of(schema)),
        taken_(arity_of(function)) {}

  /// A misfit that fails every call is preferred to one that fails only some.
  [[nodiscard]] std::optional<PythonMisfit> first_misfit() const {
    std::optional<PythonMisfit> first;
    for (const auto& misfit : {too_few(), refused_keyword(), never_passed(), misplaced(),
                               missing_default(), converted_tensor()}) {
      if (misfit && misfit->fails_always) return misfit;
      if (!first) first = misfit;
    }
    return first;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> argument_named(std::string_view name) const {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      if (arguments_[i].name() == name) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> parameter_named(std::string_view name) const {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].name == name && !collects(parameters_[i])) return i;
    }
    return std::nullopt;
  }

  static bool collects(const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::Rest ||
           parameter.kind == Parameter::Kind::KeywordRest;
  }

  /// The argument that a parameter receives, if any.
  [[nodiscard]] std::optional<std::size_t> source_of(std::size_t parameter) const {
    if (parameter < std::min(taken_.most, passed_.most)) return parameter;
    if (parameters_[parameter].kind == Parameter::Kind::PositionalOnly) return std::nullopt;
    const std::optional<std::size_t> named = argument_named(parameters_[parameter].name);
    return named >= passed_.most ? named : std::nullopt;
  }

  /// The arguments that the function lacks: found by name if the names explain the difference, and
  /// otherwise the last ones.
  [[nodiscard]] std::vector<std::size_t> lacking() const {
    std::vector<std::size_t> by_name;
    std::vector<std::size_t> last;
    for (std::size_t i = 0; i < passed_.most; ++i) {
      const std::optional<std::size_t> namesake = parameter_named(arguments_[i].name());
      if (!namesake || *namesake >= taken_.most) by_name.push_back(i);
      if (i >= taken_.most) last.push_back(i);
    }
    return by_name.size() == last.size() ? by_name : last;
  }

  [[nodiscard]] std::optional<PythonMisfit> too_few() const {
    if (taken_.is_open || taken_.most >= passed_.most) return std::nullopt;
    const std::vector<std::size_t> absent = lacking();
    std::vector<std::string> names;
    names.reserve(absent.size());
    for (const std::size_t i : absent) names.push_back(quote(arguments_[i].name()));
    const bool always = taken_.most < passed_.least;
    return PythonMisfit{
        {.reason = fmt::format("it takes {} by position, but the operator passes {}",
                               support::counted(taken_.most, "argument"), passed_.most),
         .harm = always ? "each call raises a `TypeError`"
                        : "a call that overrides the default raises a `TypeError`",
         .in_schema = arguments_[absent.front()].span(),
         .in_function = function_.parameters_where,
         .help = fmt::format("add {} to the {}", fmt::join(names, ", "), noun_),
         .fix = appending(absent),
         .kind = "argument-count"},
        always};
  }

  /// A fix that appends the missing parameters to a fake. A kernel gets none, since it would then
  /// silently ignore an argument.
  [[nodiscard]] std::optional<Fix> appending(const std::vector<std::size_t>& absent) const {
    const bool ends_plainly = taken_.most > 0 && taken_.least == parameters_.size();
    if (role_ != PythonRole::Fake || !ends_plainly || absent.front() != taken_.most)
      return std::nullopt;
    std::string text;
    for (const std::size_t i : absent) {
      std::string name(arguments_[i].name());
      if (torch::is_python_keyword(name)) name += '_';
      if (arguments_[i].default_value() || parameter_named(name) ||
          argument_named(name).value_or(i) != i)
        return std::nullopt;
      text += ", " + name;
    }
    const Parameter& last = parameters_.back();
    const std::uint32_t end = std::max(last.where.span.end, last.type.where.span.end);
    return Fix{false, {{{end, end}, std::move(text)}}};
  }

  [[nodiscard]] std::optional<PythonMisfit> refused_keyword() const {
    const bool takes_any =
        !parameters_.empty() && parameters_.back().kind == Parameter::Kind::KeywordRest;
    for (std::size_t i = passed_.most; i < arguments_.size() && !takes_any; ++i) {
      const Argument argument = arguments_[i];
      const std::optional<std::size_t> namesake = parameter_named(argument.name());
      if (namesake && source_of(*namesake) == i) continue;
      return PythonMisfit{
          {.reason = fmt::format("it cannot take {} by keyword", quote(argument.name())),
           .harm = "PyTorch passes each argument after `*` by name, which raises a `TypeError`",
           .in_schema = argument.span(),
           .in_function = function_.parameters_where,
           .help = fmt::format("add `*, {}{}` to the {}", argument.name(),
                               argument.default_value() ? "=..." : "", noun_),
           .kind = "keyword"},
          !argument.default_value()};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<PythonMisfit> never_passed() const {
    std::optional<std::size_t> unfilled;
    std::vector<std::size_t> strangers;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (collects(parameters_[i]) || parameters_[i].has_default) continue;
      if (!unfilled && !source_of(i)) unfilled = i;
      if (!argument_named(parameters_[i].name)) strangers.push_back(i);
    }
    if (!unfilled) return std::nullopt;
    const Parameter& spare = parameters_[strangers.size() == 1 ? strangers.front() : *unfilled];
    return PythonMisfit{
        {.reason = fmt::format("it requires {}, which the operator does not pass{}",
                               quote(spare.name), argument_named(spare.name) ? " there" : ""),
         .harm = "each call raises a `TypeError`",
         .in_schema = schema_.arguments_span(),
         .in_function = spare.where,
         .help = fmt::format("give the {} the operator's arguments, in their order", noun_),
         .kind = "spare-parameter"},
        true};
  }

  [[nodiscard]] std::optional<PythonMisfit> misplaced() const {
    for (std::size_t i = 0; i < std::min(taken_.most, passed_.most); ++i) {
      const Parameter& parameter = parameters_[i];
      if (parameter.name == arguments_[i].name() || !argument_named(parameter.name)) continue;
      return PythonMisfit{
          {.reason = fmt::format("its {} receives the operator's {}", quote(parameter.name),
                                 quote(arguments_[i].name())),
           .harm = "PyTorch passes these arguments by position, whatever their names",
           .in_schema = arguments_[i].span(),
           .in_function = parameter.where,
           .help = fmt::format("put the {}'s parameters in the operator's order", noun_),
           .kind = "argument-order"}};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<PythonMisfit> missing_default() const {
    for (std::size_t i = passed_.least; i < parameters_.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      const std::optional<std::size_t> source = source_of(i);
      if (collects(parameter) || parameter.has_default || !source) continue;
      const Argument argument = arguments_[*source];
      const std::optional<Value> value = argument.default_value();
      if (!value) continue;
      return PythonMisfit{
          {.reason = fmt::format("it requires {}, which has a default", quote(parameter.name)),
           .harm = "PyTorch leaves out an argument whose value is its default, which raises a "
                   "`TypeError`",
           .in_schema = argument.span(),
           .in_function = parameter.where,
           .help = fmt::format("give the parameter the default {}", quote(value->spelling())),
           .kind = "default"}};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<PythonMisfit> converted_tensor() const {
    for (std::size_t i = 0; i < parameters_.size() && role_ == PythonRole::Kernel; ++i) {
      const semantic::DeclaredType& hint = parameters_[i].type;
      const std::optional<std::size_t> source = source_of(i);
      if (!source || !support::contains(hint.spelling, "Tensor")) continue;
      const Argument argument = arguments_[*source];
      const TypeKind kind = argument.type().kind();
      if (kind != TypeKind::Float && kind != TypeKind::Int && kind != TypeKind::SymInt) continue;
      return PythonMisfit{
          {.reason = fmt::format("it takes a tensor as {}, where the operator passes a number",
                                 quote(parameters_[i].name)),
           .harm = "the kernel never gets a tensor there: eager mode reads its value, and "
                   "`torch.compile` raises",
           .in_schema = argument.span(),
           .in_function = hint.where,
           .help = "give the operator a `Tensor` argument for it, or change the hint",
           .kind = "hint"}};
    }
    return std::nullopt;
  }

  const Schema& schema_;
  Range<Argument> arguments_;
  const semantic::Function& function_;
  const std::vector<Parameter>& parameters_;
  PythonRole role_;
  std::string_view noun_;
  Arity passed_;
  Arity taken_;
};

}  // namespace

Arity arity_of(const Schema& schema) {
  Arity arity{.is_open = schema.is_vararg()};
  for (const Argument argument : schema.arguments()) {
    if (argument.is_kwarg_only()) break;
    ++arity.most;
    if (!argument.default_value()) arity.least = arity.most;
  }
  return arity;
}

Arity arity_of(const semantic::Function& function) {
  Arity arity;
  for (const Parameter& parameter : function.parameters) {
    if (parameter.kind == Parameter::Kind::Rest) arity.is_open = true;
    if (parameter.kind > Parameter::Kind::Positional) break;
    ++arity.most;
    if (!parameter.has_default) arity.least = arity.most;
  }
  return arity;
}

std::optional<PythonMisfit> parameter_misfit(const Schema& schema,
                                             const semantic::Function& function, PythonRole role) {
  const std::size_t size = std::max(schema.arguments().size(), function.parameters.size());
  if (schema.is_vararg() || size > most_python_parameters) return std::nullopt;
  return ParameterFit(schema, function, role).first_misfit();
}

}  // namespace schemacheck::project

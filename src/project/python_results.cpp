#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "project/python_fit.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"

namespace schemacheck::project {
namespace {

using analysis::Returned;

std::string_view in_words(Returned::Kind kind) {
  switch (kind) {
    case Returned::Kind::None: return "`None`";
    case Returned::Kind::Tensor: return "a tensor";
    case Returned::Kind::Scalar: return "a scalar";
    case Returned::Kind::Tuple: return "a tuple";
    case Returned::Kind::List: return "a list";
    case Returned::Kind::Unknown: break;
  }
  return {};
}

bool is_sequence(Returned::Kind kind) {
  return kind == Returned::Kind::Tuple || kind == Returned::Kind::List;
}

/// `None` is left to the caller, since it can stand for an undefined tensor.
bool cannot_become(Returned::Kind given, Type type, PythonRole role) {
  if (given == Returned::Kind::Unknown || given == Returned::Kind::None) return false;
  if (type.kind() == TypeKind::Optional) type = type.elements().front();
  const bool is_fake_tensor = role == PythonRole::Fake && given == Returned::Kind::Tensor;
  switch (type.fake_kind()) {
    case TypeKind::None: return true;
    case TypeKind::Tensor: return given != Returned::Kind::Tensor;
    case TypeKind::List:
    case TypeKind::Tuple: return given == Returned::Kind::Tensor;
    // A real tensor can give its number, and a fake one has none.
    case TypeKind::Bool: return is_fake_tensor;
    case TypeKind::Int:
    case TypeKind::Float: return is_fake_tensor || is_sequence(given);
    case TypeKind::Scalar: return is_sequence(given);
    case TypeKind::Str: return given != Returned::Kind::Scalar;
    default: return false;
  }
}

Misfit other_kind(Returned::Kind given, Argument result, std::string_view position = {}) {
  return {.reason = fmt::format("it returns {}{}, where the operator returns {}", in_words(given),
                                position, support::quote(torch_string(result.type()))),
          .in_schema = result.type().span()};
}

Misfit other_count(std::string_view given, const Schema& schema) {
  const std::size_t count = schema.returns().size();
  return {.reason = fmt::format("it returns {}, but the operator returns {}", given,
                                count == 0 ? "nothing" : support::counted(count, "value")),
          .in_schema = schema.returns_span()};
}

std::optional<Misfit> misfit_of_value(const Returned& returned, const Schema& schema,
                                      PythonRole role) {
  const Range<Argument> results = schema.returns();
  if (returned.kind == Returned::Kind::Unknown || returned.kind == Returned::Kind::None) return {};
  if (results.size() == 1) {
    if (!cannot_become(returned.kind, results.front().type(), role)) return std::nullopt;
    return other_kind(returned.kind, results.front());
  }
  if (results.empty() || !is_sequence(returned.kind)) {
    return other_count(in_words(returned.kind), schema);
  }
  if (!returned.elements) return std::nullopt;
  const std::vector<Returned::Kind>& elements = *returned.elements;
  if (elements.size() != results.size()) {
    return other_count(support::counted(elements.size(), "value"), schema);
  }
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!cannot_become(elements[i], results[i].type(), role)) continue;
    return other_kind(elements[i], results[i], fmt::format(" as result {}", i + 1));
  }
  return std::nullopt;
}

/// Checks a function that returns `None` on every path.
std::optional<Misfit> misfit_of_none(const Schema& schema, PythonRole role) {
  const Range<Argument> results = schema.returns();
  if (results.empty()) return std::nullopt;
  if (results.size() > 1) return other_count("`None`", schema);
  const TypeKind kind = results.front().type().fake_kind();
  const bool is_refused = kind == TypeKind::List || kind == TypeKind::Int ||
                          kind == TypeKind::Float ||
                          (kind == TypeKind::Tensor && role == PythonRole::Fake);
  if (!is_refused) return std::nullopt;
  return other_kind(Returned::Kind::None, results.front());
}

std::vector<bool> tensor_parameters(const Schema& schema, const semantic::Function& function) {
  std::vector<bool> is_tensor;
  for (const semantic::Parameter& parameter : function.parameters) {
    const bool is_by_name = parameter.kind == semantic::Parameter::Kind::KeywordOnly;
    bool receives_one = false;
    for (std::size_t i = 0; i < schema.arguments().size(); ++i) {
      const Argument argument = schema.arguments()[i];
      if (argument.is_kwarg_only() ? argument.name() == parameter.name
                                   : !is_by_name && i == is_tensor.size())
        receives_one = argument.type().kind() == TypeKind::Tensor;
    }
    is_tensor.push_back(receives_one);
  }
  return is_tensor;
}

}  // namespace

std::optional<PythonMisfit> result_misfit(const Analyses& analyses, const Schema& schema,
                                          const semantic::Function& function, PythonRole role) {
  if (schema.is_varret()) return std::nullopt;
  const std::vector<Returned>& paths =
      analyses.returns(function, tensor_parameters(schema, function));
  const bool is_void = std::ranges::all_of(
      paths, [](const Returned& path) { return path.kind == Returned::Kind::None; });
  std::optional<PythonMisfit> first;
  std::size_t wrong_paths = 0;
  for (const Returned& path : paths) {
    std::optional<Misfit> misfit =
        is_void ? misfit_of_none(schema, role) : misfit_of_value(path, schema, role);
    if (!misfit || wrong_paths++ > 0) continue;
    first = PythonMisfit{*std::move(misfit)};
    first->in_function = path.where;
    first->harm = "the call raises, or gives its caller other results than the schema promises";
  }
  if (first) first->fails_always = wrong_paths == paths.size();
  return first;
}

}  // namespace schemacheck::project

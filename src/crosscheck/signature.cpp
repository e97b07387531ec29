#include "crosscheck/signature.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <schemacheck/format.hpp>

#include "support/quote.hpp"

namespace schemacheck::crosscheck {
namespace {

using sources::cpp::Declared;
using sources::cpp::Function;
using sources::cpp::InferredType;
using Status = InferredType::Status;

/// What a `SymInt` in the schema asks of the kernel.
enum class SymInts : std::uint8_t { Symbolic, Concrete };

bool spelling_has(const Declared& declared, std::string_view part) {
  return declared.type_spelling.find(part) != std::string::npos;
}

template <typename Predicate>
bool any_part(const InferredType& type, Predicate predicate) {
  return predicate(type) ||
         std::any_of(type.elements.begin(), type.elements.end(),
                     [&](const auto& part) { return any_part(part, predicate); });
}

bool holds_symint(const InferredType& type) {
  return any_part(type, [](const InferredType& part) { return part.is(TypeKind::SymInt); });
}

bool has_status(const InferredType& type, Status status) {
  return any_part(type, [&](const InferredType& part) { return part.status == status; });
}

/// PyTorch recognises a symbolic kernel by four exact types, all passed by value.
bool makes_kernel_symbolic(const Declared& parameter) {
  const InferredType& type = parameter.type;
  const bool is_optional_list = type.is(TypeKind::Optional) && type.elements[0].is(TypeKind::List);
  return holds_symint(type) && !parameter.is_reference && !parameter.is_vector &&
         !(is_optional_list && spelling_has(parameter, "optional"));
}

bool types_match(const InferredType& inferred, Type type, SymInts symints) {
  if (inferred.status != Status::Known) return inferred.status == Status::Unknown;
  const bool is_lowered = type.kind() == TypeKind::SymInt && symints == SymInts::Concrete;
  if (inferred.kind != (is_lowered ? TypeKind::Int : type.kind())) return false;
  const Range<Type> elements = type.elements();
  if (inferred.elements.size() != elements.size()) return false;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!types_match(inferred.elements[i], elements[i], symints)) return false;
  }
  return true;
}

std::string help_for(const Declared& declared, Type type, SymInts symints) {
  if (has_status(declared.type, Status::Refused)) {
    return "a kernel takes `int64_t` for a schema's `int`, and `double` for its `float`";
  }
  if (symints == SymInts::Concrete && types_match(declared.type, type, SymInts::Symbolic)) {
    return "take `SymInt`, `std::optional<SymInt>` and `SymIntArrayRef` by value";
  }
  if (symints == SymInts::Symbolic && types_match(declared.type, type, SymInts::Concrete)) {
    return "a `SymInt` may be an `int64_t` only in an argument, and only if all of them are";
  }
  return {};
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<Mismatch> compare_arguments(std::span<const Declared> parameters,
                                          const Schema& schema, SymInts symints) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Argument argument = schema.arguments()[i];
    if (types_match(parameters[i].type, argument.type(), symints)) continue;
    return Mismatch{
        fmt::format("{} is {} in the schema but {} in the kernel", support::quote(argument.name()),
                    support::quote(torch_string(argument.type())),
                    support::quote(parameters[i].type_spelling)),
        argument.span(), parameters[i].span, help_for(parameters[i], argument.type(), symints)};
  }
  return std::nullopt;
}

std::optional<Mismatch> compare_parameters(const Function& kernel,
                                           std::span<const Declared> parameters,
                                           const Schema& schema) {
  if (parameters.size() != schema.arguments().size()) {
    return Mismatch{fmt::format("the schema has {} but the kernel takes {}",
                                count_of(schema.arguments().size(), "argument"), parameters.size()),
                    schema.arguments_span(), kernel.name_span};
  }
  if (std::any_of(parameters.begin(), parameters.end(), makes_kernel_symbolic)) {
    return compare_arguments(parameters, schema, SymInts::Symbolic);
  }
  // A type that is not known may be a `SymInt` by another name.
  const auto is_unknown = [](const Declared& p) { return has_status(p.type, Status::Unknown); };
  if (std::any_of(parameters.begin(), parameters.end(), is_unknown) &&
      !compare_arguments(parameters, schema, SymInts::Symbolic)) {
    return std::nullopt;
  }
  return compare_arguments(parameters, schema, SymInts::Concrete);
}

std::optional<Mismatch> compare_returns(const Declared& returned, const Schema& schema) {
  if (returned.type.status == Status::Unknown) return std::nullopt;
  const std::span<const InferredType> types = returned.type.is(TypeKind::Tuple)
                                                  ? std::span(returned.type.elements)
                                                  : std::span(&returned.type, 1);
  const Range<Argument> returns = schema.returns();
  if (types.size() != returns.size()) {
    const bool is_none = returns.size() == 1 && returns[0].type().kind() == TypeKind::None;
    return Mismatch{
        fmt::format("the schema has {} but the kernel returns {}",
                    count_of(returns.size(), "return"), support::quote(returned.type_spelling)),
        schema.returns_span(), returned.span,
        is_none ? "`None` counts as one return; write `-> ()` for none" : ""};
  }
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Type type = returns[i].type();
    if (types_match(types[i], type, SymInts::Symbolic)) continue;
    return Mismatch{
        fmt::format("return {} is {} in the schema but the kernel returns {}", i + 1,
                    support::quote(torch_string(type)), support::quote(returned.type_spelling)),
        returns[i].span(), returned.span, help_for({types[i]}, type, SymInts::Symbolic)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Mismatch> find_type_variable(const Schema& schema) {
  for (const Range<Argument> arguments : {schema.arguments(), schema.returns()}) {
    for (const Argument argument : arguments) {
      Type type = argument.type();
      while (type.elements().size() == 1) type = type.elements().front();
      if (type.kind() != TypeKind::Variable) continue;
      return Mismatch{
          fmt::format("{} is not a schema type", support::quote(type.name())), type.span(),
          std::nullopt,
          "a schema writes `int` for `int64_t`, `float` for `double` and `str` for a string"};
    }
  }
  return std::nullopt;
}

std::size_t first_argument_of(const Function& kernel) {
  const bool takes_keys = kernel.parameters && !kernel.parameters->empty() &&
                          spelling_has(kernel.parameters->front(), "DispatchKeySet");
  return takes_keys ? 1 : 0;
}

bool is_boxed(const Function& kernel) {
  return kernel.parameters &&
         std::any_of(kernel.parameters->begin(), kernel.parameters->end(), [](const Declared& p) {
           return spelling_has(p, "StableIValue") || spelling_has(p, "OperatorHandle") ||
                  spelling_has(p, "Stack");
         });
}

std::optional<Mismatch> compare_signature(const Function& kernel, const Schema& schema) {
  if (!kernel.parameters || is_boxed(kernel)) return std::nullopt;
  const auto parameters = std::span(*kernel.parameters).subspan(first_argument_of(kernel));
  std::optional<Mismatch> mismatch = compare_parameters(kernel, parameters, schema);
  return mismatch ? mismatch : compare_returns(kernel.returned, schema);
}

}  // namespace schemacheck::crosscheck

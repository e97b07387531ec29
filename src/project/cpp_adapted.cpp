#include "project/cpp_adapted.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <schemacheck/format.hpp>

#include "support/counted.hpp"
#include "support/quote.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::project {
namespace {

using torch::KernelType;

Misfit behind_adaptor(std::string reason, Span in_schema, support::Location in_function) {
  return {
      .reason = std::move(reason),
      .harm =
          "unless the adaptor makes up for it, PyTorch refuses the kernel when the library loads",
      .in_schema = in_schema,
      .in_function = in_function,
      .is_certain = false};
}

bool is_one_argument(const KernelType& type) {
  return !type.has(KernelType::Status::Unknown) && type.kind != TypeKind::Tuple;
}

/// The kinds that no adaptor turns into one another; `Any` for the rest.
TypeKind basic_kind(TypeKind kind) {
  using enum TypeKind;
  if (kind == SymInt) return Int;
  return kind == Tensor || kind == Int || kind == Float || kind == Bool ? kind : Any;
}

bool differ_in_kind(const KernelType& parameter, Type argument) {
  const bool is_optional_in_one =
      parameter.is(TypeKind::Optional) != (argument.kind() == TypeKind::Optional);
  const KernelType* inner = &parameter;
  while (inner->elements.size() == 1) inner = inner->elements.data();
  while (argument.elements().size() == 1) argument = argument.elements().front();
  const TypeKind ours = basic_kind(inner->kind);
  const TypeKind theirs = basic_kind(argument.kind());
  return (ours != theirs || is_optional_in_one) && ours != TypeKind::Any && theirs != TypeKind::Any;
}

std::optional<Misfit> adapted_result_misfit(const Schema& schema,
                                            const semantic::DeclaredType& result) {
  const KernelType whole = torch::kernel_type(result.resolved);
  const bool is_tuple = whole.is(TypeKind::Tuple);
  if (!(is_tuple ? std::ranges::all_of(whole.elements, is_one_argument) : is_one_argument(whole))) {
    return std::nullopt;
  }
  const std::size_t count = schema.returns().size();
  if (count == (is_tuple ? whole.elements.size() : 1)) return std::nullopt;
  return behind_adaptor(
      fmt::format("the schema has {} but the adapted function returns {}",
                  support::counted(count, "return"), support::quote(result.spelling)),
      schema.returns_span(), result.where);
}

}  // namespace

std::optional<Misfit> adapted_argument_misfit(const Schema& schema,
                                              const semantic::Function& kernel) {
  std::vector<KernelType> types;
  types.reserve(kernel.parameters.size());
  for (const semantic::Parameter& parameter : kernel.parameters) {
    types.push_back(torch::kernel_type(parameter.type.resolved));
  }
  const std::size_t count = schema.arguments().size();
  const auto least = static_cast<std::size_t>(std::ranges::count_if(types, is_one_argument));
  const bool is_exact = least == types.size();
  if (count < least || (is_exact && count > least)) {
    return behind_adaptor(
        fmt::format("the schema has {} but the adapted function takes {}{}",
                    support::counted(count, "argument"), is_exact ? "" : "at least ", least),
        schema.arguments_span(), kernel.where);
  }

  // Only the parameters before the first of another type, and after the last, have sure places.
  const auto leading = std::ranges::find_if_not(types, is_one_argument) - types.begin();
  const auto trailing =
      std::find_if_not(types.rbegin(), types.rend(), is_one_argument) - types.rbegin();
  for (std::size_t i = 0; i < types.size(); ++i) {
    const bool is_leading = std::cmp_less(i, leading);
    if (!is_leading && std::cmp_greater(types.size() - i, trailing)) continue;
    const Argument argument = schema.arguments()[is_leading ? i : count + i - types.size()];
    if (!differ_in_kind(types[i], argument.type())) continue;
    const semantic::DeclaredType& declared = kernel.parameters[i].type;
    return behind_adaptor(
        fmt::format("{} is {} in the schema but {} in the adapted function",
                    support::quote(argument.name()), support::quote(torch_string(argument.type())),
                    support::quote(declared.spelling)),
        argument.span(), declared.where);
  }
  return std::nullopt;
}

std::optional<Misfit> adapted_misfit(const Schema& schema, const semantic::Function& kernel) {
  const std::optional<Misfit> misfit = adapted_argument_misfit(schema, kernel);
  return misfit ? misfit : adapted_result_misfit(schema, kernel.result);
}

}  // namespace schemacheck::project

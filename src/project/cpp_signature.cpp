#include "project/cpp_signature.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <schemacheck/format.hpp>

#include "project/cpp_adapted.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::project {
namespace {

using torch::KernelType;

constexpr std::string_view help_for_numbers =
    "a kernel takes `int64_t` for a schema's `int`, and `double` for its `float`";

/// Only libtorch's own comparison happens on load.
class SignatureComparison {
 public:
  using Convention = registration::Binding::Convention;

  SignatureComparison(const Schema& schema, const semantic::Function& kernel, Convention convention)
      : schema_(schema), kernel_(kernel), convention_(convention), parameters_(kernel.parameters) {
    if (!parameters_.empty() && torch::is_dispatch_key_set(parameters_[0].type.resolved)) {
      parameters_ = parameters_.subspan(1);
    }
    for (const semantic::Parameter& parameter : parameters_) {
      KernelType& type = types_.emplace_back(torch::kernel_type(parameter.type.resolved));
      is_symbolic_ = is_symbolic_ || (type.is_symbolic && !parameter.type.is_reference);
      has_unknown_ = has_unknown_ || type.has(KernelType::Status::Unknown);
    }
  }

  [[nodiscard]] std::optional<Misfit> first_misfit() const {
    if (parameters_.size() != schema_.arguments().size()) {
      return Misfit{
          fmt::format("the schema has {} but the kernel takes {}",
                      support::counted(schema_.arguments().size(), "argument"), parameters_.size()),
          harm_of_count(), schema_.arguments_span(), kernel_.where};
    }
    if (convention_ == Convention::Converted) return adapted_misfit(schema_, kernel_);
    // A type that is not known may be a `SymInt` by another name.
    const bool may_be_symbolic = has_unknown_ && !argument_misfit(true);
    const std::optional<Misfit> misfit = argument_misfit(is_symbolic_ || may_be_symbolic);
    return misfit ? misfit : result_misfit();
  }

 private:
  [[nodiscard]] bool is_stable() const { return convention_ == Convention::StableBox; }
  [[nodiscard]] std::string harm_of_count() const {
    return std::string(is_stable() ? "the library loads, and every call raises" : refused_on_load);
  }
  [[nodiscard]] std::string harm_of_type() const {
    return std::string(is_stable() ? "the library loads, and `TORCH_BOX` reads the bits of one "
                                     "type as the other"
                                   : refused_on_load);
  }

  [[nodiscard]] std::optional<Misfit> argument_misfit(bool is_symbolic) const {
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const Argument argument = schema_.arguments()[i];
      const Type type = argument.type();
      const bool fits =
          is_stable()   ? torch::survives_stable_stack(types_[i], type, torch::Direction::Argument)
          : is_symbolic ? torch::is_same_type(types_[i], type)
                        : torch::is_same_concrete_type(types_[i], type);
      if (fits) continue;
      return Misfit{
          reason_for(support::quote(argument.name()), type, types_[i], parameters_[i].type),
          harm_of_type(), argument.span(), place_of(parameters_[i]), help_for(types_[i], type)};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Misfit> result_misfit() const {
    const semantic::DeclaredType& result = kernel_.result;
    const KernelType whole = torch::kernel_type(result.resolved);
    if (whole.status == KernelType::Status::Unknown) return std::nullopt;
    const std::span<const KernelType> types =
        whole.is(TypeKind::Tuple) ? std::span(whole.elements) : std::span(&whole, 1);
    const Range<Argument> returns = schema_.returns();
    if (types.size() != returns.size()) {
      const bool is_none = returns.size() == 1 && returns[0].type().kind() == TypeKind::None;
      return Misfit{
          fmt::format("the schema has {} but the kernel returns {}",
                      support::counted(returns.size(), "return"), support::quote(result.spelling)),
          harm_of_count(), schema_.returns_span(), result.where,
          is_none ? "`None` counts as one return; write `-> ()` for none" : ""};
    }
    for (std::size_t i = 0; i < types.size(); ++i) {
      const Type type = returns[i].type();
      if (is_stable() ? torch::survives_stable_stack(types[i], type, torch::Direction::Result)
                      : torch::is_same_type(types[i], type)) {
        continue;
      }
      return Misfit{reason_for(fmt::format("return {}", i + 1), type, types[i], result),
                    harm_of_type(), returns[i].span(), result.where, help_for(types[i], type)};
    }
    return std::nullopt;
  }

  /// Where the two are spelt alike, it says what tells them apart.
  [[nodiscard]] std::string reason_for(const std::string& subject, Type type,
                                       const KernelType& ours,
                                       const semantic::DeclaredType& declared) const {
    const std::string start =
        fmt::format("{} is {} in the schema", subject, support::quote(torch_string(type)));
    const std::string written = support::quote(declared.spelling);
    if (ours.status == KernelType::Status::Refused && ours.kind == type.kind()) {
      return fmt::format("{}, which is {} in C++, but the kernel has {}", start,
                         type.kind() == TypeKind::Int ? "`int64_t`" : "`double`", written);
    }
    if (&declared == &kernel_.result) {
      return fmt::format("{} but the kernel returns {}", start, written);
    }
    if (torch::is_same_type(ours, type)) {
      return fmt::format("{}, but PyTorch does not take a kernel with {} for a symbolic one", start,
                         written);
    }
    const std::optional<std::string> inferred = torch::schema_spelling(ours);
    if (inferred && declared.spelling == torch_string(type)) {
      return fmt::format("{}, but the kernel's type stands for {}", start,
                         support::quote(*inferred));
    }
    return fmt::format("{} but {} in the kernel", start, written);
  }

  [[nodiscard]] std::string help_for(const KernelType& ours, Type type) const {
    if (ours.has(KernelType::Status::Refused)) return std::string(help_for_numbers);
    if (is_stable()) return {};
    if (torch::is_same_type(ours, type)) {
      return "take `SymInt`, `std::optional<SymInt>` and `SymIntArrayRef` by value";
    }
    if (torch::is_same_concrete_type(ours, type)) {
      return "a `SymInt` may be an `int64_t` only in an argument, and only if all of them are";
    }
    return {};
  }

  /// The type with the name, unless a macro has put them apart.
  static support::Location place_of(const semantic::Parameter& parameter) {
    support::Location place = parameter.type.where;
    const support::Location name = parameter.where;
    if (name.file == place.file && name.span.end > place.span.end) place.span.end = name.span.end;
    return place;
  }

  const Schema& schema_;
  const semantic::Function& kernel_;
  Convention convention_;
  std::span<const semantic::Parameter> parameters_;
  std::vector<KernelType> types_;
  bool is_symbolic_ = false;
  bool has_unknown_ = false;
};

}  // namespace

std::optional<Misfit> cpp_misfit(const Schema& schema, const semantic::Function& kernel,
                                 registration::Binding::Convention convention) {
  const auto hides_the_signature = [](const semantic::Parameter& parameter) {
    return parameter.kind == semantic::Parameter::Kind::Rest ||
           torch::is_stack_type(parameter.type.resolved);
  };
  if (kernel.is_disguised || kernel.is_method || schema.is_vararg() || schema.is_varret() ||
      std::ranges::any_of(kernel.parameters, hides_the_signature)) {
    return std::nullopt;
  }
  if (convention == registration::Binding::Convention::Flattened)
    return adapted_misfit(schema, kernel);
  return SignatureComparison(schema, kernel, convention).first_misfit();
}

}  // namespace schemacheck::project

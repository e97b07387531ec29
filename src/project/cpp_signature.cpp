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

/// The kernel's parameters, without a leading `DispatchKeySet`.
std::span<const semantic::Parameter> arguments_of(const semantic::Function& kernel) {
  const std::span<const semantic::Parameter> all = kernel.parameters;
  return all.subspan(!all.empty() && torch::is_dispatch_key_set(all[0].type.resolved) ? 1 : 0);
}

/// Compares a C++ signature with a schema, as libtorch does on load or the stable ABI does on a
/// call.
class SignatureComparison {
 public:
  using Convention = registration::Binding::Convention;

  SignatureComparison(const Schema& schema, const semantic::Function& kernel, Convention convention,
                      std::string_view noun)
      : schema_(schema),
        kernel_(kernel),
        convention_(convention),
        noun_(noun),
        parameters_(arguments_of(kernel)) {
    for (const semantic::Parameter& parameter : parameters_) {
      KernelType& type = types_.emplace_back(torch::kernel_type(parameter.type.resolved));
      // A call that passes a `SymInt` by reference is boxed, and still works.
      is_symbolic_ |= type.is_symbolic && (!parameter.type.is_reference || noun == "call");
      has_unknown_ = has_unknown_ || type.has(KernelType::Status::Unknown);
    }
  }

  [[nodiscard]] std::optional<Misfit> first_misfit() const {
    if (parameters_.size() != schema_.arguments().size()) {
      return Misfit{fmt::format("the schema has {} but the {} takes {}",
                                support::counted(schema_.arguments().size(), "argument"), noun_,
                                parameters_.size()),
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
      if (types_[i].has(KernelType::Status::Refused) && argument.name() == fmt::format("_{}", i)) {
        return Misfit{fmt::format("no schema type stands for {}",
                                  support::quote(parameters_[i].type.spelling)),
                      "PyTorch infers the schema from the kernel, which then does not compile",
                      argument.span(), place_of(parameters_[i]), std::string(help_for_numbers)};
      }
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
      return Misfit{fmt::format("the schema has {} but the {} returns {}",
                                support::counted(returns.size(), "return"), noun_,
                                support::quote(result.spelling)),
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

  /// Words the mismatch. If both types are spelt alike, it says what tells them apart.
  [[nodiscard]] std::string reason_for(const std::string& subject, Type type,
                                       const KernelType& ours,
                                       const semantic::DeclaredType& declared) const {
    const std::string start =
        fmt::format("{} is {} in the schema", subject, support::quote(torch_string(type)));
    const std::string written = support::quote(declared.spelling);
    if (ours.status == KernelType::Status::Refused && ours.kind == type.kind()) {
      return fmt::format("{}, which is {} in C++, but the {} has {}", start,
                         type.kind() == TypeKind::Int ? "`int64_t`" : "`double`", noun_, written);
    }
    if (&declared == &kernel_.result) {
      return fmt::format("{} but the {} returns {}", start, noun_, written);
    }
    if (torch::is_same_type(ours, type)) {
      return fmt::format("{}, but PyTorch does not take a kernel with {} for a symbolic one", start,
                         written);
    }
    const std::optional<std::string> inferred = torch::schema_spelling(ours);
    if (inferred && declared.spelling == torch_string(type)) {
      return fmt::format("{}, but the {}'s type stands for {}", start, noun_,
                         support::quote(*inferred));
    }
    return fmt::format("{} but {} in the {}", start, written, noun_);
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
  std::string_view noun_;
  std::span<const semantic::Parameter> parameters_;
  std::vector<KernelType> types_;
  bool is_symbolic_ = false;
  bool has_unknown_ = false;
};

}  // namespace

std::optional<Misfit> cpp_misfit(const Schema& schema, const semantic::Function& kernel,
                                 registration::Binding::Convention convention,
                                 std::string_view noun) {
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
  return SignatureComparison(schema, kernel, convention, noun).first_misfit();
}

std::optional<std::pair<const semantic::DeclaredType*, const semantic::DeclaredType*>>
signature_difference(const semantic::Function& left, const semantic::Function& right) {
  const auto mine = arguments_of(left);
  const auto theirs = arguments_of(right);
  if (left.is_disguised || right.is_disguised || mine.size() != theirs.size()) return std::nullopt;
  std::optional<std::pair<const semantic::DeclaredType*, const semantic::DeclaredType*>> first;
  for (std::size_t i = 0; i <= mine.size(); ++i) {
    const semantic::DeclaredType& one = i < mine.size() ? mine[i].type : left.result;
    const semantic::DeclaredType& other = i < mine.size() ? theirs[i].type : right.result;
    const KernelType one_type = torch::kernel_type(one.resolved);
    const KernelType other_type = torch::kernel_type(other.resolved);
    // The dispatcher keeps a second signature for the functions that take symbolic sizes.
    if ((one_type.is_symbolic && !one.is_reference) !=
        (other_type.is_symbolic && !other.is_reference))
      return std::nullopt;
    if (first || one_type.has(KernelType::Status::Unknown) ||
        other_type.has(KernelType::Status::Unknown))
      continue;
    if (one.is_reference != other.is_reference ||
        (one.is_reference && one.is_const != other.is_const) ||
        torch::are_distinct(one_type, other_type)) {
      first = {&one, &other};
    }
  }
  return first;
}

}  // namespace schemacheck::project

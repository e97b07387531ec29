#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/registry.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

/// One difference between two versions of an operator.
struct Change {
  std::string_view code;        ///< A rule of the group `compatibility`.
  bool breaking = false;        ///< Callers of the old version fail, or change meaning, on the new.
  bool breaks_forward = false;  ///< Callers of the new version do so on the old.
  /// Offsets into each version's text. Empty only where the operator itself is absent.
  std::optional<Span> old_span{};
  std::optional<Span> new_span{};
  std::string message{};
  std::string advice{};  ///< Who breaks, and what to do.
};

struct SCHEMACHECK_ABI_TAG Comparison {
  std::vector<Change> changes{};  ///< In the order of the new text; none if only spelling differs.
  bool breaking = false;          ///< Whether any change is.
  bool breaks_forward = false;
  /// PyTorch's `is_backward_compatible_with` and `check_forward_compatible_with`, called on the new
  /// version. False where it raises, and where a version is absent.
  bool torch_backward = false;
  bool torch_forward = false;
};

struct SCHEMACHECK_ABI_TAG OperatorChange {
  enum class Status : std::uint8_t { Added, Removed, Changed };

  std::string name;  ///< `ns::op.overload`
  Status status = Status::Changed;
  const Schema* old_schema = nullptr;  ///< Null if added.
  const Schema* new_schema = nullptr;  ///< Null if removed.
  Comparison comparison{};
  /// Keeps the schemas of temporary registries alive.
  std::shared_ptr<const void> owner{};

  /// A structured binding names the five members above `owner`.
  template <std::size_t Index>
  auto& get() noexcept {
    return std::get<Index>(std::tie(name, status, old_schema, new_schema, comparison));
  }
  template <std::size_t Index>
  [[nodiscard]] const auto& get() const noexcept {
    return std::get<Index>(std::tie(name, status, old_schema, new_schema, comparison));
  }
};

SCHEMACHECK_API Comparison compare(const Schema& old_schema, const Schema& new_schema);

/// `torch_backward` and `torch_forward` alone, with no allocation. PyTorch's verdicts can differ
/// from `breaking` and `breaks_forward`.
SCHEMACHECK_API bool is_backward_compatible(const Schema& old_schema,
                                            const Schema& new_schema) noexcept;
SCHEMACHECK_API bool is_forward_compatible(const Schema& old_schema,
                                           const Schema& new_schema) noexcept;

/// The removed and changed operators in the old order, then the added ones in the new order. The
/// schemas point into the registries.
SCHEMACHECK_API std::vector<OperatorChange> compare(const Registry& old_registry,
                                                    const Registry& new_registry);
/// The schemas of a temporary registry are copied, and live as long as their change.
SCHEMACHECK_API std::vector<OperatorChange> compare(const Registry&& old_registry,
                                                    const Registry& new_registry);
SCHEMACHECK_API std::vector<OperatorChange> compare(const Registry& old_registry,
                                                    const Registry&& new_registry);
SCHEMACHECK_API std::vector<OperatorChange> compare(const Registry&& old_registry,
                                                    const Registry&& new_registry);

}  // namespace schemacheck

template <>
struct std::tuple_size<schemacheck::OperatorChange> : std::integral_constant<std::size_t, 5> {};

template <std::size_t Index>
struct std::tuple_element<Index, schemacheck::OperatorChange>
    : std::remove_reference<decltype(std::declval<schemacheck::OperatorChange&>().get<Index>())> {};

#pragma once

#include <cstdint>
#include <string_view>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/range.hpp>

namespace schemacheck {

/// In the order in which PyTorch sorts the members of a union.
enum class TypeKind : std::uint8_t {
  AnyEnum,
  Tensor,
  Storage,
  Tuple,
  List,
  Dict,
  Float,
  Complex,
  Future,
  Await,
  RRef,
  Scalar,
  Int,  ///< Also written `DeviceIndex` and `ConstQuantizerPtr`.
  None,
  Str,  ///< Also written `Dimname`, in the releases that have it.
  Generator,
  Quantizer,
  Bool,
  Optional,
  Variable,
  Device,
  Stream,
  Class,
  Opaque,
  Capsule,
  QScheme,
  Layout,
  ScalarType,
  Any,
  AnyClass,
  SymInt,
  SymBool,
  Union,
  MemoryFormat,
};

/// A type as PyTorch understands it: unions are normalised, and `T??` is `T?`.
class SCHEMACHECK_API Type {
 public:
  explicit Type(detail::NodeRef node) noexcept : node_(node) {}

  /// The real kind, which PyTorch prints.
  [[nodiscard]] TypeKind kind() const noexcept;
  /// The kind that PyTorch compares: `Int` for `SymInt`, `ScalarType`, `Layout` and `MemoryFormat`.
  [[nodiscard]] TypeKind fake_kind() const noexcept;
  /// The name of a variable, a class or an opaque type; otherwise empty.
  [[nodiscard]] std::string_view name() const noexcept;
  /// What a container holds: one type for a list or an optional, key and value for a `Dict`.
  [[nodiscard]] Range<Type> elements() const noexcept;
  /// Covers the type's own alias annotation too.
  [[nodiscard]] Span span() const noexcept;
  [[nodiscard]] std::string_view spelling() const noexcept;

  /// Whether a value of this type can stand where `other` is expected.
  [[nodiscard]] bool is_subtype_of(Type other) const noexcept;
  /// Compares fake types, as PyTorch does: `SymInt` equals `int`, and all variables are equal.
  bool operator==(const Type& other) const noexcept;

 private:
  friend detail::Access;
  detail::NodeRef node_;
};

}  // namespace schemacheck

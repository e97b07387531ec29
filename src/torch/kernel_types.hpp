#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/type.hpp>

namespace schemacheck::torch {

/// A C++ type as the schema type that libtorch infers from it.
struct KernelType {
  enum class Status : std::uint8_t {
    Unknown,  // a template parameter, a custom class
    Known,
    Refused,  // such as `int` or `float`, which libtorch lets no kernel use
  };

  Status status = Status::Unknown;
  TypeKind kind = TypeKind::Any;  // `void` is an empty tuple
  std::vector<KernelType> elements{};
  /// One of the four types by which libtorch knows a symbolic kernel, if it is passed by value.
  bool is_symbolic = false;
  std::string pointee{};    // of an `intrusive_ptr`, which is unknown unless that is a custom class
  std::string_view name{};  // which tells apart the C++ types of one list or string

  [[nodiscard]] bool is(TypeKind wanted) const { return status == Status::Known && kind == wanted; }
  /// Whether it or any part of it has the status.
  [[nodiscard]] bool has(Status wanted) const;
};

/// Gives `namespace.Name` for a C++ class that is registered with PyTorch, and otherwise nothing.
using ClassNames = std::function<std::string(const std::string& spelling)>;

/// `spelling` has no aliases of the project, and no outer `const` or `&`.
KernelType kernel_type(std::string_view spelling);
/// As a schema writes it. Empty if a part is unknown.
std::optional<std::string> schema_spelling(const KernelType& type,
                                           const ClassNames& class_names = {});

/// A first parameter of this type is the dispatcher's, and no argument.
bool is_dispatch_key_set(std::string_view spelling);
/// A parameter of this type shows that the kernel works on the stack itself.
bool is_stack_type(std::string_view spelling);

/// Whether libtorch takes the two for the same type.
bool is_same_type(const KernelType& kernel, Type schema);
/// The same for an argument of a kernel that is not symbolic, which takes `int64_t` for a `SymInt`,
/// a list of them, or an optional one of either.
bool is_same_concrete_type(const KernelType& kernel, Type schema);

/// Whether two types that fit one schema type are surely different types of C++.
bool are_distinct(const KernelType& left, const KernelType& right);

enum class Direction : std::uint8_t { Argument, Result };
/// Whether a value survives the stable ABI's stack, which holds untyped words.
bool survives_stable_stack(const KernelType& kernel, Type schema, Direction direction);

}  // namespace schemacheck::torch

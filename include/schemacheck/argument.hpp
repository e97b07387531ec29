#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/range.hpp>
#include <schemacheck/type.hpp>

namespace schemacheck {

/// One name in an alias annotation.
class SCHEMACHECK_API AliasSet {
 public:
  explicit AliasSet(detail::NodeRef node) noexcept : node_(node) {}

  /// `a`, the wildcard `*`, or `$0`, `$1`... for the fresh set that a bare `!` stands for.
  [[nodiscard]] std::string_view name() const noexcept;
  [[nodiscard]] Span span() const noexcept;

 private:
  detail::NodeRef node_;
};

/// An alias annotation: `!`, `(a)`, `(a!)`, `(a -> *)`.
class SCHEMACHECK_API Alias {
 public:
  explicit Alias(detail::NodeRef node) noexcept : node_(node) {}

  [[nodiscard]] bool is_write() const noexcept;
  /// The sets before and after the call, in written order and without repeats.
  [[nodiscard]] Range<AliasSet> before() const noexcept;
  [[nodiscard]] Range<AliasSet> after() const noexcept;
  /// The annotation of a list's elements. In `Tensor(a!)[]` the list's own annotation is implied:
  /// it has no sets, an empty span and the write flag of its element, which is `(a!)`.
  [[nodiscard]] std::optional<Alias> element() const noexcept;
  [[nodiscard]] Span span() const noexcept;

  /// Compares the write flag, the sets by name in any order, and the element.
  bool operator==(const Alias& other) const noexcept;

 private:
  detail::NodeRef node_;
};

enum class ValueKind : std::uint8_t { None, Bool, Int, Float, Complex, String, Device, List };

/// A default: its spelling, and the value that PyTorch reads from it (`0x10` is 0 there).
class SCHEMACHECK_API Value {
 public:
  explicit Value(detail::NodeRef node) noexcept : node_(node) {}

  [[nodiscard]] ValueKind kind() const noexcept;
  /// An `Int`, a `Bool` as 0 or 1, or a `Device`'s index with -1 for none; otherwise 0.
  [[nodiscard]] std::int64_t integer() const noexcept;
  /// A `Float`, or a `Complex`'s imaginary part (a real part cannot be written); otherwise 0.
  [[nodiscard]] double number() const noexcept;
  /// A `String` with its escapes resolved, or a `Device`'s type; otherwise empty.
  [[nodiscard]] std::string_view string() const noexcept;
  /// A `List`'s values. `int[2] x=1` has two, both with the span of the `1`.
  [[nodiscard]] Range<Value> elements() const noexcept;
  [[nodiscard]] Span span() const noexcept;
  [[nodiscard]] std::string_view spelling() const noexcept;

  /// Compares kind and value: `1` equals `Mean`, but neither `1.0` nor `True`.
  bool operator==(const Value& other) const noexcept;

 private:
  detail::NodeRef node_;
};

/// An argument or a return.
class SCHEMACHECK_API Argument {
 public:
  explicit Argument(detail::NodeRef node) noexcept : node_(node) {}

  /// Empty for an unnamed return, whose `name_span` is then empty and follows the type.
  [[nodiscard]] std::string_view name() const noexcept;
  [[nodiscard]] Span name_span() const noexcept;
  [[nodiscard]] Type type() const noexcept;
  /// The N of `int[N]` as PyTorch reads it, and where N is written.
  [[nodiscard]] std::optional<std::int32_t> list_size() const noexcept;
  [[nodiscard]] Span list_size_span() const noexcept;
  /// The outermost annotation.
  [[nodiscard]] std::optional<Alias> alias() const noexcept;
  [[nodiscard]] std::optional<Value> default_value() const noexcept;
  [[nodiscard]] bool is_kwarg_only() const noexcept;
  /// Whether the outermost annotation has the write flag.
  [[nodiscard]] bool is_write() const noexcept;
  /// PyTorch takes every written keyword-only argument for an out argument.
  [[nodiscard]] bool is_out() const noexcept { return is_kwarg_only() && is_write(); }
  /// From the start of the type to the end of the name or default.
  [[nodiscard]] Span span() const noexcept;

  /// Compares name, fake type, list size, default, keyword-only flag and annotation.
  bool operator==(const Argument& other) const noexcept;

 private:
  detail::NodeRef node_;
};

}  // namespace schemacheck

#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>

#include <schemacheck/argument.hpp>
#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/range.hpp>

namespace schemacheck {

template <typename Item>
class OwningRange;

/// A parsed schema: immutable, safe to share between threads, and owner of a copy of its text.
/// All spans are offsets into `text()`. A moved-from schema can only be assigned or destroyed.
class SCHEMACHECK_API SCHEMACHECK_ABI_TAG Schema {
 public:
  Schema(const Schema& other);
  Schema(Schema&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Schema& operator=(Schema other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Schema() { ::operator delete(block_); }

  [[nodiscard]] std::string_view text() const noexcept SCHEMACHECK_BORROWS;
  [[nodiscard]] Dialect dialect() const noexcept;
  /// From the first token to the last.
  [[nodiscard]] Span span() const noexcept;

  /// With the namespace, if one is written: `aten::add`.
  [[nodiscard]] std::string_view name() const noexcept SCHEMACHECK_BORROWS;
  [[nodiscard]] Span name_span() const noexcept;
  /// `aten`, or empty.
  [[nodiscard]] std::string_view namespace_name() const noexcept SCHEMACHECK_BORROWS;
  [[nodiscard]] Span namespace_span() const noexcept;
  /// `add`.
  [[nodiscard]] std::string_view base_name() const noexcept SCHEMACHECK_BORROWS;
  /// `Tensor` in `aten::add.Tensor`. When absent it is empty, and its span follows the name.
  [[nodiscard]] std::string_view overload() const noexcept SCHEMACHECK_BORROWS;
  [[nodiscard]] Span overload_span() const noexcept;

  [[nodiscard]] Range<Argument> arguments() const noexcept;
  /// The argument list with its parentheses.
  [[nodiscard]] Span arguments_span() const noexcept;
  [[nodiscard]] Range<Argument> returns() const noexcept;
  /// Everything after the `->`.
  [[nodiscard]] Span returns_span() const noexcept;
  /// Whether the arguments, or the returns, end in `...`.
  [[nodiscard]] bool is_vararg() const noexcept;
  [[nodiscard]] bool is_varret() const noexcept;

  /// Whether any argument has the write flag.
  [[nodiscard]] bool is_mutable() const noexcept;
  /// Annotations inside a tuple, `Dict`, `Union` or `Future`, which PyTorch reads and discards.
  [[nodiscard]] Range<Alias> dropped_aliases() const noexcept;

  /// The three ranges of a temporary schema. Only templates may overload them so.
  template <typename Item = Argument>
  [[nodiscard]] OwningRange<Item> arguments() && {
    return {*this, &Schema::arguments};
  }
  template <typename Item = Argument>
  [[nodiscard]] OwningRange<Item> returns() && {
    return {*this, &Schema::returns};
  }
  template <typename Item = Alias>
  [[nodiscard]] OwningRange<Item> dropped_aliases() && {
    return {*this, &Schema::dropped_aliases};
  }

  /// PyTorch's equality: names, arguments, returns and both `...` flags, but not spelling.
  bool operator==(const Schema& other) const noexcept;
  /// Equal schemas have equal hashes.
  [[nodiscard]] std::size_t hash() const noexcept;

 private:
  friend detail::Access;
  explicit Schema(std::byte* block) noexcept : block_(block) {}

  std::byte* block_;
};

/// A range of a temporary schema. Once it has a name, as in a `for` loop, it reads its own copy of
/// the schema. Within the expression that made it, it is the plain `Range` of the original.
template <typename Item>
class OwningRange : public Range<Item> {
 public:
  OwningRange(const Schema& schema, Range<Item> (Schema::*part)() const noexcept)
      : Range<Item>((schema.*part)()), copy_(schema), part_(part) {}

  [[nodiscard]] auto begin() const& noexcept { return own().begin(); }
  [[nodiscard]] auto end() const& noexcept { return own().end(); }
  [[nodiscard]] Item operator[](std::size_t index) const& noexcept { return own()[index]; }
  [[nodiscard]] Item front() const& noexcept { return own().front(); }
  [[nodiscard]] Item back() const& noexcept { return own().back(); }

  [[nodiscard]] auto begin() && noexcept { return Range<Item>::begin(); }
  [[nodiscard]] auto end() && noexcept { return Range<Item>::end(); }
  [[nodiscard]] Item operator[](std::size_t index) && noexcept {
    return Range<Item>::operator[](index);
  }
  [[nodiscard]] Item front() && noexcept { return Range<Item>::front(); }
  [[nodiscard]] Item back() && noexcept { return Range<Item>::back(); }

 private:
  [[nodiscard]] Range<Item> own() const noexcept { return (copy_.*part_)(); }

  Schema copy_;
  Range<Item> (Schema::*part_)() const noexcept;
};

}  // namespace schemacheck

template <>
struct std::hash<schemacheck::Schema> {
  std::size_t operator()(const schemacheck::Schema& schema) const noexcept { return schema.hash(); }
};

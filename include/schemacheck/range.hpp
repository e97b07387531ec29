#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>

namespace schemacheck {
namespace detail {

struct Access;

/// Where a part of a schema lies in the schema's single block of memory.
struct NodeRef {
  const std::byte* block = nullptr;
  std::uint32_t offset = 0;
};

}  // namespace detail

/// A read-only sequence of parts of a schema. It and its items are views, passed by value and
/// valid while the schema lives, even after the schema is moved.
template <typename Item>
class Range {
 public:
  class Iterator;

  Range() = default;

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] Item operator[](std::size_t index) const noexcept {
    return Item(detail::NodeRef{block_, offsets_[index * stride_]});
  }
  [[nodiscard]] Item front() const noexcept { return (*this)[0]; }
  [[nodiscard]] Item back() const noexcept { return (*this)[size_ - 1]; }
  [[nodiscard]] Iterator begin() const noexcept { return {*this, 0}; }
  [[nodiscard]] Iterator end() const noexcept { return {*this, size_}; }

 private:
  friend detail::Access;

  const std::byte* block_ = nullptr;
  const std::uint32_t* offsets_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t stride_ = 1;  // 0 repeats one item
};

template <typename Item>
class Range<Item>::Iterator {
 public:
  using iterator_concept = std::random_access_iterator_tag;
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Item;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Item;

  Iterator() = default;
  Iterator(Range range, std::size_t index) noexcept : range_(range), index_(index) {}

  Item operator*() const noexcept { return range_[index_]; }
  Item operator[](difference_type steps) const noexcept { return *(*this + steps); }

  Iterator& operator+=(difference_type steps) noexcept {
    index_ += static_cast<std::size_t>(steps);
    return *this;
  }
  Iterator& operator-=(difference_type steps) noexcept { return *this += -steps; }
  Iterator& operator++() noexcept { return *this += 1; }
  Iterator& operator--() noexcept { return *this -= 1; }
  Iterator operator++(int) noexcept { return {range_, index_++}; }
  Iterator operator--(int) noexcept { return {range_, index_--}; }
  friend Iterator operator+(Iterator at, difference_type steps) noexcept { return at += steps; }
  friend Iterator operator+(difference_type steps, Iterator at) noexcept { return at += steps; }
  friend Iterator operator-(Iterator at, difference_type steps) noexcept { return at -= steps; }
  difference_type operator-(const Iterator& other) const noexcept {
    return static_cast<difference_type>(index_ - other.index_);
  }

  bool operator==(const Iterator& other) const noexcept { return index_ == other.index_; }
  auto operator<=>(const Iterator& other) const noexcept { return index_ <=> other.index_; }

 private:
  Range range_;
  std::size_t index_ = 0;
};

}  // namespace schemacheck

template <typename Item>
inline constexpr bool std::ranges::enable_borrowed_range<schemacheck::Range<Item>> = true;

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <vector>

namespace schemacheck::grammar {

/// Growing bytes, addressed by offset, that start inside the object. Outgrown buffers stay alive
/// until `clear`, so pointers into them can still be read.
template <std::uint32_t InlineSize>
class Arena {
 public:
  static constexpr std::uint32_t alignment = 4;
  static constexpr std::uint32_t slack = 64;  // every buffer is this much larger than its capacity

  Arena() { data_ = inline_buffer_.data(); }  // `= default` would let `Arena{}` zero the buffer
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool contains(const void* address) const {
    return !std::less<const void*>()(address, data_) &&
           std::less<const void*>()(address, data_ + size_);
  }
  void shrink_to(std::uint32_t size) { size_ = size; }

  /// Keeps the largest buffer for the next use.
  void clear() {
    size_ = 0;
    if (buffers_.size() > 1) buffers_.erase(buffers_.begin(), buffers_.end() - 1);
  }

  std::uint32_t allocate(std::size_t bytes) {
    const std::size_t end = size_ + (bytes + alignment - 1) / alignment * alignment;
    if (end > capacity_) [[unlikely]] {
      grow(end);
    }
    const std::uint32_t offset = size_;
    size_ = static_cast<std::uint32_t>(end);
    return offset;
  }

  /// Builds the node in place. Copying one that was just built would stall on its narrow stores.
  template <typename Node, typename... Fields>
  std::uint32_t add(const Fields&... fields) {
    static_assert(alignof(Node) <= alignment);
    const std::uint32_t offset = allocate(sizeof(Node));
    new (data_ + offset) Node{fields...};
    return offset;
  }

  std::uint32_t add_bytes(const void* bytes, std::size_t count) {
    const std::uint32_t offset = allocate(count);
    if (count != 0) std::memcpy(data_ + offset, bytes, count);
    return offset;
  }

  /// Copies a short run as a whole `slack`, which is faster than calling `memcpy`.
  template <std::uint32_t OtherSize>
  std::uint32_t add_bytes_from(const Arena<OtherSize>& other, std::uint32_t from,
                               std::size_t count) {
    if (count > slack) return add_bytes(other.data() + from, count);
    const std::uint32_t offset = allocate(count);
    std::memcpy(data_ + offset, other.data() + from, slack);
    return offset;
  }

  template <typename Node>
  [[nodiscard]] Node& at(std::uint32_t offset) const {
    return *reinterpret_cast<Node*>(data_ + offset);
  }

 private:
  [[gnu::noinline, gnu::cold]] void grow(std::size_t needed) {
    if (needed > std::numeric_limits<std::uint32_t>::max() / 2) throw std::bad_alloc();
    buffers_.push_back(std::make_unique_for_overwrite<std::byte[]>(2 * needed + slack));
    std::memcpy(buffers_.back().get(), data_, size_);
    data_ = buffers_.back().get();
    capacity_ = static_cast<std::uint32_t>(2 * needed);
  }

  std::byte* data_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = InlineSize;
  std::vector<std::unique_ptr<std::byte[]>> buffers_;
  alignas(16) std::array<std::byte, InlineSize + slack> inline_buffer_;
};

}  // namespace schemacheck::grammar

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace schemacheck::support {

inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15U + 1;
  return hash ^ hash >> 32U;
}

/// Several times as fast as `std::hash` for a name.
inline std::uint64_t hash_of_word(std::string_view word) {
  const auto load = [&](auto bytes, std::size_t at) -> std::uint64_t {
    std::memcpy(&bytes, word.data() + at, sizeof bytes);
    return bytes;
  };
  const std::size_t size = word.size();
  std::uint64_t hash = size;
  if (size < 4) {
    for (const char c : word) hash = hash << 8U | static_cast<unsigned char>(c);
    return mixed(hash, 0);
  }
  if (size < 8)
    return mixed(mixed(hash, 0), load(std::uint32_t{}, 0) << 32U | load(std::uint32_t{}, size - 4));
  for (std::size_t at = 0; at + 8 < size; at += 8) hash = mixed(hash, load(hash, at));
  return mixed(mixed(hash, load(hash, size - 8)), 0);
}

/// A hash table with no allocation for each entry. Adding to it moves the values.
template <typename Value>
class WordMap {
 public:
  struct Entry {
    std::string_view word;
    Value value;
  };

  /// In the order of adding.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  [[nodiscard]] const Value* find(std::string_view word) const {
    const std::uint32_t number = entries_.empty() ? 0 : numbers_[place_of(word)];
    return number != 0 ? &entries_[number - 1].value : nullptr;
  }
  [[nodiscard]] bool contains(std::string_view word) const { return find(word) != nullptr; }

  /// The word's value, which is `value` if the word is new.
  Value& add(std::string_view word, Value value = {}) {
    if (entries_.size() * 2 >= numbers_.size()) grow();
    std::uint32_t& number = numbers_[place_of(word)];
    if (number == 0) {
      entries_.push_back({word, std::move(value)});
      number = static_cast<std::uint32_t>(entries_.size());
    }
    return entries_[number - 1].value;
  }

 private:
  [[nodiscard]] std::size_t place_of(std::string_view word) const {
    const std::size_t mask = numbers_.size() - 1;
    std::size_t place = hash_of_word(word) & mask;
    while (numbers_[place] != 0 && entries_[numbers_[place] - 1].word != word)
      place = (place + 1) & mask;
    return place;
  }

  void grow() {
    numbers_.assign(std::max<std::size_t>(numbers_.size() * 4, 32), 0);
    entries_.reserve(numbers_.size() / 2);
    std::uint32_t number = 0;
    for (const Entry& entry : entries_) numbers_[place_of(entry.word)] = ++number;
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> numbers_;  // of entries, from 1; its size is a power of two
};

}  // namespace schemacheck::support

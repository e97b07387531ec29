#pragma once

#include <algorithm>
#include <bitset>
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

template <typename Bytes>
[[gnu::always_inline]] inline std::uint64_t load(std::string_view word, std::size_t at) {
  Bytes bytes;
  std::memcpy(&bytes, word.data() + at, sizeof bytes);
  return bytes;
}

/// The last eight bytes, or all of fewer. It tells apart words of one length up to eight.
[[gnu::always_inline]] inline std::uint64_t tail_of(std::string_view word) {
  const std::size_t size = word.size();
  if (size >= 8) return load<std::uint64_t>(word, size - 8);
  if (size >= 4) return load<std::uint32_t>(word, 0) << 32U | load<std::uint32_t>(word, size - 4);
  if (size >= 2) return load<std::uint16_t>(word, 0) << 16U | load<std::uint16_t>(word, size - 2);
  return size == 1 ? load<std::uint8_t>(word, 0) : 0;
}

/// For names, these two are several times as fast as `==` and `std::hash`, which make calls.
[[gnu::always_inline]] inline bool is_same_word(std::string_view word, std::string_view known) {
  if (word.size() != known.size()) return false;
  for (std::size_t at = 0; at + 8 < known.size(); at += 8) {
    if (load<std::uint64_t>(word, at) != load<std::uint64_t>(known, at)) return false;
  }
  return tail_of({word.data(), known.size()}) == tail_of(known);
}

inline std::uint64_t hash_of_word(std::string_view word) {
  std::uint64_t hash = word.size() * 0xD6E8FEB86659FD93U;
  for (std::size_t at = 0; at + 8 < word.size(); at += 8)
    hash = mixed(hash, load<std::uint64_t>(word, at));
  return mixed(mixed(hash, tail_of(word)), 0);
}

/// Tells most words from some others without hashing them.
class WordFilter {
 public:
  void add(std::string_view name) { bits_.set(bit_of(name)); }
  void add(const WordFilter& other) { bits_ |= other.bits_; }
  [[nodiscard]] bool may_have(std::string_view name) const { return bits_[bit_of(name)]; }

 private:
  static std::size_t bit_of(std::string_view name) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(name[i]); };
    return (byte(0) & 63U) << 6U |
           ((name.size() * 7 + byte(name.size() - 1) + byte(name.size() / 2) * 3U) & 63U);
  }

  std::bitset<4096> bits_;
};

/// The low half of `hash_of_word`, which is enough to place a word in a table.
using ShortHash = std::uint32_t;

inline ShortHash short_hash_of(std::string_view word) {
  return static_cast<ShortHash>(hash_of_word(word));
}

inline ShortHash short_hash_of(std::uint64_t number) {
  return static_cast<ShortHash>(mixed(0, number));
}
inline bool is_same_word(std::uint64_t number, std::uint64_t known) { return number == known; }

/// A hash table with no allocation for each entry. Adding to it moves the values.
template <typename Value, typename Word = std::string_view>
class WordMap {
 public:
  struct Entry {
    Word word;
    Value value;
  };

  /// Adds each of the words, which have a space between them.
  void add_each(std::string_view words, const Value& value) {
    while (!words.empty()) {
      const std::string_view word = words.substr(0, words.find(' '));
      add(word, value);
      words.remove_prefix(std::min(word.size() + 1, words.size()));
    }
  }

  /// In the order of adding.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  [[nodiscard]] const Value* find(Word word) const {
    return entries_.empty() ? nullptr : find(word, short_hash_of(word));
  }
  [[nodiscard]] const Value* find(Word word, ShortHash hash) const {
    const std::uint32_t number = entries_.empty() ? 0 : slots_[place_of(word, hash)].number;
    return number != 0 ? &entries_[number - 1].value : nullptr;
  }
  [[nodiscard]] bool contains(Word word) const { return find(word) != nullptr; }

  /// The word's value, which is `value` if the word is new.
  Value& add(Word word, Value value = {}) {
    if (entries_.size() * 2 >= slots_.size()) grow();
    const ShortHash hash = short_hash_of(word);
    Slot& slot = slots_[place_of(word, hash)];
    if (slot.number == 0) {
      entries_.push_back({word, std::move(value)});
      slot = {hash, static_cast<std::uint32_t>(entries_.size())};
    }
    return entries_[slot.number - 1].value;
  }

 private:
  /// With the hash at hand, a search touches no other word's text.
  struct Slot {
    ShortHash hash;
    std::uint32_t number;  // of an entry, from 1
  };

  [[nodiscard]] std::size_t place_of(Word word, ShortHash hash) const {
    for (std::size_t place = hash;; ++place) {
      const auto [its, number] = slots_[place &= slots_.size() - 1];
      if (number == 0 || (its == hash && is_same_word(entries_[number - 1].word, word)))
        return place;
    }
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(slots_.size() * 4, 16);
    entries_.reserve(size / 2);
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.number != 0) slots_[place_of(entries_[slot.number - 1].word, slot.hash)] = slot;
    }
  }

  std::vector<Entry> entries_;
  std::vector<Slot> slots_;  // its size is a power of two
};

template <typename Value>
using NumberMap = WordMap<Value, std::uint64_t>;

inline std::uint64_t number_of(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

/// The words of a text that outlives it.
struct WordSet : WordMap<bool> {
  explicit WordSet(std::string_view words) { add_each(words, true); }
};

}  // namespace schemacheck::support

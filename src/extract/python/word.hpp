#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>
#include <unordered_set>

namespace schemacheck::extract::python {

/// Stands for a name, and for a few that are much like it.
using Word = std::uint64_t;

/// Multiplying by it spreads the bits of a number.
inline constexpr Word golden_ratio = 0x9E3779B97F4A7C15U;

/// A hash of the length and both ends, which takes no loop.
inline Word word_of(std::string_view name) {
  if (name.size() < 4) {
    const auto at = [&](std::size_t index) {
      return Word{static_cast<unsigned char>(name[index])};
    };
    return name.empty() ? 0
                        : at(0) << 24U | at(name.size() / 2) << 16U | at(name.size() - 1) << 8U |
                              name.size();
  }
  const auto mix_ends = [&](auto first, auto last) {
    std::memcpy(&first, name.data(), sizeof first);
    std::memcpy(&last, name.data() + name.size() - sizeof last, sizeof last);
    return (first * golden_ratio ^ last) * 31 + name.size();
  };
  return name.size() < 8 ? mix_ends(std::uint32_t{}, std::uint32_t{}) : mix_ends(Word{}, Word{});
}

/// A set that is quick to say no.
class Words {
 public:
  Words() = default;
  Words(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) insert(word_of(name));
  }

  /// False if it was there.
  bool insert(Word word) {
    filter_.set(place_of(word));
    return words_.insert(word).second;
  }
  [[nodiscard]] bool contains(Word word) const {
    return filter_[place_of(word)] && words_.contains(word);
  }
  [[nodiscard]] bool empty() const { return words_.empty(); }

  friend bool operator==(const Words&, const Words&) = default;

 private:
  static constexpr unsigned filter_bits = 13;

  static std::size_t place_of(Word word) { return word * golden_ratio >> (64 - filter_bits); }

  std::bitset<1U << filter_bits> filter_;
  std::unordered_set<Word> words_;
};

/// For tables of names that are looked up at each node of a tree.
struct NameHash {
  std::size_t operator()(std::string_view name) const { return word_of(name); }
};

}  // namespace schemacheck::extract::python

#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "extract/python/module.hpp"

/// Resolving a name may parse the file that it comes from. Spelling alone therefore picks out the
/// names that may lead to an operator, and only those are resolved.
namespace schemacheck::extract::python {

/// Stands for a name, and for a few that are much like it.
using Word = std::uint64_t;

/// The length and seven of the bytes, which is several times as fast as a hash of them all.
inline Word word_of(std::string_view name) {
  Word word = name.size();
  if (name.empty()) return word;
  for (std::size_t sixths = 0; sixths <= 6; ++sixths) {
    word = word << 8U | static_cast<unsigned char>(name[(name.size() - 1) * sixths / 6]);
  }
  return word;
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

  static std::size_t place_of(Word word) {
    return word * 0x9E3779B97F4A7C15U >> (64 - filter_bits);
  }

  std::bitset<1U << filter_bits> filter_;
  std::unordered_set<Word> words_;
};

/// The names through which one file of a project may reach what another holds.
struct Leads {
  Words operators;  // and namespaces, and autograd functions
  Words probes;     // flags and functions that tell whether an operator is there

  friend bool operator==(const Leads&, const Leads&) = default;
};

/// A name whose value is a dotted name with `source` in it, or a class with such a base.
struct Renaming {
  Word name = 0;
  Word source = 0;
  bool is_global = false;

  friend bool operator==(const Renaming&, const Renaming&) = default;
};

std::vector<Renaming> find_renamings(const Module& module);
/// Adds to `found` each name that renames a word of `known` or of `found`.
void follow_renamings(std::span<const Renaming> renamings, const Words& known, Words& found);

}  // namespace schemacheck::extract::python

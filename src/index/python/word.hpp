#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <unordered_set>

#include "support/word_map.hpp"
#include "syntax/python/tree.hpp"

namespace schemacheck::index::python {

/// Stands for a name.
using Word = std::uint64_t;

inline Word word_of(std::string_view name) { return support::hash_of_word(name); }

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
  /// Takes names with a space between them.
  void insert_each(std::string_view names) {
    const support::WordSet all(names);
    for (const auto& entry : all.entries()) insert(word_of(entry.word));
  }
  [[nodiscard]] bool contains(Word word) const {
    return filter_[place_of(word)] && words_.contains(word);
  }
  /// Whether the node is a `Name` in the set. It seldom touches the text.
  [[nodiscard]] bool contains(syntax::python::Node node) const {
    return filter_[place_of(node.hash())] && node.is(syntax::python::Kind::Name) &&
           words_.contains(word_of(node.text()));
  }
  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] auto begin() const { return words_.begin(); }
  [[nodiscard]] auto end() const { return words_.end(); }

  friend bool operator==(const Words&, const Words&) = default;

 private:
  static constexpr unsigned filter_bits = 13;

  static std::size_t place_of(Word word) { return word % (1U << filter_bits); }

  std::bitset<1U << filter_bits> filter_;
  std::unordered_set<Word> words_;
};

}  // namespace schemacheck::index::python

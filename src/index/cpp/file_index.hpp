#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

/// Summaries of a file that are many times cheaper to make than its tokens. Each may claim too
/// much.
namespace schemacheck::index::cpp {

using NameHash = std::uint32_t;

NameHash hash_of_name(std::string_view name);

/// What stands before a file's parentheses.
struct FileIndex {
  std::vector<NameHash> functions{};  // that it may declare
  bool may_register = false;          // by what it spells itself
  bool has_outer_macro = false;       // a call of one at the start of a line
  bool has_classes = false;           // `class_<`
  bool has_directive_comments = false;

  friend bool operator==(const FileIndex&, const FileIndex&) = default;
};

FileIndex index_of(std::string_view text);

/// The names that a file may declare as classes, aliases or namespaces, or bring in by `using`.
class TypeIndex {
 public:
  explicit TypeIndex(std::string_view text);

  [[nodiscard]] bool may_have(NameHash name) const {
    return bits_[name % size] && bits_[(name >> 16U) % size];
  }
  [[nodiscard]] bool may_use_namespace() const { return may_use_namespace_; }

  friend bool operator==(const TypeIndex&, const TypeIndex&) = default;

 private:
  static constexpr std::size_t size = 4096;

  void add_heads(std::string_view text, std::string_view keyword);
  void add_words(std::string_view text);

  std::bitset<size> bits_;
  bool may_use_namespace_ = false;
};

}  // namespace schemacheck::index::cpp

#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "index/python/word.hpp"

namespace schemacheck::index::python {

/// The words that an index notes whatever they are attributes of.
class Vocabulary {
 public:
  Vocabulary();

  /// Both take words with a space between them. A common word counts only where it is called.
  void add(std::string_view words) { add_to(words_, words); }
  void add_common(std::string_view words) { add_to(common_, words); }

 private:
  friend class Indexer;

  void add_to(Words& set, std::string_view words);

  Words words_;
  Words common_;
  support::WordFilter filter_;
};

/// Stands in an index for a decorator that may hold a schema.
inline constexpr std::string_view schema_decorator = "->";

/// What one pass over the words of a file shows. Most files are never read more closely. Comments
/// and strings count as code, so it may say too much.
struct FileIndex {
  FileIndex(std::string_view text, const Vocabulary& vocabulary);

  [[nodiscard]] bool has(std::string_view word) const {
    return std::ranges::count(words, word_of(word)) > 0;
  }
  [[nodiscard]] bool has_any(const Words& some) const {
    return std::ranges::any_of(words, [&](Word word) { return some.contains(word); });
  }
  friend bool operator==(const FileIndex&, const FileIndex&) = default;

  /// What it imports, the attributes of that, and the vocabulary. After `import *` or
  /// `import_module`, every word.
  std::vector<Word> words;
};

}  // namespace schemacheck::index::python

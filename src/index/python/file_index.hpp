#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "index/python/word.hpp"

namespace schemacheck::index::python {

/// A name whose value is a dotted name with `source` in it, or a class with such a base.
struct Renaming {
  Word name = 0;
  Word source = 0;
  bool is_global = false;

  friend bool operator==(const Renaming&, const Renaming&) = default;
};

/// What a search of a file's text shows. Most files are never read more closely than this.
struct FileIndex {
  bool names_torch = false;    // `torch.ops`, or `torch.autograd.Function`
  bool has_directive = false;  // a comment that suppresses findings

  // What it may take from other files of the tree:
  bool has_star = false;
  std::vector<Word> names{};          // after `from ... import`
  std::vector<Word> modules{};        // by their own names, not by what it calls them
  std::vector<Word> attributes{};     // of those modules, or after `*` every name
  std::vector<Renaming> renamings{};  // with `as`

  friend bool operator==(const FileIndex&, const FileIndex&) = default;
};

using NameTest = std::function<bool(std::string_view)>;

FileIndex index_file(std::string_view text, const NameTest& is_always_external,
                     const NameTest& may_name_module);

}  // namespace schemacheck::index::python

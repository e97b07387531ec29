#pragma once

#include <string_view>
#include <vector>

#include "registration/python/words.hpp"

namespace schemacheck::registration::python {

class ImportPaths;

/// What a search of a file's text shows. Most files are never read more closely than this.
struct Sketch {
  bool names_torch = false;    // `torch.ops`, or `torch.autograd.Function`
  bool has_directive = false;  // a comment that suppresses findings

  // What it may take from other files of the tree:
  bool has_star = false;
  std::vector<Word> names{};          // after `from ... import`
  std::vector<Word> modules{};        // by their own names, not by what it calls them
  std::vector<Word> attributes{};     // of those modules, or after `*` every name
  std::vector<Renaming> renamings{};  // with `as`

  friend bool operator==(const Sketch&, const Sketch&) = default;
};

Sketch make_sketch(std::string_view text, const ImportPaths& paths);

}  // namespace schemacheck::registration::python

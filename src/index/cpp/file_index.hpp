#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "support/word_map.hpp"

namespace schemacheck::index::cpp {

using NameHash = std::uint32_t;

struct MacroTable {
  /// For each macro of a project, what follows its name in each of its definitions.
  support::WordMap<std::vector<std::string_view>> definitions;
  std::vector<std::string_view> sorted_names;
};

/// All operator functions have one hash.
NameHash hash_of_name(std::string_view name);

/// The name that a file counts as declaring if it has a `using namespace`.
inline constexpr std::string_view using_directive = "namespace";

/// What a file may declare outside its functions, whichever definitions its macros have.
struct FileIndex {
  /// Whether the name starts with one of `pieces`, and ends with one or with a number.
  [[nodiscard]] bool may_paste(std::string_view name) const;

  std::vector<NameHash> functions{};
  std::vector<NameHash> others{};  // classes, aliases and constants
  std::vector<NameHash> pieces{};  // the words that its macros may paste together, sorted
  /// It uses a macro that names a library, or has `NAME(...) {` with what may be definitions.
  bool registers_by_macro = false;

  friend bool operator==(const FileIndex&, const FileIndex&) = default;
};

/// What follows a macro's name in the definitions of it that one file sees.
using VisibleDefinitions = std::function<std::vector<std::string_view>(std::string_view name)>;

/// Reads the tokens between the bodies of functions, and those of the macros among them.
FileIndex index_file(std::string_view text, const MacroTable& macros,
                     const VisibleDefinitions& visible);

}  // namespace schemacheck::index::cpp

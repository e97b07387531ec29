#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "index/python/word.hpp"
#include "semantic/python/symbol.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::semantic::python {

/// Whether an absolute import names something that is never the project's own.
bool is_always_external(std::string_view dotted);

/// Finds the file that an import names, with no `sys.path` to go by.
class ImportPaths {
 public:
  explicit ImportPaths(const support::Snapshot& snapshot);

  /// A `Module`, or something `External`.
  [[nodiscard]] Symbol find(FileId from, unsigned level, std::string_view dotted) const;
  /// Unknown if `package` is a plain module.
  [[nodiscard]] Symbol submodule(const Symbol& package, std::string_view name) const;

 private:
  /// What lies at a path without its ending.
  struct Place {
    std::optional<FileId> file{};
    bool is_folder = false;

    [[nodiscard]] bool is_package() const { return file && is_folder; }
    friend bool operator==(const Place&, const Place&) = default;
  };
  struct Layout {
    std::unordered_set<std::string> folders;       // with a Python file at any depth
    std::string common;                            // the innermost that holds them all
    std::vector<std::pair<Word, FileId>> modules;  // by name, sorted
  };
  /// Where a file's imports start from.
  struct Home {
    std::string folder;
    std::string root;  // the nearest, or else the folder

    friend bool operator==(const Home&, const Home&) = default;
  };
  [[nodiscard]] Layout survey() const;
  [[nodiscard]] Place look_at(const std::string& path) const;
  [[nodiscard]] bool is_package(std::string_view folder) const;
  [[nodiscard]] bool is_root(std::string_view folder) const;
  [[nodiscard]] std::vector<std::string> roots_above(std::string folder) const;
  [[nodiscard]] Home home_of(FileId file) const;
  [[nodiscard]] std::string module_path(FileId file) const;
  [[nodiscard]] bool is_installed(const std::string& path) const;
  [[nodiscard]] std::string package_name(std::string folder) const;
  [[nodiscard]] Symbol module_at(std::string path, std::string dotted) const;
  [[nodiscard]] Symbol descend(Symbol package, std::string_view dotted) const;
  [[nodiscard]] Symbol find_in_common(std::string_view top, std::string_view rest) const;
  [[nodiscard]] Symbol find_nearest(const std::string& folder, std::string_view dotted,
                                    bool must_be_installed) const;
  [[nodiscard]] Symbol find_absolute(const std::string& folder, std::string_view dotted) const;

  const support::Snapshot& snapshot_;
  support::Derived<Layout> layout_;
  support::DerivedMap<std::string, Place> places_;
  support::DerivedMap<std::string, std::vector<std::string>> roots_;
  support::DerivedMap<FileId, Home> homes_;
  support::DerivedMap<FileId, bool> extends_path_;     // whether it mentions `sys.path`
  support::DerivedMap<std::string, Symbol> absolute_;  // by `ROOT DOTTED`
};

}  // namespace schemacheck::semantic::python

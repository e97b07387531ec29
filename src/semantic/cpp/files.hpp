#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/cpp/project_index.hpp"
#include "semantic/cpp/source_tree.hpp"
#include "support/derived.hpp"
#include "syntax/cpp/outline.hpp"

namespace schemacheck::semantic::cpp {

/// All that is known of each C++ file, from the cheapest up. Each part is made on demand, once.
class Files {
 public:
  explicit Files(const support::Snapshot& snapshot);

  [[nodiscard]] const support::Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] const SourceTree& tree() const { return tree_.get(); }
  [[nodiscard]] const index::cpp::ProjectIndex& index() const { return index_; }
  [[nodiscard]] const syntax::cpp::Directives& directives(FileId file) const {
    return directives_.get(file);
  }

  [[nodiscard]] const syntax::cpp::Unit& unit(FileId file) const { return units_.get(file); }
  [[nodiscard]] const syntax::cpp::Outline& outline(FileId file) const {
    return *outlines_.get(file);
  }
  [[nodiscard]] syntax::cpp::Expansion parameters_of(
      const syntax::cpp::Declaration& function) const {
    return syntax::cpp::parameters_of(unit(function.file), function);
  }
  /// The headers of the file's unit that may declare the name, the most directly included first.
  [[nodiscard]] std::vector<FileId> headers_declaring(FileId file, std::string_view name) const;
  /// Each `using namespace` of the file and its headers, once.
  [[nodiscard]] const std::vector<syntax::cpp::Name>& usings(FileId file) const {
    return usings_.get(file).names;
  }
  /// The files being checked that may declare a function of that name.
  [[nodiscard]] const SourceTree::FileSet& declaring(std::string_view name) const {
    return declaring_.get(std::string(name));
  }

 private:
  template <typename Value>
  using ByFile = support::DerivedMap<FileId, Value>;

  /// Has no `==`, since equal names may view another text.
  struct Usings {
    std::vector<syntax::cpp::Name> names;
  };

  [[nodiscard]] std::optional<FileId> find_header(FileId includer,
                                                  const syntax::cpp::Include& include) const;
  [[nodiscard]] std::vector<std::optional<FileId>> find_includes(FileId file) const;
  [[nodiscard]] syntax::cpp::Unit make_unit(FileId file) const;
  [[nodiscard]] std::unique_ptr<syntax::cpp::Outline> make_outline(FileId file) const;

  [[nodiscard]] Usings find_usings(FileId file) const;

  const support::Snapshot& snapshot_;
  support::Derived<SourceTree> tree_;
  index::cpp::ProjectIndex index_;
  support::DerivedMap<std::string, SourceTree::FileSet> declaring_;
  support::DerivedMap<std::string, SourceTree::FileSet> by_ending_;
  ByFile<syntax::cpp::Directives> directives_;
  ByFile<std::vector<std::optional<FileId>>> includes_;
  ByFile<syntax::cpp::Unit> units_;
  ByFile<std::unique_ptr<syntax::cpp::Outline>> outlines_;

  ByFile<Usings> usings_;
};

}  // namespace schemacheck::semantic::cpp

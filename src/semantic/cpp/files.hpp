#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "index/cpp/file_index.hpp"
#include "semantic/cpp/source_tree.hpp"
#include "support/derived.hpp"
#include "syntax/cpp/outline.hpp"

namespace schemacheck::semantic::cpp {

using index::cpp::FileIndex;
using index::cpp::hash_of_name;
using index::cpp::NameHash;
using index::cpp::TypeIndex;

/// All that is known of each C++ file, from the cheapest up. Each part is made on demand, once.
class Files {
 public:
  struct Seen {
    FileId file;
    const TypeIndex* types;
    bool is_indexed;  // so that `declaring` speaks for it
  };

  explicit Files(const support::Snapshot& snapshot);

  [[nodiscard]] const support::Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] const SourceTree& tree() const { return tree_.get(); }
  [[nodiscard]] const FileIndex& index_of(FileId file) const { return indexes_.get(file); }
  [[nodiscard]] const syntax::cpp::Directives& directives(FileId file) const {
    return directives_.get(file);
  }
  /// The file that each of its `includes` names, if there is one.
  [[nodiscard]] const std::vector<std::optional<FileId>>& includes(FileId file) const {
    return includes_.get(file);
  }
  [[nodiscard]] const syntax::cpp::Unit& unit(FileId file) const { return units_.get(file); }
  [[nodiscard]] const syntax::cpp::Outline& outline(FileId file) const {
    return *outlines_.get(file);
  }
  [[nodiscard]] syntax::cpp::Expansion parameters_of(
      const syntax::cpp::Declaration& function) const {
    return syntax::cpp::parameters_of(unit(function.file), function);
  }
  /// The headers of the file's unit.
  [[nodiscard]] const std::vector<Seen>& seen_by(FileId file) const {
    return seen_.get(file).headers;
  }
  /// Each `using namespace` of the file and its headers, once.
  [[nodiscard]] const std::vector<syntax::cpp::Name>& usings(FileId file) const {
    return usings_.get(file).names;
  }
  /// The files whose indexes have the name as a function's, by id.
  [[nodiscard]] const std::vector<FileId>& declaring(std::string_view name) const {
    return declaring_.get(hash_of_name(name));
  }

 private:
  template <typename Value>
  using ByFile = support::DerivedMap<FileId, Value>;
  /// Has no `==`, since equal pointers may point to other indexes.
  struct AllSeen {
    std::vector<Seen> headers;
  };
  /// Has no `==`, since equal names may view another text.
  struct Usings {
    std::vector<syntax::cpp::Name> names;
  };
  /// The entries of all indexes, in buckets by the low bits of their hashes.
  struct Index {
    struct Entry {
      NameHash name;
      FileId file;
    };
    std::vector<std::uint32_t> bucket_starts;
    std::vector<Entry> entries;
  };

  [[nodiscard]] Index make_index() const;
  [[nodiscard]] std::vector<FileId> find_declaring(NameHash hash) const;
  [[nodiscard]] std::vector<std::optional<FileId>> find_includes(FileId file) const;
  [[nodiscard]] syntax::cpp::Unit make_unit(FileId file) const;
  [[nodiscard]] std::unique_ptr<syntax::cpp::Outline> make_outline(FileId file) const;
  [[nodiscard]] std::vector<Seen> find_seen(FileId file) const;
  [[nodiscard]] Usings find_usings(FileId file) const;

  const support::Snapshot& snapshot_;
  support::Derived<SourceTree> tree_;
  support::Derived<Index> index_;
  /// By hash, so that a new name in one file leaves what depends on the others as it is.
  support::DerivedMap<std::uint64_t, std::vector<FileId>> declaring_;
  ByFile<FileIndex> indexes_;
  ByFile<TypeIndex> type_indexes_;
  ByFile<syntax::cpp::Directives> directives_;
  ByFile<std::vector<std::optional<FileId>>> includes_;
  ByFile<syntax::cpp::Unit> units_;
  ByFile<std::unique_ptr<syntax::cpp::Outline>> outlines_;
  ByFile<AllSeen> seen_;
  ByFile<Usings> usings_;
};

}  // namespace schemacheck::semantic::cpp

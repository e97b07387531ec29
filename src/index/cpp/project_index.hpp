#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "index/cpp/directive_index.hpp"
#include "index/cpp/file_index.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::index::cpp {

using support::FileId;

/// Says which C++ files can matter to a question, so that the others are not parsed.
class ProjectIndex {
 public:
  /// The files whose macros a file sees, itself among them.
  using UnitFiles = std::function<std::vector<FileId>(FileId)>;

  ProjectIndex(const support::Snapshot& snapshot, UnitFiles unit_files);

  /// Those that are being checked, and the neighbours that they include.
  [[nodiscard]] const std::vector<FileId>& files() const { return files_.get(); }
  [[nodiscard]] const DirectiveIndex& directives(FileId file) const {
    return directives_.get(file);
  }
  /// Outside its functions, or by what it spells in them.
  [[nodiscard]] bool may_register(FileId file) const {
    return declarations_.get(file).registers_by_macro || directives(file).names_library;
  }
  /// The files that may declare the name outside their functions, sorted.
  [[nodiscard]] const std::vector<FileId>& declaring(std::string_view name) const {
    return declaring_.get(std::string(name));
  }

  /// The same for a function alone.
  [[nodiscard]] std::vector<FileId> declaring_function(std::string_view name) const {
    return find_declaring(name, true);
  }

 private:
  /// Files by hash, in buckets by the hashes' low bits.
  class Postings {
   public:
    Postings(const ProjectIndex& index, std::vector<NameHash> FileIndex::*hashes);
    void append(NameHash hash, std::vector<FileId>& files) const;

   private:
    std::vector<std::uint32_t> bucket_starts_;
    std::vector<std::pair<NameHash, FileId>> entries_;
  };

  [[nodiscard]] std::vector<FileId> find_files() const;
  [[nodiscard]] MacroTable find_macros() const;
  [[nodiscard]] FileIndex find_declarations(FileId file) const;
  [[nodiscard]] std::vector<FileId> find_declaring(std::string_view name, bool is_function) const;

  const support::Snapshot& snapshot_;
  UnitFiles unit_files_;
  support::DerivedMap<FileId, DirectiveIndex> directives_;
  support::Derived<std::vector<FileId>> files_;
  support::Derived<MacroTable> macros_;
  support::DerivedMap<FileId, FileIndex> declarations_;
  support::Derived<Postings> functions_;
  support::Derived<Postings> others_;
  support::Derived<Postings> pieces_;
  /// So that a new name in one file leaves what depends on the others as it is.
  support::DerivedMap<std::string, std::vector<FileId>> declaring_;
};

}  // namespace schemacheck::index::cpp

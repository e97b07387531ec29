#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "index/python/file_index.hpp"
#include "semantic/python/symbol.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::semantic::python {

using index::python::FileIndex;

class ImportPaths;

/// Something that a file imports from another of the tree, at any depth of its code.
struct ImportedName {
  FileId file = 0;
  std::string name{};   // empty for the module itself, or `*`
  std::string local{};  // what the importer calls it; of `import a.b`, `b`

  friend bool operator==(const ImportedName&, const ImportedName&) = default;
};

/// The Python files of a project, and what their names stand for. Any thread may call it, and so
/// may a `support::Derived` value.
class Modules {
 public:
  /// Tells which operator a `Function` or a `Value` is, as the result of `custom_op` is one.
  using OperatorObjects = std::function<std::optional<OperatorName>(const Symbol&)>;

  explicit Modules(const support::Snapshot& snapshot, OperatorObjects operator_objects = {});
  ~Modules();

  [[nodiscard]] const support::Snapshot& snapshot() const { return snapshot_; }

  // These four parse no file.
  [[nodiscard]] std::span<const FileId> files() const;
  /// Whether the text holds `word`, even in a comment or in a longer word.
  [[nodiscard]] bool mentions(FileId file, std::string_view word) const;
  [[nodiscard]] const FileIndex& index(FileId file) const { return indexes_.get(file); }
  [[nodiscard]] std::span<const ImportedName> imports(FileId file) const;

  [[nodiscard]] const Module& module(FileId file) const;

  /// Follows names, attributes, imports, aliases and `getattr` with a literal.
  [[nodiscard]] Symbols symbols(const Module& module, Syntax expression) const;
  /// The only one of `symbols`, leaving out a fallback of `None`; otherwise a `Variable` or
  /// unknown.
  [[nodiscard]] Symbol symbol(const Module& module, Syntax expression) const;
  /// The same for a name that is not in the tree, such as one in a quoted hint, as if it stood at
  /// `place`.
  [[nodiscard]] Symbol symbol(const Module& module, std::string_view name, Syntax place) const;
  /// An attribute. Of a module it is a global as the module leaves it, or else a submodule.
  [[nodiscard]] Symbol member(const Symbol& owner, std::string_view name) const;
  /// What an `Alias` of an `Import` or an `ImportFrom` binds. For `*`, the module.
  [[nodiscard]] Symbol imported(const Module& module, Syntax statement, Syntax alias) const;
  /// The `Module` or `External` that `from` imports as `dotted` after `level` dots.
  [[nodiscard]] Symbol find_module(FileId from, unsigned level, std::string_view dotted) const;

  [[nodiscard]] const ImportPaths& paths() const { return *paths_; }
  /// Only for `Body::resolve` and for uses: registrations must not ask, since they give the answer.
  [[nodiscard]] std::optional<OperatorName> operator_object(const Symbol& symbol) const;

 private:
  const support::Snapshot& snapshot_;
  OperatorObjects operator_objects_;
  std::unique_ptr<const ImportPaths> paths_;
  support::Derived<std::vector<FileId>> files_;
  support::DerivedMap<FileId, FileIndex> indexes_;
  support::DerivedMap<FileId, std::vector<ImportedName>> imports_;
  support::DerivedMap<FileId, std::unique_ptr<const Module>> modules_;
};

}  // namespace schemacheck::semantic::python

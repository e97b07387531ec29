#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "index/python/file_index.hpp"
#include "models/wrappers.hpp"
#include "semantic/python/symbol.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::semantic::python {

using index::python::FileIndex;

class ImportPaths;

/// The Python files of a project, and what their names stand for. Any thread may call it, and so
/// may a `support::Derived` value.
class Modules {
 public:
  /// Tells which operator a `Function` or a `Value` is, as the result of `custom_op` is one.
  using OperatorObjects = std::function<std::optional<OperatorName>(const Symbol&)>;

  explicit Modules(const support::Snapshot& snapshot,
                   models::Wrappers wrappers = models::Wrappers(),
                   index::python::Vocabulary vocabulary = {},
                   OperatorObjects operator_objects = {});
  ~Modules();

  [[nodiscard]] const support::Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] const models::Wrappers& wrappers() const { return wrappers_; }

  // These four parse no file.
  [[nodiscard]] std::span<const FileId> files() const;
  /// Those that may use `torch.compile` or another tracer.
  [[nodiscard]] std::span<const FileId> tracing_files() const { return tracing_files_.get(); }
  /// Whether the text holds `word`, even in a comment or in a longer word.
  [[nodiscard]] bool mentions(FileId file, std::string_view word) const;
  [[nodiscard]] const FileIndex& index(FileId file) const { return indexes_.get(file); }

  [[nodiscard]] const Module& module(FileId file) const;

  /// Follows names, attributes, imports, aliases and `getattr` with a literal.
  [[nodiscard]] Symbols symbols(const Module& module, Syntax expression) const;
  /// The only one of `symbols`, leaving out a fallback of `None`; otherwise a `Variable` or
  /// unknown.
  [[nodiscard]] Symbol symbol(const Module& module, Syntax expression) const;
  /// An attribute. Of a module it is a global as the module leaves it, or else a submodule.
  [[nodiscard]] Symbol member(const Symbol& owner, std::string_view name) const;
  /// The module that an `ImportFrom` names, or that an `Alias` of an `Import` binds.
  [[nodiscard]] Symbol imported(const Module& module, Syntax import) const;
  /// The module that binds a global of `file`: that one, or one that `import *` takes it from.
  [[nodiscard]] const Module* binder(FileId file, std::string_view name) const;
  /// What a name that no module binds is: built in, or from an external `import *`.
  [[nodiscard]] Symbol unbound(const Module& module, std::string_view name) const;

  [[nodiscard]] const ImportPaths& paths() const { return *paths_; }
  /// Registrations must not ask, since they give the answer.
  [[nodiscard]] std::optional<OperatorName> operator_object(const Symbol& symbol) const;

 private:
  const support::Snapshot& snapshot_;
  models::Wrappers wrappers_;
  index::python::Vocabulary vocabulary_;
  OperatorObjects operator_objects_;
  std::unique_ptr<const ImportPaths> paths_;
  support::Derived<std::vector<FileId>> files_;
  support::DerivedMap<FileId, FileIndex> indexes_;
  support::Derived<std::vector<FileId>> tracing_files_;
  support::DerivedMap<FileId, std::unique_ptr<const Module>> modules_;
};

bool is_builtin(std::string_view name);

}  // namespace schemacheck::semantic::python

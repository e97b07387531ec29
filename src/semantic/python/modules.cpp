#include "semantic/python/modules.hpp"

#include "index/python/import_scan.hpp"
#include "semantic/python/import_paths.hpp"
#include "semantic/python/resolver.hpp"
#include "support/search.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

using index::python::scan_imports;
using index::python::WrittenImport;

std::vector<FileId> python_files(const support::Snapshot& snapshot) {
  std::vector<FileId> files;
  for (const FileId file : snapshot.files()) {
    if (snapshot.language(file) == support::Language::Python) files.push_back(file);
  }
  return files;
}

std::vector<ImportedName> resolve_imports(const Modules& modules, FileId file) {
  std::vector<ImportedName> found;
  const auto add = [&](const Symbol& module, std::string_view name, std::string_view local) {
    if (module.file && !local.empty())
      found.push_back({*module.file, std::string(name), std::string(local)});
  };
  scan_imports(modules.snapshot().text(file), [&](const WrittenImport& import) {
    const Symbol module = modules.find_module(file, import.level, import.module);
    const std::string top = import.module.substr(0, import.module.find('.'));
    for (const auto& [name, local] : import.aliases) {
      if (name.empty()) {
        add(module, "", local.empty() ? last_name(import.module) : local);
        if (local.empty() && top != import.module) add(modules.find_module(file, 0, top), "", top);
      } else if (module.is == Symbol::Is::Module) {
        add(module, name, local.empty() ? name : local);
        add(modules.paths().submodule(module, name), "", local.empty() ? name : local);
      }
    }
  });
  return found;
}

}  // namespace

Modules::Modules(const support::Snapshot& snapshot, OperatorObjects operator_objects)
    : snapshot_(snapshot),
      operator_objects_(std::move(operator_objects)),
      paths_(std::make_unique<ImportPaths>(snapshot)),
      files_(snapshot.clock(), [this] { return python_files(snapshot_); }),
      indexes_(snapshot.clock(),
               [this](FileId file) {
                 return index::python::index_file(
                     snapshot_.text(file), is_always_external,
                     [this](std::string_view name) { return paths_->may_name_module(name); });
               }),
      imports_(snapshot.clock(), [this](FileId file) { return resolve_imports(*this, file); }),
      modules_(snapshot.clock(),
               [this](FileId file) { return std::make_unique<Module>(*this, file); }) {}

Modules::~Modules() = default;

std::span<const FileId> Modules::files() const { return files_.get(); }

bool Modules::mentions(FileId file, std::string_view word) const {
  return support::search(snapshot_.text(file), word) != std::string_view::npos;
}

std::span<const ImportedName> Modules::imports(FileId file) const { return imports_.get(file); }

const Module& Modules::module(FileId file) const { return *modules_.get(file); }

Symbols Modules::symbols(const Module& module, Syntax expression) const {
  Symbols found = Resolver(*this).expression(module, expression);
  if (found.empty()) found.emplace_back();
  return found;
}

Symbol Modules::symbol(const Module& module, Syntax expression) const {
  return only_symbol(Resolver(*this).expression(module, expression));
}

Symbol Modules::symbol(const Module& module, std::string_view name, Syntax place) const {
  return only_symbol(Resolver(*this).name(module, name, place));
}

Symbol Modules::member(const Symbol& owner, std::string_view name) const {
  return only_symbol(Resolver(*this).member(owner, name));
}

Symbol Modules::imported(const Module& module, Syntax statement, Syntax alias) const {
  return only_symbol(Resolver(*this).imported(module, statement, alias));
}

Symbol Modules::find_module(FileId from, unsigned level, std::string_view dotted) const {
  return paths_->find(from, level, dotted);
}

std::optional<OperatorName> Modules::operator_object(const Symbol& symbol) const {
  return operator_objects_ ? operator_objects_(symbol) : std::nullopt;
}

}  // namespace schemacheck::semantic::python

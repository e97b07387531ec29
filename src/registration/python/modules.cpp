#include "registration/python/modules.hpp"

#include "registration/python/import_paths.hpp"
#include "registration/python/import_scan.hpp"
#include "registration/python/resolver.hpp"
#include "registration/python/walk.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::python {
namespace {

std::vector<FileId> python_files(const support::Snapshot& snapshot) {
  std::vector<FileId> files;
  for (const FileId file : snapshot.files()) {
    if (snapshot.language(file) == support::Language::Python) files.push_back(file);
  }
  return files;
}

std::vector<ImportedName> resolve_imports(const Modules& modules, FileId file) {
  std::vector<ImportedName> found;
  const auto add = [&](const Meaning& module, std::string_view name, std::string_view local) {
    if (module.file && !local.empty())
      found.push_back({*module.file, std::string(name), std::string(local)});
  };
  scan_imports(modules.snapshot().text(file), [&](const WrittenImport& import) {
    const Meaning module = modules.find_module(file, import.level, import.module);
    const std::string top = import.module.substr(0, import.module.find('.'));
    for (const auto& [name, local] : import.aliases) {
      if (name.empty()) {
        add(module, "", local.empty() ? last_name(import.module) : local);
        if (local.empty() && top != import.module) add(modules.find_module(file, 0, top), "", top);
      } else if (module.is == Meaning::Is::Module) {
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
      sketches_(snapshot.clock(),
                [this](FileId file) { return make_sketch(snapshot_.text(file), *paths_); }),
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

Meanings Modules::meanings(const Module& module, Syntax expression) const {
  Meanings found = Resolver(*this).expression(module, expression);
  if (found.empty()) found.emplace_back();
  return found;
}

Meaning Modules::meaning(const Module& module, Syntax expression) const {
  return only_meaning(Resolver(*this).expression(module, expression));
}

Meaning Modules::meaning(const Module& module, std::string_view name, Syntax place) const {
  return only_meaning(Resolver(*this).name(module, name, place));
}

Meaning Modules::member(const Meaning& owner, std::string_view name) const {
  return only_meaning(Resolver(*this).member(owner, name));
}

Meaning Modules::imported(const Module& module, Syntax statement, Syntax alias) const {
  return only_meaning(Resolver(*this).imported(module, statement, alias));
}

Meaning Modules::find_module(FileId from, unsigned level, std::string_view dotted) const {
  return paths_->find(from, level, dotted);
}

std::optional<OperatorName> Modules::operator_object(const Meaning& meaning) const {
  return operator_objects_ ? operator_objects_(meaning) : std::nullopt;
}

}  // namespace schemacheck::registration::python

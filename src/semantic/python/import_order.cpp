#include "semantic/python/import_order.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "semantic/python/import_paths.hpp"
#include "support/paths.hpp"

namespace schemacheck::semantic::python {
namespace {

/// Of the modules that one question visits.
constexpr std::size_t most_visited = 64;

bool is_import(Syntax node) { return is_any(node, {Kind::Import, Kind::ImportFrom}); }

/// The modules that an import statement names, each after the packages above it.
Symbols modules_named(const Modules& modules, const Module& module, Syntax statement) {
  Symbols named;
  const auto add_path = [&](Syntax path) {
    std::string dotted;
    if (path.level() > 0) named.push_back(modules.paths().find(module.file(), path.level(), ""));
    for (const Syntax name : path.children()) {
      dotted.append(dotted.empty() ? "" : ".").append(name.text());
      named.push_back(modules.paths().find(module.file(), path.level(), dotted));
    }
  };
  if (statement.is(Kind::ImportFrom)) add_path(statement.path());
  const Symbol source = named.empty() ? Symbol{} : named.back();
  for (const Syntax alias : statement.aliases()) {
    if (statement.is(Kind::Import)) add_path(alias.path());
    const std::string_view name = alias.path()[0].text();
    if (source.is != Symbol::Is::Module || name.empty()) continue;
    Symbol inner = modules.paths().submodule(source, name);
    if (inner.file || modules.member(source, name).is_generated) named.push_back(std::move(inner));
  }
  return named;
}

/// The name by which the file is imported.
std::string_view module_name(std::string_view path) {
  path = path.substr(0, path.rfind(path.ends_with("/__init__.py") ? '/' : '.'));
  return path.substr(path.rfind('/') + 1);
}

/// Runs the imports of a module in their order, up to the first statement that may load a library.
struct LoadSearch {
  /// False once the search has ended.
  bool enter(FileId file) {
    if (!seen.insert(file).second) return true;
    if (seen.size() > most_visited) return false;
    const Module& module = modules.module(file);
    for (const Syntax statement : module.tree().root().children()) {
      has_passed = has_passed || (file == place.file && holds(statement.span(), place.span.begin));
      if (!run(module, statement)) return false;
    }
    return true;
  }

  bool run(const Module& module, Syntax node) {
    if (is_import(node)) {
      return std::ranges::all_of(modules_named(modules, module, node), [&](const Symbol& one) {
        if (one.file) return enter(*one.file);
        if (one.is_generated && has_passed) load = module.locate(node);
        // Any other package may be the compiled one.
        return !one.is_generated &&
               (has_passed || one.is == Symbol::Is::Module || is_always_external(one.dotted));
      });
    }
    const std::string_view name = node.is(Kind::Call) ? last_name(node.callee()) : "";
    if (name.find("load") != std::string_view::npos ||
        name.find("import") != std::string_view::npos) {
      if (has_passed && name == "load_library") load = module.locate(node);
      return false;
    }
    // A function that is defined before the place may be called there.
    if (node.is(Kind::Def) && has_passed) return true;
    return std::ranges::all_of(node.children(), [&](Syntax part) { return run(module, part); });
  }

  const Modules& modules;
  Location place;
  bool has_passed = false;
  std::optional<Location> load{};
  std::set<FileId> seen{};
};

}  // namespace

bool runs_at_import(Path path) {
  const std::uint32_t offset = path.back().span().begin;
  return std::ranges::none_of(path, [&](Syntax outer) {
    if (outer.is(Kind::Def)) return holds(outer.body().span(), offset);
    return is_any(outer, {Kind::If, Kind::Try, Kind::With, Kind::While, Kind::Match, Kind::Lambda,
                          Kind::Conditional, Kind::And, Kind::Or, Kind::Comprehension});
  });
}

bool is_imported_under(const Modules& modules, FileId file,
                       const std::function<bool(const Module&, Path)>& is_guard,
                       const std::function<bool(FileId)>& counts) {
  std::set<FileId> seen;
  const std::function<bool(FileId)> is_guarded = [&](FileId imported) {
    if (!seen.insert(imported).second || seen.size() > most_visited) return false;
    const std::string name(module_name(modules.snapshot().path(imported)));
    std::vector<FileId> importers;
    for (const FileId other : modules.files()) {
      if (other == imported || !counts(other) ||
          !(modules.index(other).has(name) || modules.mentions(other, name + " import")))
        continue;
      const Module& module = modules.module(other);
      for (const Syntax node : module.tree().nodes()) {
        if (!is_import(node) || node.text().find(name) == std::string_view::npos ||
            std::ranges::count(modules_named(modules, module, node), imported, &Symbol::file) == 0)
          continue;
        if (is_guard(module, module.tree().path_to(node.span().begin))) return true;
        if (importers.empty() || importers.back() != other) importers.push_back(other);
      }
    }
    return !importers.empty() && std::ranges::all_of(importers, is_guarded);
  };
  return is_guarded(file);
}

std::optional<Location> find_later_load(const Modules& modules, Location place) {
  std::vector<FileId> chain{place.file};
  for (std::string_view folder = support::folder_of(modules.snapshot().path(place.file));
       const auto package = modules.snapshot().find(std::string(folder) + "__init__.py");
       folder = support::folder_of(folder.substr(0, folder.size() - 1))) {
    chain.push_back(*package);
    if (folder.size() <= 1) break;
  }
  LoadSearch search{modules, place};
  while (!chain.empty() && search.enter(chain.back())) chain.pop_back();
  return search.load;
}

}  // namespace schemacheck::semantic::python

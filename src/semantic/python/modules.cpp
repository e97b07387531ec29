#include "semantic/python/modules.hpp"

#include <unordered_set>
#include "index/switch.hpp"
#include "semantic/python/import_paths.hpp"
#include "semantic/python/resolver.hpp"
#include "support/search.hpp"
#include "syntax/python/walk.hpp"
#include "torch/hints_types.hpp"

namespace schemacheck::semantic::python {
namespace {

std::vector<FileId> python_files(const support::Snapshot& snapshot) {
  std::vector<FileId> files;
  for (const FileId file : snapshot.files()) {
    if (snapshot.language(file) == support::Language::Python) files.push_back(file);
  }
  return files;
}

/// What a name that nothing binds most likely is, in a snippet or after `import *`; or else empty.
std::string guess_unbound(std::string_view name) {
  if (is_one_of(name, {"Library", "_scoped_library", "custom_op", "triton_op", "register_fake"}))
    return "torch.library." + std::string(name);
  if (is_one_of(name, {"Any", "Dict", "Tuple", "TYPE_CHECKING"}))
    return "typing." + std::string(name);
  return std::string(torch::names_for_quoted_hints(name));
}

}  // namespace

bool is_builtin(std::string_view name) {
  static const support::WordSet names(
      "Ellipsis Exception NotImplemented __import__ abs all any bool bytearray bytes callable "
      "classmethod complex dict dir divmod enumerate eval exec filter float format frozenset "
      "getattr globals hasattr hash id int isinstance issubclass iter len list locals map max min "
      "next object open pow print property range repr reversed round set setattr slice sorted "
      "staticmethod str sum super tuple type vars zip");
  return names.contains(name);
}

Modules::Modules(const support::Snapshot& snapshot, models::Wrappers wrappers,
                 index::python::Vocabulary vocabulary, OperatorObjects operator_objects)
    : snapshot_(snapshot),
      wrappers_(std::move(wrappers)),
      vocabulary_(std::move(vocabulary)),
      operator_objects_(std::move(operator_objects)),
      paths_(std::make_unique<ImportPaths>(snapshot)),
      files_(snapshot.clock(), [this] { return python_files(snapshot_); }),
      indexes_(snapshot.clock(),
               [this](FileId file) { return FileIndex(snapshot_.text(file), vocabulary_); }),
      tracing_files_(snapshot.clock(),
                     [this] {
                       const index::python::Words tracers{"compile", "export", "opcheck"};
                       std::vector<FileId> found = files_.get();
                       std::erase_if(found,
                                     [&](FileId file) { return !index(file).has_any(tracers); });
                       return found;
                     }),
      modules_(snapshot.clock(),
               [this](FileId file) { return std::make_unique<Module>(*this, file); }) {}

Modules::~Modules() = default;

std::span<const FileId> Modules::files() const { return files_.get(); }

bool Modules::mentions(FileId file, std::string_view word) const {
  return index::is_off() || support::search(snapshot_.text(file), word) != std::string_view::npos;
}

const Module& Modules::module(FileId file) const { return *modules_.get(file); }

Symbols Modules::symbols(const Module& module, Syntax expression) const {
  Symbols found = Resolver(*this).expression(module, expression);
  if (found.empty()) found.emplace_back();
  return found;
}

Symbol Modules::symbol(const Module& module, Syntax expression) const {
  return only_symbol(Resolver(*this).expression(module, expression));
}

Symbol Modules::member(const Symbol& owner, std::string_view name) const {
  return only_symbol(Resolver(*this).member(owner, name));
}

Symbol Modules::imported(const Module& module, Syntax import) const {
  const bool is_whole = import.is(Kind::ImportFrom) || import.as_name();
  std::string dotted;
  for (const Syntax name : import.path().children()) {
    if (dotted.empty() || is_whole) dotted.append(dotted.empty() ? "" : ".").append(name.text());
  }
  return paths_->find(module.file(), import.path().level(), dotted);
}

const Module* Modules::binder(FileId file, std::string_view name) const {
  constexpr std::size_t max_modules = 1000;
  std::unordered_set<FileId> seen;
  // The last `import *` is searched first.
  for (std::vector worklist{file}; !worklist.empty() && seen.size() < max_modules;) {
    const FileId next = worklist.back();
    worklist.pop_back();
    if (!seen.insert(next).second || (!mentions(next, name) && !index(next).has("*"))) continue;
    const Scope& globals = module(next).globals();
    const bool is_private =
        next != file && name.starts_with('_') && globals.find("__all__").empty();
    if (is_private) continue;
    if (!globals.find(name).empty()) return &module(next);
    for (const Syntax statement : globals.star_imports()) {
      if (const auto source = imported(module(next), statement).file) worklist.push_back(*source);
    }
  }
  return nullptr;
}

Symbol Modules::unbound(const Module& module, std::string_view name) const {
  const std::string usual = is_builtin(name) || name.ends_with("Error")
                                ? "builtins." + std::string(name)
                                : guess_unbound(name);
  if (!usual.empty()) return {.is = Symbol::Is::External, .dotted = usual};
  Symbols sources;
  for (const Syntax statement : module.globals().star_imports()) {
    Symbol source = imported(module, statement);
    if (source.is == Symbol::Is::External && source.dotted != "typing")
      merge(sources, {std::move(source)});
  }
  if (sources.empty()) return {.is = Symbol::Is::External, .dotted = std::string(name)};
  return member(only_symbol(std::move(sources)), name);
}

std::optional<OperatorName> Modules::operator_object(const Symbol& symbol) const {
  return operator_objects_ ? operator_objects_(symbol) : std::nullopt;
}

}  // namespace schemacheck::semantic::python

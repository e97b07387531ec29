#include "project/namespaces.hpp"

#include <algorithm>
#include <optional>

#include "project/unsure_names.hpp"

namespace schemacheck::project {
namespace {

using registration::LibraryNamespace;
using Unit = Sourced<registration::Facts>;

constexpr std::string_view extension_macro = "TORCH_EXTENSION_NAME";
/// Stands for the namespace into which a generator puts the entries of a YAML file.
constexpr std::string_view generated_space = "{}";

/// A namespace with one part from the build.
struct Template {
  std::string_view before;
  std::string_view macro;
  std::string_view after;

  static std::optional<Template> of(std::string_view text) {
    const std::size_t open = text.find('{');
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos || text.rfind('{') != open) return std::nullopt;
    return Template{text.substr(0, open), text.substr(open + 1, close - open - 1),
                    text.substr(close + 1)};
  }

  /// The macro's value that would make it `space`; empty if none would.
  [[nodiscard]] std::string_view value_in(std::string_view space) const {
    const std::size_t fixed = before.size() + after.size();
    if (space.size() <= fixed || !space.starts_with(before) || !space.ends_with(after)) return {};
    return space.substr(before.size(), space.size() - fixed);
  }
};

bool is_from_build(const LibraryNamespace& library) {
  return library.kind == Namespace::Kind::FromBuild;
}

std::string base_of(std::string_view written) {
  return QualifiedName::of(name_of_broken(written), {}).base;
}

}  // namespace

Namespaces::Namespaces(std::span<const Unit> units, const BuildNames& stated, const Layout& layout)
    : stated_(stated), layout_(layout) {
  std::map<FileId, NamesByTemplate> defined;
  std::map<FileId, NamesByTemplate> bound;
  std::map<FileId, NamesByTemplate> generated;
  for (const Unit& unit : units) {
    take_stated(unit);
    for (const registration::Definition& definition : unit->definitions) {
      if (definition.definer == registration::Definer::Yaml && !definition.is_prototype &&
          QualifiedName::of(name_of_broken(definition.schema.text()),
                            resolve(unit.unit, definition.library))
                  .space.kind == Namespace::Kind::Unknown) {
        generated[unit.unit][generated_space].insert(base_of(definition.schema.text()));
      }
      if (!is_from_build(definition.library)) continue;
      defined[unit.unit][definition.library.name].insert(base_of(definition.schema.text()));
    }
    for (const registration::Binding& binding : unit->bindings) {
      if (!is_from_build(binding.op.library)) continue;
      bound[unit.unit][binding.op.library.name].insert(base_of(binding.op.written.text()));
    }
  }
  if (defined.empty() && bound.empty() && generated.empty()) return;

  const Sightings called = called_names(units);
  for (const auto& [unit, names] : generated) infer(unit, names, called);
  for (const auto& [unit, names] : defined) {
    infer(unit, names, called);
    defining_[layout.build_scope(unit)].insert(value_of(unit, extension_macro));
  }
  // A file that only binds kernels is built together with their definitions.
  const Sightings definitions = defined_names(units);
  for (const auto& [unit, names] : bound) {
    if (!defined.contains(unit)) infer(unit, names, definitions);
  }
}

Namespace Namespaces::resolve(FileId unit, const LibraryNamespace& library) const {
  if (library.kind == Namespace::Kind::Unknown) {
    if (const std::string value = value_of(unit, ""); !value.empty())
      return Namespace::literal(value);
  }
  if (!is_from_build(library)) return {library.kind, library.name};
  const std::string_view scope = layout_.build_scope(unit);
  if (const std::optional<Template> parts = Template::of(library.name)) {
    std::string value = value_of(unit, parts->macro);
    const auto defining = defining_.find(scope);
    if (value.empty() && parts->macro == extension_macro && defining != defining_.end() &&
        defining->second.size() == 1) {
      value = *defining->second.begin();
    }
    if (!value.empty()) {
      return Namespace::literal(value.insert(0, parts->before).append(parts->after));
    }
  }
  return {library.kind, library.name, std::string(scope)};
}

void Namespaces::take_stated(const Unit& unit) {
  const auto any = [](const auto& facts, const auto& library_of) {
    return std::any_of(facts.begin(), facts.end(),
                       [&](const auto& fact) { return is_from_build(library_of(fact)); });
  };
  const auto own = [](const auto& fact) -> const auto& { return fact.library; };
  const auto of_operator = [](const auto& fact) -> const auto& { return fact.op.library; };
  const auto of_module = [](const auto& fact) -> const auto& { return fact.module; };
  if (!any(unit->definitions, own) && !any(unit->libraries, own) && !any(unit->skipped, own) &&
      !any(unit->bindings, of_operator) && !any(unit->uses, of_operator) &&
      !any(unit->exports, of_module)) {
    return;
  }
  if (std::string value = stated_.of(unit.unit); !value.empty()) {
    values_[{unit.unit, std::string(extension_macro)}] = std::move(value);
  } else if (std::string failure = stated_.failure_of(unit.unit); !failure.empty()) {
    failures_.insert(std::move(failure));
  }
}

Namespaces::Sightings Namespaces::called_names(std::span<const Unit> units) const {
  Sightings called;
  const auto add = [&](FileId unit, const registration::OperatorName& op) {
    if (is_from_build(op.library)) return;
    QualifiedName name = QualifiedName::of(op.written.text(), resolve(unit, op.library));
    if (name.space.kind != Namespace::Kind::Literal || name.space.is_builtin()) return;
    called[name.base].insert(std::move(name.space.name));
  };
  for (const Unit& unit : units) {
    for (const registration::OperatorUse& use : unit->uses) add(unit.unit, use.op);
    for (const registration::Binding& binding : unit->bindings) add(unit.unit, binding.op);
  }
  // If a call has a definition in its own namespace, it says nothing about a namespace from the
  // build.
  for (const auto& [base, spaces] : defined_names(units)) {
    const auto found = called.find(base);
    if (found == called.end()) continue;
    for (const std::string& space : spaces) found->second.erase(space);
  }
  return called;
}

Namespaces::Sightings Namespaces::defined_names(std::span<const Unit> units) const {
  Sightings defined;
  for (const Unit& unit : units) {
    for (const registration::Definition& definition : unit->definitions) {
      QualifiedName name = QualifiedName::of(name_of_broken(definition.schema.text()),
                                             resolve(unit.unit, definition.library));
      if (name.space.kind != Namespace::Kind::Literal) continue;
      defined[name.base].insert(std::move(name.space.name));
    }
  }
  return defined;
}

/// Infers a macro's value from the callers. It must explain more than twice as many names as any
/// other value, and more than one name unless the file has few.
void Namespaces::infer(FileId unit, const NamesByTemplate& names, const Sightings& sightings) {
  std::map<std::string_view, std::map<std::string_view, std::size_t>> votes;  // by macro and value
  std::size_t total = 0;
  for (const auto& [text, bases] : names) {
    const std::optional<Template> parts = Template::of(text);
    if (!parts) continue;
    total += bases.size();
    for (const std::string& base : bases) {
      const auto seen = sightings.find(base);
      if (seen == sightings.end()) continue;
      for (const std::string& space : seen->second) ++votes[parts->macro][parts->value_in(space)];
    }
  }
  for (auto& [macro, counts] : votes) {
    counts.erase("");
    std::pair<std::size_t, std::string_view> best;
    std::size_t second = 0;
    for (const auto& [value, count] : counts) {
      second = std::max(second, std::min(count, best.first));
      best = std::max(best, {count, value});
    }
    constexpr std::size_t few_names = 4;
    if (best.first > 2 * second && (best.first > 1 || total <= few_names)) {
      values_.try_emplace({unit, std::string(macro)}, best.second);
    }
  }
  // A script may define the macro for another target, so the callers come first.
  for (const auto& entry : names) {
    const std::string macro(Template::of(entry.first).value_or(Template{}).macro);
    if (!macro.empty() && value_of(unit, macro).empty())
      values_[{unit, macro}] = stated_.definition_of(unit, macro);
  }
}

std::string Namespaces::value_of(FileId unit, std::string_view macro) const {
  const auto found = values_.find({unit, std::string(macro)});
  return found != values_.end() ? found->second : std::string();
}

}  // namespace schemacheck::project

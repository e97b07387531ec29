#include "project/model.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "project/ownership.hpp"
#include "project/repeats.hpp"

namespace schemacheck::project {
namespace {

template <typename Key, typename KeyOf>
std::span<const Operator> with_key(std::span<const Operator> sorted, const Key& key, KeyOf key_of) {
  const auto first = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](const Operator& o) { return key_of(o.name) < key; });
  const auto last = std::partition_point(first, sorted.end(),
                                         [&](const Operator& o) { return key_of(o.name) == key; });
  return sorted.subspan(first - sorted.begin(), last - first);
}

auto base_and_space(const QualifiedName& name) { return std::tie(name.base, name.space); }

}  // namespace

Model::Model(std::vector<Sourced<registration::Facts>> units, Parts parts)
    : units_(std::move(units)),
      parts_(std::move(parts)),
      namespaces_(units_, parts_.build_names, parts_.layout) {
  add_definitions();
  add_unread();
  index_operators();
  add_bindings();
  add_other_facts();
  for (const Use& use : uses_) uses_by_name_.push_back(&use);
  std::ranges::stable_sort(uses_by_name_, {},
                           [](const Use* use) { return base_and_space(use->name); });
}

void Model::add_definitions() {
  Repeats repeats(units_);
  for (const auto& [unit, facts] : units_) {
    for (const registration::Definition& definition : facts->definitions) {
      Namespace library = namespaces_.resolve(unit, definition.library);
      const std::string& text = definition.schema.text();
      if (repeats.is_repeat(unit, definition.statement, definition.library, library.name + text))
        continue;
      const Parsed& parsed = definitions_.emplace_back(Parsed{
          {unit, &definition}, parts_.parse(unit, definition, parts_.torch), std::move(library)});
      if (!parsed.result) {
        unsure_.add_unread(QualifiedName::of(name_of_broken(text), parsed.library));
        continue;
      }
      operators_.push_back(
          {QualifiedName::of(*parsed.result, parsed.library), &*parsed.result, &definition, unit});
    }
  }
}

void Model::add_unread() {
  Repeats repeats(units_);
  for (const auto& [unit, facts] : units_) {
    for (const registration::Skipped& skipped : facts->skipped) {
      QualifiedName name =
          QualifiedName::of(skipped.name_pattern, namespaces_.resolve(unit, skipped.library));
      if (!skipped.only_binds && skipped.name_parts.empty()) unsure_.add_unread(name);
      for (const std::string& part : skipped.name_parts)
        unsure_.add_unread(QualifiedName::of('*' + part + '*', name.space));
      if (repeats.is_repeat(unit, skipped.where, skipped.library, name.display())) continue;
      skipped_.push_back({{unit, &skipped}, std::move(name)});
    }
    for (const registration::OperatorName& name : facts->generated) {
      unsure_.add_unread(resolve(unit, name));
    }
    for (const registration::Refusal& refusal : facts->refusals) {
      if (refusal.lost) unsure_.add_unread(resolve(unit, *refusal.lost));
    }
  }
  for (const QualifiedName& name : parts_.registry.unread) unsure_.add_unread(name);
}

void Model::index_operators() {
  for (const Operator& op : parts_.registry.operators) {
    operators_.push_back(op);
    registry_spaces_.insert(op.name.space);
  }
  std::stable_sort(operators_.begin(), operators_.end(),
                   [](const Operator& a, const Operator& b) { return a.name < b.name; });
  for (const Operator& op : operators_) {
    if (op.is_from_registry()) continue;
    unsure_.add_read(op.name);
    const std::string_view scope = parts_.layout.build_scope(op.unit);
    homes_[{scope, op.name.base}].insert(op.name.space);
    if (op.definition->library.kind == Namespace::Kind::FromBuild) {
      unsure_.claim(op.name.space, scope);
    }
  }
}

void Model::add_bindings() {
  Repeats repeats(units_);
  for (const auto& [unit, facts] : units_) {
    for (const registration::Binding& binding : facts->bindings) {
      QualifiedName name = resolve(unit, binding.op);
      const std::string what = name.display() + ' ' + binding.key.name;
      if (!repeats.is_repeat(unit, binding.statement, binding.op.library, what)) {
        bindings_.push_back({{unit, &binding}, std::move(name)});
      }
    }
  }
  for (const Binding& binding : bindings_) {
    const std::span<const Operator> named = find(binding.name);
    const auto first = static_cast<std::size_t>(named.data() - operators_.data());
    for (const std::size_t owner : owners_of(binding, named, parts_.snapshot, parts_.layout)) {
      Operator& op = operators_[first + owner];
      // Libraries of unknown namespace in different files are not known to be one.
      if (op.name.space.kind != Namespace::Kind::Unknown || op.unit == binding.unit) {
        op.bindings.push_back(&binding);
      }
    }
  }
}

void Model::add_other_facts() {
  Repeats repeats(units_);
  for (const auto& [unit, facts] : units_) {
    for (const registration::OperatorUse& use : facts->uses) {
      uses_.push_back({{unit, &use}, resolve(unit, use.op)});
    }
    for (const registration::Export& offered : facts->exports) {
      exports_.push_back(
          {{unit, &offered}, {namespaces_.resolve(unit, offered.module), offered.name}});
    }
    for (const registration::Library& library : facts->libraries) {
      Namespace space = namespaces_.resolve(unit, library.library);
      if (!repeats.is_repeat(unit, library.library.where, library.library, space.name)) {
        libraries_.push_back({{unit, &library}, std::move(space)});
      }
    }
  }
}

QualifiedName Model::resolve(FileId unit, const registration::OperatorName& name) const {
  QualifiedName resolved =
      QualifiedName::of(name.written.text(), namespaces_.resolve(unit, name.library));
  if (resolved.space.kind != Namespace::Kind::FromBuild) return resolved;
  // The build's name for the namespace is not known, so take the one in which the sub-project
  // defines this operator.
  const auto homes = homes_.find({resolved.space.sub_project, resolved.base});
  if (homes != homes_.end() && homes->second.size() == 1) resolved.space = *homes->second.begin();
  return resolved;
}

std::span<const Operator> Model::in(const Namespace& space) const {
  return with_key(
      operators(), space, [](const QualifiedName& name) -> const auto& { return name.space; });
}

std::span<const Operator> Model::overloads(const Namespace& space, std::string_view base) const {
  return with_key(in(space), base,
                  [](const QualifiedName& name) { return std::string_view(name.base); });
}

std::span<const Operator> Model::find(const QualifiedName& name) const {
  return with_key(
      operators(), name, [](const QualifiedName& key) -> const auto& { return key; });
}

std::span<const Use* const> Model::uses_of(const QualifiedName& name) const {
  const auto first = std::ranges::partition_point(uses_by_name_, [&](const Use* use) {
    return base_and_space(use->name) < base_and_space(name);
  });
  return {first, std::find_if(first, uses_by_name_.end(), [&](const Use* use) {
            return base_and_space(use->name) != base_and_space(name);
          })};
}

bool Model::may_depend_on_release(FileId file) const {
  if (parts_.snapshot.language(file) == support::Language::Python)
    return python().is_imported_by_release(file);
  return !in_build(file).branches.empty();
}

bool Model::could_define(const QualifiedName& name) const {
  return unsure_.has(name, UnsureNames::Search::Name);
}

bool Model::is_hinted_at(const QualifiedName& name) const {
  return unsure_.has(name, UnsureNames::Search::HintedName);
}

bool Model::could_define_overload(const Namespace& space, std::string_view base) const {
  return unsure_.has({space, std::string(base)}, UnsureNames::Search::AnyOverload);
}

std::string_view Model::sub_project(FileId file) const {
  const std::optional<std::string>& root = parts_.layout.build_root(file);
  return root ? std::string_view(*root) : std::string_view();
}

}  // namespace schemacheck::project

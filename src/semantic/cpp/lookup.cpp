#include "semantic/cpp/lookup.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace schemacheck::semantic::cpp {
namespace {

using Parts = std::span<const std::string_view>;

constexpr unsigned most_lookup_steps = 256;
constexpr std::size_t most_declarations_of_a_name = 1024;

bool ends_with_parts(Parts whole, Parts end) {
  return whole.size() >= end.size() && std::ranges::equal(whole.last(end.size()), end);
}

Parts qualifiers_of(const Name& name) { return Parts(name.parts).first(name.parts.size() - 1); }

/// How deep the scope is in which the name finds the declaration, or -1 if it does not.
int depth_of_match(const Declaration& declaration, const Name& name, Parts scope,
                   const std::vector<const Name*>& usings) {
  if (!has_qualifiers(declaration, name)) return -1;
  if (name.is_global) scope = {};
  const auto depth_of = [&](Parts outer) {
    const bool encloses =
        outer.size() <= scope.size() && std::ranges::equal(outer, scope.first(outer.size()));
    return encloses ? static_cast<int>(outer.size()) : -1;
  };
  const Parts rest =
      Parts(declaration.scope).first(declaration.scope.size() + 1 - name.parts.size());
  int depth = depth_of(rest);
  for (const Name* used : usings) {
    if (!ends_with_parts(rest, used->parts)) continue;
    depth = std::max(depth, depth_of(rest.first(rest.size() - used->parts.size())));
  }
  return depth;
}

Declarations deepest_matches(const Declarations& candidates, const Name& name, Parts scope,
                             const std::vector<const Name*>& usings) {
  Declarations best;
  int best_depth = 0;
  for (const Declaration* candidate : candidates) {
    const int depth = depth_of_match(*candidate, name, scope, usings);
    if (depth > best_depth) best.clear();
    best_depth = std::max(best_depth, depth);
    if (depth == best_depth) best.push_back(candidate);
  }
  return best;
}

void add_new(Declarations& all, const Declarations& more) {
  for (const Declaration* one : more) {
    const bool has_room = all.size() < most_declarations_of_a_name;
    if (has_room && std::ranges::find(all, one) == all.end()) all.push_back(one);
  }
}

}  // namespace

Context context_in(const Declaration& declaration) {
  return {.file = declaration.file,
          .scope = declaration.scope,
          .template_parameters = declaration.head.template_parameters,
          .self = declaration.is(DeclarationKind::Function) ? nullptr : &declaration,
          .owner = declaration.parent};
}

bool has_qualifiers(const Declaration& declaration, const Name& name) {
  return ends_with_parts(declaration.scope, qualifiers_of(name));
}

bool is_constructor(const Declaration& declaration) {
  return declaration.is(DeclarationKind::Function) && declaration.head.type.empty() &&
         !declaration.scope.empty() && declaration.scope.back() == declaration.name;
}

bool Resolver::spend() { return ++steps_ <= most_lookup_steps; }

LookupResult Resolver::find(const Context& context, const Name& name, Wanted wanted) {
  if (name.parts.empty() || !spend() ||
      std::ranges::count(context.template_parameters, name.parts[0]) > 0) {
    return {};
  }
  Declarations candidates = visible(context.file, name.parts.back(), wanted);
  std::erase_if(candidates, [&](const Declaration* candidate) {
    return candidate == context.self || is_constructor(*candidate);
  });
  LookupResult lookup{innermost(context, name, candidates)};
  const bool is_constant = !lookup.found.empty() && lookup.found[0]->is(DeclarationKind::Constant);
  // Another specialisation of a constant's class may have it from a base.
  if (is_constant && name.parts.size() > 1 && lookup.found[0]->parent != nullptr) {
    return find_through_qualifier(context, name, wanted);
  }
  if (!lookup.found.empty()) return lookup;
  lookup.external = name;
  if (name.parts.size() > 1) {
    lookup = find_through_qualifier(context, name, wanted);
  } else if (context.owner != nullptr && !candidates.empty()) {
    lookup.found = members(*context.owner, name.parts[0]);
    std::erase(lookup.found, context.self);
  }
  if (context.is_lenient && lookup.found.empty() && lookup.external.parts == name.parts) {
    std::ranges::copy_if(candidates, std::back_inserter(lookup.found), [&](const Declaration* one) {
      return has_qualifiers(*one, name) && !one->is(DeclarationKind::Constant) &&
             (one->parent == nullptr || name.parts.size() > 1);
    });
  }
  if (!lookup.found.empty()) lookup.external = {};
  return lookup;
}

/// The qualifier may be a class with bases, or an alias of a class or a namespace.
LookupResult Resolver::find_through_qualifier(const Context& context, const Name& name,
                                              Wanted wanted) {
  Name qualifier = name;
  qualifier.parts.pop_back();
  LookupResult outer = resolve(context, qualifier, Wanted::Types);
  LookupResult lookup;
  bool all_have_it = true;
  for (const Declaration* owner : outer.found) {
    const Declarations its = members(*owner, name.parts.back());
    all_have_it = all_have_it && !its.empty();
    add_new(lookup.found, its);
  }
  if (!all_have_it) {
    std::erase_if(lookup.found,
                  [](const Declaration* one) { return one->is(DeclarationKind::Constant); });
  }
  if (outer.external.parts.empty()) return lookup;
  if (outer.external.parts == qualifier.parts) return {.external = name};
  outer.external.parts.push_back(name.parts.back());
  return find(context, outer.external, wanted);
}

LookupResult Resolver::resolve(const Context& context, const Name& name, Wanted wanted) {
  LookupResult direct = find(context, name, wanted);
  LookupResult resolved{.external = std::move(direct.external)};
  for (const Declaration* declaration : direct.found) {
    if (!declaration->is(DeclarationKind::Alias)) {
      resolved.found.push_back(declaration);
      continue;
    }
    Context inside = context_in(*declaration);
    inside.is_lenient = context.is_lenient;
    LookupResult target =
        resolve(inside, syntax::cpp::name_of_type(declaration->head.type), wanted);
    add_new(resolved.found, target.found);
    if (resolved.external.parts.empty()) resolved.external = std::move(target.external);
  }
  if (!resolved.found.empty()) resolved.external = {};
  return resolved;
}

Declarations Resolver::members(const Declaration& owner, std::string_view name) {
  Declarations found;
  if (!spend()) return found;
  std::ranges::copy_if(owner.members, std::back_inserter(found),
                       [&](const Declaration* member) { return member->name == name; });
  if (!found.empty()) {
    for (const Declaration* one : files_.outline(owner.file).named(name)) {  // `void S::f() {}`
      if (one->parent == nullptr && one->scope == found[0]->scope) found.push_back(one);
    }
    return found;
  }
  for (const LookupResult& base : bases(owner)) {
    for (const Declaration* one : base.found) add_new(found, members(*one, name));
  }
  return found;
}

std::vector<LookupResult> Resolver::bases(const Declaration& owner) {
  std::vector<LookupResult> found;
  Context context = context_in(owner);
  context.is_lenient = true;
  for (syntax::cpp::Tokens base : split_at_commas(owner.head.type, syntax::cpp::Angles::Nest)) {
    while (!base.empty() && base[0].is_any({"public", "protected", "private", "virtual"})) {
      base = base.subspan(1);
    }
    found.push_back(resolve(context, syntax::cpp::name_of_type(base), Wanted::Types));
  }
  return found;
}

Declarations Resolver::visible(FileId file, std::string_view name, Wanted wanted) const {
  Declarations found;
  std::size_t looked_at = 0;
  const auto add_from = [&](FileId source) {
    for (const Declaration* one : files_.outline(source).named(name)) {
      if (++looked_at > most_declarations_of_a_name) return;
      const bool is_type = one->is(DeclarationKind::Class) || one->is(DeclarationKind::Alias);
      if (wanted == Wanted::Anything || is_type) found.push_back(one);
    }
  };
  add_from(file);
  for (const FileId header : files_.headers_declaring(file, name)) add_from(header);
  return found;
}

Declarations Resolver::innermost(const Context& context, const Name& name,
                                 const Declarations& candidates) const {
  const auto may_match = [&](const Declaration* one) { return has_qualifiers(*one, name); };
  if (std::ranges::none_of(candidates, may_match)) return {};
  std::vector<const Name*> usings;
  for (const Name& used : context.usings) usings.push_back(&used);
  for (const Name& used : files_.outline(context.file).usings) usings.push_back(&used);
  Declarations found = deepest_matches(candidates, name, context.scope, usings);
  if (!found.empty() || context.is_lenient) return found;
  for (const Name& used : files_.usings(context.file)) usings.push_back(&used);
  return deepest_matches(candidates, name, context.scope, usings);
}

std::vector<std::string> Resolver::full_names(const Context& context, const Name& name) const {
  std::vector<std::string> names{name.text()};
  const auto add = [&](Parts outer) {
    names.push_back(fmt::format("{}::{}", fmt::join(outer, "::"), names[0]));
  };
  for (std::size_t depth = name.is_global ? 0 : context.scope.size(); depth > 0; --depth) {
    add(context.scope.first(depth));
  }
  for (const Name& used : context.usings) add(used.parts);
  for (const Name& used : files_.usings(context.file)) add(used.parts);
  return names;
}

}  // namespace schemacheck::semantic::cpp

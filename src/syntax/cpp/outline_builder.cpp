#include "syntax/cpp/outline_builder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "syntax/cpp/literal.hpp"
#include "syntax/cpp/variable.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t deepest_scope = 32;
constexpr std::size_t most_template_parameters = 256;

}  // namespace

OutlineBuilder::OutlineBuilder(const Source& source, Outline& outline)
    : file_(source.file), outline_(outline) {
  outline_.regions.push_back({{0, static_cast<std::uint32_t>(source.text.size())}, {}});
}

bool OutlineBuilder::can_open(const Head& head) const {
  const bool opens_scope = head.kind == Head::Kind::Namespace || head.kind == Head::Kind::Linkage ||
                           (head.kind == Head::Kind::Class && !head.is_enumeration);
  return opens_scope && path().size() + head.name.parts.size() < deepest_scope &&
         scopes_.size() < deepest_scope;
}

Declaration& OutlineBuilder::declare(Head head, std::uint32_t offset) {
  const Scope& scope = scopes_.back();
  Declaration& declaration = outline_.declarations.emplace_back();
  const std::array parts{&head.type, &head.parameters, &head.initialisers, &head.template_list,
                         &head.template_arguments};
  std::size_t size = 0;
  for (const Tokens* part : parts) size += part->size();
  declaration.tokens.reserve(size);
  for (Tokens* part : parts) {
    const auto copy =
        declaration.tokens.insert(declaration.tokens.end(), part->begin(), part->end());
    *part = {copy, part->size()};
  }
  declaration.scope = path();
  if (const Path& written = head.name.parts; !written.empty()) {
    declaration.name = written.back();
    declaration.scope.insert(declaration.scope.end(), written.begin(), written.end() - 1);
    outline_.by_name.add(declaration.name).push_back(&declaration);
  }
  declaration.file = file_;
  declaration.index = static_cast<std::uint32_t>(outline_.declarations.size() - 1);
  declaration.offset = offset;
  declaration.is_internal = scope.is_internal || (head.is_static && scope.owner == nullptr);
  if (scope.owner != nullptr && head.is_friend) {
    if (!declaration.scope.empty()) declaration.scope.pop_back();
  } else if (scope.owner != nullptr) {
    declaration.parent = scope.owner;
    if (head.name.parts.size() <= 1 || head.kind != Head::Kind::Constant)
      scope.owner->members.push_back(&declaration);
    const std::vector<std::string_view>& outer = scope.owner->head.template_parameters;
    if (outer.size() <= most_template_parameters) {
      head.template_parameters.insert(head.template_parameters.end(), outer.begin(), outer.end());
    }
  }
  declaration.head = std::move(head);
  return declaration;
}

void OutlineBuilder::declare_variables(Head head, std::uint32_t offset) {
  if (head.is_friend || head.is_template) return;
  if (owner() != nullptr && !head.is_static)
    return static_cast<void>(declare(std::move(head), offset));
  if (std::ranges::none_of(head.type, [](const Token& token) {
        return token.is_any({"const", "constexpr"});
      }))
    return;
  for (const Variable& one : read_variables(head.type)) {
    if (!is_constant(one)) continue;
    declare({.kind = Head::Kind::Constant,
             .name = {{one.name->text}},
             .where = one.name->where(),
             .type = one.type,
             .initialisers = one.value},
            offset);
  }
}

void OutlineBuilder::declare_enumeration(const Head& head, Tokens list, std::uint32_t offset) {
  Declaration* const type = head.name.parts.empty() ? nullptr : &declare(head, offset);
  std::optional<std::int64_t> next = 0;
  for (Tokens part : split_at_commas(list, Angles::Ignore)) {
    for (; !part.empty() && part[0].is_edge(); part = part.subspan(1)) next.reset();
    if (part.empty() || !part[0].is_word()) continue;
    Head one{.kind = Head::Kind::Constant, .where = part[0].where(), .is_enumeration = true};
    if (head.is_scoped) one.name = head.name;
    one.name.parts.push_back(part[0].text);
    if (part.size() > 2 && part[1].is("=")) one.initialisers = part.subspan(2);
    if (part.size() > 1) next = integer_value(one.initialisers);
    Declaration& enumerator = declare(std::move(one), offset);
    enumerator.value = next;
    if (next) ++*next;
    if (type != nullptr) type->members.push_back(&enumerator);
  }
}

void OutlineBuilder::open(Head head, Tokens tokens, std::uint32_t offset, Span brace) {
  Scope scope = scopes_.back();
  Path inner = path();
  inner.insert(inner.end(), head.name.parts.begin(), head.name.parts.end());
  const bool is_unnamed = head.name.parts.empty();
  scope.is_typedef = head.is_typedef;
  scope.is_internal = scope.is_internal || (head.kind == Head::Kind::Namespace && is_unnamed &&
                                            tokens.back().is("namespace"));
  // The members of an anonymous union belong to the class around it.
  if (head.kind == Head::Kind::Class && (!is_unnamed || head.is_typedef)) {
    scope.owner = &declare(std::move(head), offset);
    scope.owner->is_definition = true;
  }
  scope.first_region = outline_.regions.size();
  enter(scope, std::move(inner), brace);
}

Declaration* OutlineBuilder::close(Span brace) {
  if (scopes_.size() == 1) return nullptr;
  const Scope scope = scopes_.back();
  outline_.regions[scope.region].span.end = brace.end;
  scopes_.pop_back();
  return scope.is_typedef && scope.owner != nullptr && scope.owner->name.empty() ? scope.owner
                                                                                 : nullptr;
}

void OutlineBuilder::restore(const Scopes& scopes, Span edge) {
  const auto shared =
      std::ranges::mismatch(scopes_, scopes, {}, &Scope::first_region, &Scope::first_region).in2;
  while (std::ssize(scopes_) > shared - scopes.begin()) close(edge);
  for (auto scope = shared; scope != scopes.end(); ++scope) {
    enter(*scope, outline_.regions[scope->region].scope, edge);
  }
}

void OutlineBuilder::enter(Scope scope, Path path, Span brace) {
  scope.region = static_cast<std::uint32_t>(outline_.regions.size());
  const Span rest{brace.begin, outline_.regions[0].span.end};
  outline_.regions.push_back({rest, std::move(path), scopes_.back().region});
  scopes_.push_back(scope);
}

}  // namespace schemacheck::syntax::cpp

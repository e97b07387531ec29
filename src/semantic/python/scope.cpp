#include "semantic/python/scope.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/search.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

using NamedValue = std::pair<std::string_view, Syntax>;

std::vector<NamedValue> assigned_attributes(Syntax owner) {
  std::vector<NamedValue> attributes;
  for (const Syntax method : owner.body().children()) {
    if (!method.is(Kind::Def)) continue;
    const std::string_view self = method.parameters()[0].name().text();
    for_each_statement(method.body(), [&](Syntax statement) {
      if (!is_any(statement, {Kind::Assign, Kind::Annotated}) || !statement.back()) return;
      const Syntax target = statement.target();
      if (target.is(Kind::Attribute) && target.value().is_name(self))
        attributes.emplace_back(target.name().text(), statement.back());
    });
  }
  std::ranges::stable_sort(attributes, {}, &NamedValue::first);
  return attributes;
}

}  // namespace

/// Lists what the code of one scope binds and declares.
class Scope::Collector {
 public:
  explicit Collector(Syntax owner) {
    const bool is_function = is_any(owner, {Kind::Def, Kind::Lambda});
    block_ = owner.span();
    statement_ = owner;
    if (owner.is(Kind::Comprehension)) {
      for (const Syntax generator : owner.generators()) bind(generator.target(), {}, block_.begin);
      return;
    }
    for (const Syntax parameter : is_function ? owner.parameters() : syntax::python::Nodes()) {
      add(parameter.name(), Form::Parameter, parameter, block_.begin);
    }
    has_walrus_ = support::search(owner.text(), ":=") != std::string_view::npos;
    visit(owner.is(Kind::Block) ? owner : owner.body());
  }

  std::vector<Assignment> assignments;
  std::vector<Syntax> star_imports;
  std::vector<Span> loops;
  std::set<std::string_view> globals;
  std::set<std::string_view> nonlocals;

  /// Adds what the functions below `node` assign to names that they declare with `declaration`.
  void add_remote(Syntax node, Kind declaration) {
    for_each_statement(node, [&](Syntax inner) {
      if (!is_any(inner, {Kind::Def, Kind::Class})) return;
      const std::string_view keyword = declaration == Kind::Global ? "global " : "nonlocal ";
      if (support::search(inner.text(), keyword) == std::string_view::npos) return;
      const Collector other(inner);
      for (Assignment assignment : other.assignments) {
        assignment.is_remote = true;
        if ((declaration == Kind::Global ? other.globals : other.nonlocals)
                .contains(assignment.name)) {
          assignments.push_back(assignment);
        }
      }
      add_remote(inner.body(), declaration);
    });
  }

 private:
  using Form = Assignment::Form;

  void add(Syntax name, Form form, Syntax node, std::uint32_t from) {
    assignments.push_back(
        {name.text(), word_of(name.text()), form, node, statement_, block_, from});
  }

  void bind(Syntax target, Syntax value, std::uint32_t from) {
    if (target.is(Kind::Name))
      return add(target, value ? Form::Value : Form::Other, value ? value : target, from);
    if (!is_any(target, {Kind::Tuple, Kind::List, Kind::Starred})) return;
    const auto is_starred = [](Syntax element) { return element.is(Kind::Starred); };
    const bool is_paired = is_any(value, {Kind::Tuple, Kind::List}) &&
                           value.size() == target.size() && !is_starred(target) &&
                           std::ranges::none_of(value.children(), is_starred);
    for (std::size_t index = 0; index < target.size(); ++index) {
      bind(target[index], is_paired ? value[index] : Syntax(), from);
    }
  }

  void bind_captures(Syntax pattern) {
    if (pattern.is(Kind::Name)) return bind(pattern, {}, pattern.span().end);
    if (pattern.is(Kind::Attribute)) return;
    for (const Syntax part :
         pattern.children(is_any(pattern, {Kind::Call, Kind::Keyword}) ? 1 : 0)) {
      bind_captures(part);
    }
  }

  void bind_imports(Syntax statement) {
    for (const Syntax alias : statement.aliases()) {
      const Syntax name = alias.as_name() ? alias.as_name() : alias.path()[0];
      name ? add(name, Form::Import, alias, statement.span().end)
           : star_imports.push_back(statement);
    }
  }

  void visit_block(Syntax block) {
    const Span outer = block_;
    // The body of a `with` runs whenever the statement does.
    if (!statement_.is(Kind::With) || statement_.back() != block) block_ = block.span();
    const Syntax around = statement_;
    for (const Syntax statement : block.children()) {
      statement_ = statement;
      visit(statement);
    }
    statement_ = around;
    block_ = outer;
  }

  /// A target that holds only inside `body`, as that of a `for` does.
  void bind_for(Syntax target, Syntax body) {
    const Span outer = std::exchange(block_, body.span());
    bind(target, {}, body.span().begin);
    block_ = outer;
  }

  void visit(Syntax node) {
    if (node.kind() < Kind::Block && !node.is(Kind::Items) && !has_walrus_) return;
    const std::uint32_t end = node.span().end;
    if (is_any(node, {Kind::For, Kind::While}) && (loops.empty() || loops.back().end < end)) {
      loops.push_back(node.span());
    }
    switch (node.kind()) {
      case Kind::Block: return visit_block(node);
      case Kind::Lambda: return;
      case Kind::Def:
      case Kind::Class: return add(node.name(), Form::Definition, node, end);
      case Kind::Import:
      case Kind::ImportFrom: return bind_imports(node);
      case Kind::Global:
      case Kind::Nonlocal:
        for (const Syntax name : node.children())
          (node.is(Kind::Global) ? globals : nonlocals).insert(name.text());
        return;
      case Kind::Case:
        bind_captures(node.pattern());
        for (const Syntax part : node.children(1)) visit(part);
        return;
      case Kind::Assign:
      case Kind::Walrus:
        for (const Syntax target : node.targets()) bind(target, node.value(), end);
        break;
      case Kind::Annotated:
      case Kind::TypeAlias:
        if (node.value()) bind(node.target(), node.value(), end);
        break;
      case Kind::Delete:
        for (const Syntax target : node.children()) bind(target, {}, end);
        break;
      case Kind::Augmented:
      case Kind::WithItem: bind(node.target(), {}, end); break;
      case Kind::For: bind_for(node.target(), node.body()); break;
      case Kind::Handler: bind_for(node.name(), node.body()); break;
      default: break;
    }
    for (const Syntax child : node.children()) visit(child);
  }

  Syntax statement_;
  Span block_;
  bool has_walrus_ = false;
};

Scope::Scope(Syntax owner, const Scope* parent) : owner_(owner), parent_(parent) {
  Collector found(owner);
  if (owner.is(Kind::Def)) found.add_remote(owner.body(), Kind::Nonlocal);
  if (parent != nullptr) {
    std::erase_if(found.assignments, [&](const Assignment& assignment) {
      return found.globals.contains(assignment.name) || found.nonlocals.contains(assignment.name);
    });
  }
  if (parent == nullptr) found.add_remote(owner, Kind::Global);
  assignments_ = std::move(found.assignments);
  std::ranges::stable_sort(assignments_, {}, [](const Assignment& assignment) {
    return std::pair(assignment.word, assignment.is_remote ? 0 : assignment.from + 1);
  });
  if (owner.is(Kind::Class)) attributes_ = assigned_attributes(owner);
  star_imports_ = std::move(found.star_imports);
  loops_ = std::move(found.loops);
  globals_.assign(found.globals.begin(), found.globals.end());
}

std::span<const Assignment> Scope::find(std::string_view name) const {
  const Word word = word_of(name);
  const auto first = std::ranges::lower_bound(assignments_, word, {}, &Assignment::word);
  if (first == assignments_.end() || first->word != word) return {};
  return {first, std::ranges::upper_bound(first, assignments_.end(), word, {}, &Assignment::word)};
}

std::vector<const Assignment*> Scope::reaching(std::string_view name, std::uint32_t offset) const {
  const std::span<const Assignment> all = find(name);
  const auto later = std::ranges::partition_point(
      all, [&](const Assignment& one) { return one.is_remote || one.from <= offset; });
  std::vector<const Assignment*> found;
  const auto has_room = [&] { return found.size() <= max_reaching; };
  const Assignment* certain = nullptr;
  for (auto one = later; one != all.begin() && certain == nullptr && has_room();) {
    if ((--one)->is_remote) break;
    found.push_back(&*one);
    if (one->block.begin <= offset && offset <= one->block.end) certain = &*one;
  }
  const auto loop = std::ranges::upper_bound(loops_, offset, {}, &Span::end);
  if (loop != loops_.end() && holds(*loop, offset) &&
      (certain == nullptr || certain->from <= loop->begin)) {
    for (auto one = later; one != all.end() && one->from <= loop->end && has_room(); ++one)
      found.push_back(&*one);
  }
  for (auto one = all.begin(); one != later && one->is_remote && has_room(); ++one)
    found.push_back(&*one);
  return found;
}

std::vector<Syntax> Scope::attribute_values(std::string_view name) const {
  std::vector<Syntax> values;
  auto one = std::ranges::lower_bound(attributes_, name, {}, &NamedValue::first);
  for (; one != attributes_.end() && one->first == name && values.size() <= max_reaching; ++one) {
    values.push_back(one->second);
  }
  return values;
}

const Scope& Scope::home_of(std::string_view name) const {
  const Scope* scope = this;
  for (bool is_global = false; scope->parent_ != nullptr; scope = scope->parent_) {
    is_global = is_global || std::ranges::binary_search(scope->globals_, name);
    // The functions of a class do not see its variables.
    const bool is_visible = scope == this || !scope->owner_.is(Kind::Class);
    if (!is_global && is_visible && !scope->find(name).empty()) break;
  }
  return *scope;
}

}  // namespace schemacheck::semantic::python

#include "server/navigation.hpp"

#include <algorithm>
#include <tuple>

#include <schemacheck/format.hpp>

#include "server/open_call.hpp"

namespace schemacheck::server {
namespace {

using project::Operator;
using project::Project;
using project::QualifiedName;
using Role = registration::Binding::Role;

Mention mention_of(Span span, std::span<const Operator> operators) {
  Mention mention{span};
  for (const Operator& op : operators) mention.operators.push_back(&op);
  return mention;
}

/// Where a call spells the operator's name. If it uses an alias, this is the whole call.
Location name_of_use(const project::Use& use) {
  const Location written = use->op.written.location();
  return encloses(use->where, written) ? written : use->where;
}

/// Keeps the narrowest mention around an offset.
class MentionFinder {
 public:
  MentionFinder(support::FileId file, std::uint32_t offset) : file_(file), offset_(offset) {}

  [[nodiscard]] bool covers(Location where) const {
    return where.file == file_ && !where.span.empty() && where.span.begin <= offset_ &&
           offset_ <= where.span.end;
  }

  void consider(Location where, std::span<const Operator> operators) {
    if (!covers(where) || operators.empty()) return;
    if (best_.operators.empty() || where.span.size() < best_.span.size()) best_ = {where.span};
    if (where.span != best_.span) return;
    for (const Operator& op : operators) {
      if (std::ranges::count(best_.operators, &op) == 0) best_.operators.push_back(&op);
    }
  }

  void consider_parts(const Operator& op, std::string_view text) {
    if (op.definition != nullptr) {
      consider(op.name_where(), {&op, 1});
      consider(op.definition->schema.location(), {&op, 1});
      consider(first_line_of(op.definition->statement, text), {&op, 1});
    }
    for (const project::Binding* binding : op.bindings) {
      consider((*binding)->op.written.location(), {&op, 1});
      consider((*binding)->function_where, {&op, 1});
      for (const semantic::Function* function : (*binding)->functions) {
        consider(function->where, {&op, 1});
      }
    }
  }

  [[nodiscard]] const Mention& best() const { return best_; }

 private:
  /// A defining statement may hold a whole function, whose body is no mention.
  [[nodiscard]] Location first_line_of(Location where, std::string_view text) const {
    if (where.file != file_) return where;
    where.span.end = static_cast<std::uint32_t>(
        std::min<std::size_t>(where.span.end, text.find('\n', where.span.begin)));
    return where;
  }

  support::FileId file_;
  std::uint32_t offset_;
  Mention best_;
};

/// Resolves `torch.ops.ns.name` from its text, for code that does not parse yet.
std::span<const Operator> spelt_out(const Project& project, std::string_view dotted) {
  constexpr std::string_view prefix = "torch.ops.";
  const std::size_t dot = dotted.find('.', prefix.size());
  if (!dotted.starts_with(prefix) || dot == std::string_view::npos) return {};
  const auto space = project::Namespace::literal(dotted.substr(prefix.size(), dot - prefix.size()));
  return project.called_by(QualifiedName::of(dotted.substr(dot + 1), space));
}

std::vector<Location> sorted_once(std::vector<Location> places) {
  std::ranges::sort(places, {}, [](Location at) { return std::tuple(at.file, at.span.begin); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

}  // namespace

Mention mention_at(const Project& project, support::FileId file, std::string_view text,
                   std::uint32_t offset) {
  MentionFinder finder(file, offset);
  for (const project::Use& use : project.uses()) {
    if (!finder.covers(use->where)) continue;
    Span callee = dotted_name_at(text, use->where.span.begin);
    if (const Location name = name_of_use(use); name != use->where) callee.end = name.span.end;
    finder.consider({file, callee}, project.called_by(use.name));
  }
  for (const Operator& op : project.operators()) finder.consider_parts(op, text);
  const Span dotted = dotted_name_at(text, offset);
  if (finder.best().operators.empty())
    return mention_of(dotted, spelt_out(project, dotted.in(text)));
  return finder.best();
}

Mention callee_at(const Project& project, support::FileId file, std::string_view text,
                  Span callee) {
  Mention mention = mention_at(project, file, text, callee.end);
  if (!support::encloses(callee, mention.span)) mention = {callee};
  const std::string_view dotted = callee.in(text);
  const std::size_t dot = dotted.rfind('.');
  if (!mention.operators.empty() || dot == std::string_view::npos ||
      !dotted.substr(0, dot).ends_with("ops")) {
    return mention;
  }
  for (const Operator& op : project.operators()) {
    if (op.name.base == dotted.substr(dot + 1)) mention.operators.push_back(&op);
  }
  return mention;
}

std::vector<Location> definitions_of(const Mention& mention) {
  std::vector<Location> places;
  for (const Operator* op : mention.operators) {
    if (!op->is_from_registry()) places.push_back(op->name_where());
  }
  return sorted_once(std::move(places));
}

std::vector<Location> implementations_of(const Mention& mention) {
  std::vector<Location> places;
  for (const Operator* op : mention.operators) {
    for (const project::Binding* binding : op->bindings) {
      if ((*binding)->role != Role::Kernel && (*binding)->role != Role::Fake) continue;
      const std::vector<const semantic::Function*>& functions = (*binding)->functions;
      const bool has_body = std::ranges::any_of(functions, &semantic::Function::is_definition);
      for (const semantic::Function* function : functions) {
        if (function->is_definition || !has_body) places.push_back(function->where);
      }
      if (functions.empty()) places.push_back((*binding)->statement);
    }
  }
  return sorted_once(std::move(places));
}

std::vector<Location> callers_of(const Project& project, const Mention& mention) {
  std::vector<Location> places;
  for (const Operator* op : mention.operators) {
    for (const project::Use* use : project.uses_of(op->name)) {
      const auto is_this = [&](const Operator& called) { return &called == op; };
      if (std::ranges::any_of(project.called_by(use->name), is_this))
        places.push_back(name_of_use(*use));
    }
  }
  return sorted_once(std::move(places));
}

}  // namespace schemacheck::server

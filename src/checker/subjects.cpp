#include "checker/subjects.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "syntax/list/reader.hpp"
#include "workspace/language.hpp"

namespace schemacheck::checker {
namespace {

bool encloses(Span outer, Span inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// Without its arguments, and without the namespace, which may be written elsewhere.
std::string_view own_name(std::string_view written) {
  written = written.substr(0, written.find('('));
  return written.substr(written.rfind(':') + 1);
}

support::Location head_of(const semantic::Function& function) {
  Span head = function.where.span;
  for (const support::Location part : {function.parameters_where, function.result.where}) {
    if (part.file != function.where.file || part.span == Span{}) continue;
    head = {std::min(head.begin, part.span.begin), std::max(head.end, part.span.end)};
  }
  return {function.where.file, head};
}

}  // namespace

const Subject* Subjects::around(support::FileId file, Span span) {
  if (!std::exchange(has_sources_, true)) {
    add_sources();
    for (const support::Finding& one : run_.findings) {
      finding_starts_[one.file].push_back(one.diagnostic.span.begin);
    }
  }
  if (by_file_.try_emplace(file).second) add_list(file);
  const std::vector<Subject>& subjects = by_file_[file];
  auto after = std::partition_point(subjects.begin(), subjects.end(), [&](const Subject& one) {
    return one.span.begin <= span.begin;
  });
  // A subject holds few others, and the search must not be linear in the file.
  constexpr int most_siblings = 16;
  for (int i = 0; i < most_siblings && after != subjects.begin(); ++i) {
    if (encloses((--after)->span, {span.begin, span.begin})) return &*after;
  }
  return nullptr;
}

void Subjects::add(support::Location where, std::string_view name, support::Location statement,
                   bool is_text) {
  if (where.span.empty()) return;
  const bool is_inside = statement.file == where.file && encloses(statement.span, where.span);
  by_file_[where.file].push_back(
      {where.span, own_name(name), is_inside ? statement.span : Span{}, is_text});
}

void Subjects::add_sources() {
  for (const auto& unit : run_.project->units()) {
    for (const registration::Definition& definition : unit->definitions) {
      add(definition.statement, definition.schema.text(), definition.statement);
      add(definition.schema.location(), definition.schema.text(), definition.statement,
          definition.origin == registration::Origin::Written);
    }
    for (const registration::Binding& binding : unit->bindings) {
      add(binding.statement, binding.op.written.text(), binding.statement);
      for (const semantic::Function* function : binding.functions) {
        add(head_of(*function), function->name, binding.statement);
      }
    }
    for (const registration::Refusal& refusal : unit->refusals) {
      if (refusal.lost) add(refusal.statement, refusal.lost->written.text(), refusal.statement);
    }
    for (const registration::OperatorUse& use : unit->uses) {
      add(use.where, use.op.written.text(), use.statement);
    }
  }
  for (auto& entry : by_file_) {
    std::ranges::sort(entry.second, [](const Subject& a, const Subject& b) {
      return std::tie(a.span.begin, b.span.end, a.name) <
             std::tie(b.span.begin, a.span.end, b.name);
    });
  }
}

void Subjects::add_list(support::FileId file) {
  using support::Language;
  const workspace::File& list = run_.files[file];
  if (workspace::language_of(list.path).value_or(Language::List) != Language::List) return;
  syntax::list::Reader reader(list.source.text());
  // A list may have millions of lines, so only those with a finding are kept.
  const std::vector<std::uint32_t>& starts = finding_starts_[file];
  auto next = starts.begin();
  for (std::optional<Span> entry; next != starts.end() && (entry = reader.next());) {
    next = std::find_if(next, starts.end(), [&](std::uint32_t at) { return at >= entry->begin; });
    if (next == starts.end() || *next > entry->end) continue;
    add({file, *entry}, entry->in(list.source.text()), {file, *entry}, true);
  }
}

}  // namespace schemacheck::checker

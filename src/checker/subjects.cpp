#include "checker/subjects.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "support/ascii.hpp"
#include "syntax/list/reader.hpp"
#include "workspace/language.hpp"

namespace schemacheck::checker {
namespace {

/// The operator's own name, without its arguments and without the namespace, which may be written
/// elsewhere.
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

std::string spelt_name(std::string_view written, const registration::LibraryNamespace& library) {
  std::string name(written.substr(0, written.find('(')));
  std::erase_if(name, [](char c) { return !support::is_word_part(c) && c != ':' && c != '.'; });
  return project::QualifiedName::of(name, {library.kind, library.name}).display();
}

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
    if (support::encloses((--after)->span, {span.begin, span.begin})) return &*after;
  }
  return nullptr;
}

void Subjects::add(support::Location where, std::string_view name, const std::string& op,
                   support::Location statement, bool is_text) {
  if (where.span.empty()) return;
  const bool is_inside = encloses(statement, where);
  by_file_[where.file].push_back(
      {where.span, own_name(name), is_inside ? statement.span : Span{}, is_text, op});
}

void Subjects::add_sources() {
  const auto add_named = [this](support::Location where, const registration::OperatorName& name,
                                support::Location statement) {
    add(where, name.written.text(), spelt_name(name.written.text(), name.library), statement);
  };
  for (const auto& unit : run_.project->units()) {
    for (const registration::Definition& definition : unit->definitions) {
      const std::string& text = definition.schema.text();
      const std::string op = spelt_name(text, definition.library);
      add(definition.statement, text, op, definition.statement);
      add(definition.schema.location(), text, op, definition.statement,
          definition.origin == registration::Origin::Written);
    }
    for (const registration::Binding& binding : unit->bindings) {
      add_named(binding.statement, binding.op, binding.statement);
      const std::string op = spelt_name(binding.op.written.text(), binding.op.library);
      for (const semantic::Function* function : binding.functions) {
        add(head_of(*function), function->name, op, binding.statement);
      }
    }
    for (const registration::Refusal& refusal : unit->refusals) {
      if (refusal.lost) add_named(refusal.statement, *refusal.lost, refusal.statement);
    }
    for (const registration::OperatorUse& use : unit->uses) {
      add_named(use.where, use.op, use.statement);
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
    const std::string_view text = entry->in(list.source.text());
    add({file, *entry}, text, spelt_name(text, {}), {file, *entry}, true);
  }
}

}  // namespace schemacheck::checker

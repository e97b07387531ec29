#include "checker/shared_text.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "checker/subjects.hpp"
#include "settings/rule_names.hpp"

namespace schemacheck::checker {
namespace {

/// Whether the edit replaces a byte of the text, or inserts right after one.
bool changes_text(const Edit& edit, support::FileId file, const support::MappedText& text) {
  const Span edited = edit.span;
  for (std::uint32_t at = 0; at < text.text().size(); ++at) {
    const support::Location byte = text.locate(Span{at, at + 1});
    const bool is_touched = edited.empty()
                                ? byte.span.end == edited.begin
                                : byte.span.begin < edited.end && edited.begin < byte.span.end;
    if (byte.file == file && is_touched) return true;
  }
  return false;
}

}  // namespace

void withhold_fixes_of_shared_text(Run& run) {
  const auto mends_syntax = [](const support::Finding& finding) {
    return finding.diagnostic.fix && settings::group_of(finding.diagnostic.code) == "parse";
  };
  if (run.project->operators().empty() || std::ranges::none_of(run.findings, mends_syntax)) return;
  std::multimap<std::pair<support::FileId, std::uint32_t>, const support::MappedText*> parsing;
  for (const project::Operator& op : run.project->operators()) {
    if (op.is_from_registry()) continue;
    const support::Location statement = op.definition->statement;
    parsing.emplace(std::pair(statement.file, statement.span.begin), &op.definition->schema);
  }
  Subjects subjects(run);
  for (support::Finding& finding : run.findings) {
    if (!mends_syntax(finding)) continue;
    const Subject* subject = subjects.around(finding.file, finding.diagnostic.span);
    if (subject == nullptr) continue;
    const auto [first, last] = parsing.equal_range({finding.file, subject->statement.begin});
    std::optional<Fix>& fix = finding.diagnostic.fix;
    for (auto sibling = first; fix && sibling != last; ++sibling) {
      if (std::ranges::any_of(fix->edits, [&](const Edit& edit) {
            return changes_text(edit, finding.file, *sibling->second);
          })) {
        fix.reset();
      }
    }
  }
}

}  // namespace schemacheck::checker

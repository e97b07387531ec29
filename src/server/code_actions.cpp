#include "server/code_actions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "checker/subjects.hpp"
#include "settings/rule_names.hpp"
#include "syntax/list/reader.hpp"

namespace schemacheck::server {
namespace {

using syntax::list::line_around;

/// A client that asks for `source` gets `source.fixAll` too.
bool is_wanted(const Json& params, std::string_view kind) {
  const Json& only = optional_at(params, "/context/only");
  return only.empty() || std::any_of(only.begin(), only.end(), [&](const std::string& wanted) {
           return kind == wanted || kind.starts_with(wanted + '.');
         });
}

Json action_of(std::string title, std::string_view kind, const std::string& uri,
               const std::vector<Edit>& edits, const Lines& lines) {
  Json action{{"title", std::move(title)}, {"kind", kind}};
  for (const Edit& edit : edits) {
    action["edit"]["changes"][uri].push_back(
        {{"range", range_of(edit.span, lines)}, {"newText", edit.text}});
  }
  return action;
}

std::string title_of(const Diagnostic& diagnostic, bool is_safe) {
  const auto help = std::ranges::find(diagnostic.notes, Note::Kind::Help, &Note::kind);
  return fmt::format("{} {}{}", is_safe ? "Fix" : "Guess at", diagnostic.code,
                     help != diagnostic.notes.end() ? ": " + help->message : "");
}

/// A comment above the finding's statement. Nothing if it might land inside a string.
std::optional<Edit> suppression_of(const support::Finding& finding, const workspace::File& file,
                                   checker::Subjects& subjects) {
  if (settings::group_of(finding.diagnostic.code) == "suppression") return std::nullopt;
  const std::string_view text = file.source.text();
  std::uint32_t start = finding.diagnostic.span.begin;
  if (const checker::Subject* subject = subjects.around(finding.file, finding.diagnostic.span)) {
    if (!subject->statement.empty()) start = subject->statement.begin;
    if (subject->is_text && line_around(text, start).begin > subject->span.begin)
      return std::nullopt;
  }
  const std::string directive = fmt::format("schemacheck: ignore[{}]", finding.diagnostic.code);
  const bool is_cpp = workspace::language_of(file.path) == workspace::Language::Cpp;
  Span line = line_around(text, start);
  line.end = syntax::list::trimmed(text, line).begin;
  const std::string_view above = text.substr(0, line.begin);
  if (above.ends_with("\\\n") || above.ends_with("\\\r\n")) {
    if (!is_cpp) return std::nullopt;
    return Edit{{line.end, line.end}, fmt::format("/* {} */ ", directive)};
  }
  return Edit{{line.begin, line.begin},
              fmt::format("{}{} {}{}", line.in(text), is_cpp ? "//" : "#", directive,
                          file.source.line_end())};
}

void add_quick_fixes(View& view, Span range, Json& actions) {
  constexpr std::size_t most_findings = 32;
  const Lines& lines = view.lines(view.file);
  const std::string uri = view.uri(view.file);
  checker::Subjects subjects(view.run);
  std::size_t count = 0;
  for (const support::Finding& finding : view.run.findings) {
    const Diagnostic& found = finding.diagnostic;
    if (finding.file != view.file || found.span.end < range.begin || range.end < found.span.begin) {
      continue;
    }
    const auto add = [&](std::string title, const std::vector<Edit>& edits, bool is_preferred) {
      Json action = action_of(std::move(title), quick_fix_kind, uri, edits, lines);
      action["diagnostics"].push_back(view.diagnostic(finding));
      action["isPreferred"] = is_preferred;
      actions.push_back(std::move(action));
    };
    if (found.fix && !found.fix->edits.empty()) {
      add(title_of(found, found.fix->safe), found.fix->edits, found.fix->safe);
    }
    if (const auto comment = suppression_of(finding, view.run.files[view.file], subjects)) {
      add(fmt::format("Suppress {} here", found.code), {*comment}, false);
    }
    if (++count == most_findings) break;
  }
}

/// The lines that differ, so that the cursor and marks elsewhere stay where they are.
Edit edit_between(std::string_view before, std::string_view after) {
  const auto differs =
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first;
  const std::uint32_t begin =
      line_around(before, static_cast<std::uint32_t>(differs - before.begin())).begin;
  before.remove_prefix(begin);
  after.remove_prefix(begin);
  const auto same_end = std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend());
  const std::size_t line_end = before.find('\n', same_end.first.base() - before.begin());
  const std::size_t kept = line_end == std::string_view::npos ? 0 : before.size() - line_end - 1;
  return {{begin, static_cast<std::uint32_t>(begin + before.size() - kept)},
          std::string(after.substr(0, after.size() - kept))};
}

}  // namespace

Json code_actions(Editor& editor, const Json& params) {
  const std::string uri = params.at("textDocument").at("uri");
  Json actions = Json::array();
  std::optional<View> view = editor.view_of(uri);
  if (!view) return actions;
  const Lines lines = view->lines(view->file);
  if (is_wanted(params, quick_fix_kind)) {
    add_quick_fixes(*view, span_of(params.at("range"), lines), actions);
  }
  const bool has_fixes =
      std::ranges::any_of(view->run.findings, [&](const support::Finding& finding) {
        return finding.file == view->file && view->settings.fixes(finding.diagnostic);
      });
  if (!has_fixes || !is_wanted(params, fix_all_kind)) return actions;
  const workspace::Source before = view->run.files[view->file].source;
  if (std::optional<std::string> fixed = editor.fixed(uri)) {
    const Edit edit = edit_between(before.text(), workspace::Source(std::move(*fixed)).text());
    actions.push_back(action_of("Fix all schemacheck findings", fix_all_kind, uri, {edit}, lines));
  }
  return actions;
}

}  // namespace schemacheck::server

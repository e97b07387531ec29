#include "server/code_actions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include "checker/subjects.hpp"
#include "checker/suggested_fake.hpp"
#include "checker/suppression.hpp"
#include "fixes/unified_diff.hpp"
#include "server/navigation.hpp"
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

/// Writes the actions for one file in the form that the client takes. It outlives the view's run.
class ActionWriter {
 public:
  ActionWriter(View& view, support::FileId file)
      : client_(view.client),
        source_(view.run.files[file].source),
        lines_(view.lines(file)),
        uri_(view.uri(file)),
        version_(view.document != nullptr && file == view.file ? view.document->version : Json()) {}

  [[nodiscard]] std::string_view text() const { return source_.text(); }

  [[nodiscard]] Json action(std::string title, std::string_view kind,
                            const std::vector<Edit>& edits, const Json& diagnostic = {},
                            bool is_preferred = false) const {
    if (!client_.action_literals) {
      return {{"title", std::move(title)},
              {"command", edit_command},
              {"arguments", Json::array({workspace_edit(edits)})}};
    }
    Json action{{"title", std::move(title)}, {"kind", kind}, {"edit", workspace_edit(edits)}};
    if (!diagnostic.is_null()) action["diagnostics"].push_back(diagnostic);
    if (client_.preferred_actions) action["isPreferred"] = is_preferred;
    return action;
  }

 private:
  [[nodiscard]] Json workspace_edit(const std::vector<Edit>& edits) const {
    Json listed;
    for (const Edit& edit : edits) {
      listed.push_back({{"range", range_of(edit.span, lines_)}, {"newText", edit.text}});
    }
    if (!client_.versioned_edits) return {{"changes", Json::object({{uri_, listed}})}};
    const Json change{{"textDocument", {{"uri", uri_}, {"version", version_}}}, {"edits", listed}};
    return {{"documentChanges", Json::array({change})}};
  }

  const Client& client_;
  workspace::Source source_;
  Lines lines_;
  std::string uri_;
  Json version_;
};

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
  // Without its argument, the comment would hide each later write of the operator too.
  const std::vector<std::string_view> names = checker::names_in(finding);
  const bool is_narrow = finding.diagnostic.code == "unmarked-write" && !names.empty();
  const std::string directive = fmt::format("schemacheck: ignore[{}{}]", finding.diagnostic.code,
                                            is_narrow ? fmt::format("({})", names.front()) : "");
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

/// A fake goes into the Python file at hand, or else beside the other fakes of its namespace.
std::optional<support::FileId> file_for_fake(const View& view, const project::Operator& op) {
  if (workspace::language_of(view.run.files[view.file].path) == workspace::Language::Python)
    return view.file;
  for (const project::Binding& binding : view.run.project->bindings()) {
    if (binding->role == registration::Binding::Role::Fake && binding.name.space == op.name.space)
      return binding->statement.file;
  }
  return std::nullopt;
}

Json fake_offers(View& view, Span range) {
  Json offers = Json::array();
  if (!view.run.project) return offers;
  const Mention mention = mention_at(*view.run.project, view.file, view.text(), range.begin);
  for (const project::Operator* op : mention.operators) {
    const std::string fake = checker::suggested_fake(*op, *view.run.project);
    const std::optional<support::FileId> file = file_for_fake(view, *op);
    if (fake.empty() || !file) continue;
    const workspace::Source& source = view.run.files[*file].source;
    const std::string_view text = source.text();
    const std::string line = fmt::format("\nimport torch{}", source.line_end());
    const bool has_torch =
        text.starts_with(line.substr(1)) || text.find(line) != std::string_view::npos;
    std::string added = fmt::format("{}\n\n{}{}", text.ends_with('\n') ? "" : "\n",
                                    has_torch ? "" : "import torch\n\n", fake);
    boost::replace_all(added, "\n", source.line_end());
    const auto end = static_cast<std::uint32_t>(text.size());
    offers.push_back(ActionWriter(view, *file)
                         .action(fmt::format("Write the fake of {}", op->name.display()),
                                 quick_fix_kind, {{{end, end}, added}}));
  }
  return offers;
}

/// Trying the fixes invalidates the view's run.
Json quick_fixes(View& view, Span range, const ActionWriter& writer) {
  constexpr std::size_t most_findings = 32;
  checker::Subjects subjects(view.run);
  std::vector<const support::Finding*> near;
  Json suppressions = Json::array();
  for (const support::Finding& finding : view.run.findings) {
    const Diagnostic& found = finding.diagnostic;
    if (finding.file != view.file || found.span.end < range.begin || range.end < found.span.begin) {
      continue;
    }
    near.push_back(&finding);
    if (const auto comment = suppression_of(finding, view.run.files[view.file], subjects)) {
      suppressions.push_back(writer.action(fmt::format("Suppress {} here", found.code),
                                           quick_fix_kind, {*comment}, view.diagnostic(finding)));
    }
    if (near.size() == most_findings) break;
  }
  const std::vector<fixes::Candidate> candidates = fixes::candidates_of(
      view.run, [&](const support::Finding& one) { return std::ranges::count(near, &one) > 0; });
  Json offers;
  for (const fixes::Candidate& one : candidates) {
    offers.push_back(writer.action(title_of(one.finding.diagnostic, one.fix.safe), quick_fix_kind,
                                   one.fix.edits, view.diagnostic(one.finding), one.fix.safe));
  }
  Json actions = fake_offers(view, range);
  const std::vector<bool> is_harmless = view.project.are_harmless(candidates);
  for (std::size_t i = 0; i < is_harmless.size(); ++i) {
    if (is_harmless[i]) actions.push_back(std::move(offers[i]));
  }
  actions.insert(actions.end(), suppressions.begin(), suppressions.end());
  return actions;
}

}  // namespace

Json code_actions(Editor& editor, const Json& params) {
  Json actions = Json::array();
  std::optional<View> view = editor.view_of(params.at("textDocument").at("uri"));
  if (!view || !(view->client.action_literals || view->client.applies_edits)) return actions;
  const ActionWriter writer(*view, view->file);
  const bool has_fixes =
      std::ranges::any_of(view->run.findings, [&](const support::Finding& finding) {
        return finding.file == view->file && view->project.settings().fixes(finding.diagnostic);
      });
  if (is_wanted(params, quick_fix_kind)) {
    actions = quick_fixes(*view, span_of(params.at("range"), view->lines(view->file)), writer);
  }
  if (!has_fixes || view->document == nullptr || !is_wanted(params, fix_all_kind)) return actions;
  if (std::optional<std::string> fixed = view->project.fixed(view->document->path)) {
    const workspace::Source after(std::move(*fixed));
    actions.push_back(writer.action("Fix all schemacheck findings", fix_all_kind,
                                    fixes::edits_between(writer.text(), after.text())));
  }
  return actions;
}

}  // namespace schemacheck::server

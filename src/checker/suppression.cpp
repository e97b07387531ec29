#include "checker/suppression.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "checker/directive.hpp"
#include "settings/rule_names.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "syntax/cpp/directives.hpp"
#include "syntax/list/reader.hpp"
#include "syntax/python/tree.hpp"

namespace schemacheck::checker {
namespace {

using syntax::list::line_around;
using syntax::list::trimmed;

/// Finds the text that each comment covers, given the comments in order.
class CommentScopes {
 public:
  CommentScopes(std::string_view text, std::vector<Span> statements)
      : text_(text), statements_(std::move(statements)) {
    std::sort(statements_.begin(), statements_.end(),
              [](Span a, Span b) { return a.begin < b.begin; });
  }

  /// The comment's line or, if it stands alone, the next line of code; and the statements there.
  Span of(Span comment) {
    // Lines are remembered, so that many comments on one line, or above one, cost linear time.
    if (comment.end > line_.end) {
      line_ = {line_around(text_, comment.begin).begin, line_around(text_, comment.end).end};
      content_ = trimmed(text_, line_);
    }
    const bool stands_alone = comment.begin <= content_.begin && comment.end >= content_.end;
    if (!stands_alone) return with_statements(line_);
    if (below_.begin <= line_.end) below_ = code_line_after(line_);
    return with_statements(below_);
  }

 private:
  [[nodiscard]] Span code_line_after(Span line) const {
    while (line.end < text_.size()) {
      line = line_around(text_, line.end + 1);
      const std::string_view content = trimmed(text_, line).in(text_);
      if (!content.starts_with('#') && !content.starts_with("//")) return line;
    }
    return {line.end + 1, line.end + 1};
  }

  [[nodiscard]] Span with_statements(Span line) const {
    Span covered = line;
    for (const std::uint32_t edge : {line.begin, line.end}) {
      const auto after = std::partition_point(statements_.begin(), statements_.end(),
                                              [&](Span s) { return s.begin <= edge; });
      if (after == statements_.begin() || after[-1].end <= line.begin) continue;
      covered = {std::min(covered.begin, after[-1].begin), std::max(covered.end, after[-1].end)};
    }
    return covered;
  }

  std::string_view text_;
  std::vector<Span> statements_;
  Span line_;
  Span content_;
  Span below_;
};

/// The findings of one file, searchable by selector and by place.
class FindingIndex {
 public:
  explicit FindingIndex(const std::vector<support::Finding>& findings) : count_(findings.size()) {
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const Diagnostic& diagnostic = findings[i].diagnostic;
      std::vector<std::string_view> arguments = names_in(findings[i]);
      arguments.emplace_back();
      for (const std::string_view rule : {diagnostic.code, settings::group_of(diagnostic.code)}) {
        for (const std::string_view argument : arguments)
          entries_.emplace_back(Selector{rule, argument}, diagnostic.span.begin, i);
      }
    }
    std::sort(entries_.begin(), entries_.end());
    hiding_steps_.resize(entries_.size() + 1);
  }

  [[nodiscard]] bool has(Selector selector, Span covered) const {
    return bound(selector, covered.begin) < bound(selector, covered.end + 1);
  }

  /// Says whether there was any to hide.
  bool hide(Selector selector, Span covered) {
    ++hiding_steps_[bound(selector, covered.begin)];
    --hiding_steps_[bound(selector, covered.end + 1)];
    return has(selector, covered);
  }

  /// By position among the findings.
  [[nodiscard]] std::vector<bool> hidden() const {
    std::vector<bool> is_hidden(count_);
    std::ptrdiff_t comments = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      comments += hiding_steps_[i];
      if (comments > 0) is_hidden[std::get<2>(entries_[i])] = true;
    }
    return is_hidden;
  }

 private:
  using Entry =
      std::tuple<Selector, std::uint32_t, std::size_t>;  // with the offset and the finding

  [[nodiscard]] std::size_t bound(Selector selector, std::uint32_t offset) const {
    return std::lower_bound(entries_.begin(), entries_.end(), Entry{selector, offset, 0}) -
           entries_.begin();
  }

  std::size_t count_;
  std::vector<Entry> entries_;
  std::vector<std::ptrdiff_t> hiding_steps_;  // how the number of covering comments changes
};

class Suppressor {
 public:
  Suppressor(const FileTask& task, const FileResult& result, bool whole_trees)
      : task_(task),
        whole_trees_(whole_trees),
        scopes_(task.text, result.statements),
        index_(result.findings),
        used_at_stores_(result.used_at_stores) {}

  void take(Span comment) {
    const std::optional<Directive> directive = read_directive(task_.text, comment);
    if (!directive) return;
    if (directive->names.empty()) {
      warn("invalid-suppression", directive->keyword, "this comment names no rule to ignore",
           "write `schemacheck: ignore[code]`");
    }
    const Span covered = scopes_.of(comment);
    for (const Directive::Name name : directive->names) take_name(name, covered);
  }

  void finish(std::vector<support::Finding>& findings) {
    const std::vector<bool> is_hidden = index_.hidden();
    std::erase_if(findings, [&](const support::Finding& finding) {
      return is_hidden[&finding - findings.data()];
    });
    if (task_.goal == Goal::Check) move_append(findings, std::move(warnings_));
  }

 private:
  void take_name(Directive::Name name, Span covered) {
    const Selector selector = name.in(task_.text);
    if (!settings::is_code_or_group(selector.rule)) {
      return warn(
          "invalid-suppression", name.rule,
          fmt::format("unknown rule {} in a suppression comment", support::quote(selector.rule)),
          settings::rule_hint(selector.rule));
    }
    if (index_.hide(selector, covered) || used_at_stores_.contains(name.last().begin)) return;
    if (!could_have_fired(selector.rule) || index_.has({"parse"}, covered)) return;
    warn("unused-suppression", name.last(),
         fmt::format(
             "there is no {} finding {}to ignore here", support::quote(selector.rule),
             selector.argument.empty() ? "" : "for " + support::quote(selector.argument) + ' '),
         "remove it from the comment");
  }

  [[nodiscard]] bool could_have_fired(std::string_view code) const {
    const std::string_view group = settings::group_of(code);
    if (group == "native" && task_.parse.dialect != Dialect::Native) return false;
    const bool looks_across_files = group == "kernel" || group == "calls" ||
                                    code == "conflicting-definition" ||
                                    code == "duplicate-library" || code == "impl-without-def" ||
                                    code == "unreachable-operator" || code == "missing-fake";
    return task_.settings.rules.contains(code) && (whole_trees_ || !looks_across_files);
  }

  void warn(std::string_view code, Span span, std::string message, std::string help) {
    warnings_.push_back({task_.file,
                         {.code = code,
                          .severity = Severity::Warning,
                          .span = span,
                          .message = std::move(message),
                          .notes = {{Note::Kind::Help, std::move(help)}}}});
  }

  const FileTask& task_;
  bool whole_trees_;
  CommentScopes scopes_;
  FindingIndex index_;
  const std::set<std::uint32_t>& used_at_stores_;
  std::vector<support::Finding> warnings_;
};

/// A file that the run only reached through another has no facts, and so no known comments.
std::vector<Span> comments_of(const workspace::Workspace& workspace, support::FileId file,
                              const FileResult& result) {
  if (workspace.is_listed(file)) return result.directive_comments;
  const std::string_view text = workspace.text(file);
  if (workspace.language(file) == support::Language::Python)
    return syntax::python::Tree(text).directive_comments();
  return syntax::cpp::find_directive_comments({file, text});
}

/// Which of a file's stores its comments cover. Each is given as a finding at that place.
std::vector<bool> covered_stores(std::string_view text, const std::vector<Span>& comments,
                                 const std::vector<support::Finding>& stores, FileResult& result) {
  std::vector<Span> spans;
  spans.reserve(stores.size());
  for (const support::Finding& store : stores) spans.push_back(store.diagnostic.span);
  CommentScopes scopes(text, std::move(spans));
  FindingIndex index(stores);
  for (const Span comment : comments) {
    const std::optional<Directive> directive = read_directive(text, comment);
    if (!directive) continue;
    const Span covered = scopes.of(comment);
    for (const Directive::Name name : directive->names) {
      if (index.hide(name.in(text), covered)) result.used_at_stores.insert(name.last().begin);
    }
  }
  return index.hidden();
}

}  // namespace

std::vector<std::string_view> names_in(const support::Finding& finding) {
  std::vector<std::string_view> names;
  std::string_view op = finding.op;
  for (const std::string_view name : support::quoted_parts(finding.diagnostic.message)) {
    if (name == op) {
      op = {};  // an argument may have the operator's name
    } else if (std::ranges::all_of(name, support::is_word_part)) {
      names.push_back(name);
    }
  }
  return names;
}

void suppress_at_stores(const workspace::Workspace& workspace, std::vector<FileResult>& results) {
  std::map<support::FileId, std::vector<const support::Finding*>> by_store;
  for (const FileResult& result : results) {
    for (const support::Finding& finding : result.findings) {
      if (finding.diagnostic.code == "unmarked-write" && !finding.related.empty())
        by_store[finding.related.back().file].push_back(&finding);
    }
  }
  std::set<const support::Finding*> hidden;
  for (const auto& [file, findings] : by_store) {
    const std::vector<Span> comments = comments_of(workspace, file, results[file]);
    if (comments.empty()) continue;
    std::vector<support::Finding> stores;
    for (const support::Finding* finding : findings)
      stores.emplace_back(*finding).diagnostic.span = finding->related.back().span;
    const std::vector<bool> is_covered =
        covered_stores(workspace.text(file), comments, stores, results[file]);
    for (std::size_t i = 0; i < findings.size(); ++i) {
      if (is_covered[i]) hidden.insert(findings[i]);
    }
  }
  if (hidden.empty()) return;
  for (FileResult& result : results) {
    std::erase_if(result.findings,
                  [&](const support::Finding& one) { return hidden.contains(&one); });
  }
}

void apply_suppressions(const FileTask& task, FileResult& result, bool whole_trees) {
  Suppressor suppressor(task, result, whole_trees);
  for (const Span comment : result.directive_comments) suppressor.take(comment);
  suppressor.finish(result.findings);
}

}  // namespace schemacheck::checker

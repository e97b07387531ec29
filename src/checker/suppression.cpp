#include "checker/suppression.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "settings/rule_names.hpp"
#include "support/quote.hpp"
#include "syntax/list/reader.hpp"

namespace schemacheck::checker {
namespace {

using syntax::list::line_around;
using syntax::list::trimmed;

/// Finds the text that each comment covers, given the comments in order.
class Coverage {
 public:
  Coverage(std::string_view text, std::vector<Span> statements)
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

/// The findings of one file, searchable by code or group and by place.
class FindingIndex {
 public:
  explicit FindingIndex(const std::vector<support::Finding>& findings) {
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const Diagnostic& diagnostic = findings[i].diagnostic;
      for (const std::string_view name : {diagnostic.code, settings::group_of(diagnostic.code)}) {
        entries_.emplace_back(name, diagnostic.span.begin, i);
      }
    }
    std::sort(entries_.begin(), entries_.end());
    hiding_steps_.resize(entries_.size() + 1);
  }

  [[nodiscard]] bool has(std::string_view name, Span covered) const {
    return bound(name, covered.begin) < bound(name, covered.end + 1);
  }

  void hide(std::string_view name, Span covered) {
    ++hiding_steps_[bound(name, covered.begin)];
    --hiding_steps_[bound(name, covered.end + 1)];
  }

  /// By position among the findings.
  [[nodiscard]] std::vector<bool> hidden() const {
    std::vector<bool> is_hidden(entries_.size() / 2);
    std::ptrdiff_t comments = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      comments += hiding_steps_[i];
      if (comments > 0) is_hidden[std::get<2>(entries_[i])] = true;
    }
    return is_hidden;
  }

 private:
  using Entry = std::tuple<std::string_view, std::uint32_t, std::size_t>;  // name, offset, finding

  [[nodiscard]] std::size_t bound(std::string_view name, std::uint32_t offset) const {
    return std::lower_bound(entries_.begin(), entries_.end(), Entry{name, offset, 0}) -
           entries_.begin();
  }

  std::vector<Entry> entries_;
  std::vector<std::ptrdiff_t> hiding_steps_;  // how the number of covering comments changes
};

struct Directive {
  Span keyword;             // `ignore`
  std::vector<Span> names;  // none if the brackets are missing or empty
};

/// Empty for a comment that only mentions schemacheck.
std::optional<Directive> read_directive(std::string_view file_text, Span comment) {
  constexpr std::string_view marker = "schemacheck:";
  constexpr std::string_view keyword = "ignore";
  const std::string_view text = file_text.substr(0, comment.end);
  const auto find = [&](auto wanted, std::uint32_t from) {
    return static_cast<std::uint32_t>(std::min(text.find(wanted, from), text.size()));
  };
  const auto rest_from = [&](std::size_t from) {
    return trimmed(text, {static_cast<std::uint32_t>(std::min(from, text.size())), comment.end});
  };
  const Span body = rest_from(find(marker, comment.begin) + marker.size());
  if (!body.in(text).starts_with(keyword)) return std::nullopt;

  Directive directive{{body.begin, body.begin + static_cast<std::uint32_t>(keyword.size())}, {}};
  const Span brackets = rest_from(directive.keyword.end);
  const std::uint32_t close = find(']', brackets.begin);
  if (!brackets.in(text).starts_with('[') || close == comment.end) return directive;
  for (std::uint32_t from = brackets.begin + 1; from < close;) {
    const std::uint32_t end = std::min(find(',', from), close);
    const Span name = trimmed(text, {from, end});
    if (!name.empty()) directive.names.push_back(name);
    from = end + 1;
  }
  return directive;
}

class Suppressor {
 public:
  Suppressor(const FileTask& task, const FileResult& result, bool whole_trees)
      : task_(task),
        whole_trees_(whole_trees),
        coverage_(task.text, result.statements),
        index_(result.findings) {}

  void take(Span comment) {
    const std::optional<Directive> directive = read_directive(task_.text, comment);
    if (!directive) return;
    if (directive->names.empty()) {
      warn("invalid-suppression", directive->keyword, "this comment names no rule to ignore",
           "write `schemacheck: ignore[code]`");
    }
    const Span covered = coverage_.of(comment);
    for (const Span name : directive->names) take_name(name, covered);
  }

  void finish(std::vector<support::Finding>& findings) {
    const std::vector<bool> is_hidden = index_.hidden();
    std::erase_if(findings, [&](const support::Finding& finding) {
      return is_hidden[&finding - findings.data()];
    });
    if (task_.goal == Goal::Check) move_append(findings, std::move(warnings_));
  }

 private:
  void take_name(Span span, Span covered) {
    const std::string_view name = span.in(task_.text);
    if (!settings::is_code_or_group(name)) {
      warn("invalid-suppression", span,
           fmt::format("unknown rule {} in a suppression comment", support::quote(name)),
           settings::rule_hint(name));
    } else if (index_.has(name, covered)) {
      index_.hide(name, covered);
    } else if (could_have_fired(name) && !index_.has("parse", covered)) {
      warn("unused-suppression", span,
           fmt::format("there is no {} finding to ignore here", support::quote(name)),
           "remove it from the comment");
    }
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
  Coverage coverage_;
  FindingIndex index_;
  std::vector<support::Finding> warnings_;
};

}  // namespace

void apply_suppressions(const FileTask& task, FileResult& result, bool whole_trees) {
  Suppressor suppressor(task, result, whole_trees);
  for (const Span comment : result.directive_comments) suppressor.take(comment);
  suppressor.finish(result.findings);
}

}  // namespace schemacheck::checker

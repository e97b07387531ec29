#include <algorithm>
#include <atomic>
#include <utility>

#include <schemacheck/parse.hpp>
#include <schemacheck/validate.hpp>

#include <fmt/format.h>

#include "checker/duplicates.hpp"
#include "checker/file_result.hpp"
#include "project/unsure_names.hpp"
#include "support/parallel.hpp"
#include "support/quote.hpp"
#include "syntax/list/reader.hpp"
#include "syntax/list/shape.hpp"
#include "syntax/list/sniffer.hpp"
#include "syntax/list/survey.hpp"

namespace schemacheck::checker {
namespace {

namespace list = syntax::list;

constexpr std::uint32_t list_part_bytes = 128 * 1024;

Diagnostic shifted(Diagnostic diagnostic, std::uint32_t offset) {
  const auto shift = [offset](Span& span) { span = {span.begin + offset, span.end + offset}; };
  shift(diagnostic.span);
  for (Note& note : diagnostic.notes) {
    if (note.span) shift(*note.span);
  }
  if (diagnostic.fix) {
    for (Edit& edit : diagnostic.fix->edits) shift(edit.span);
  }
  return diagnostic;
}

/// Whether a fix would change one of a wrapped schema's comments, which are in order.
bool touches_comment(const Fix& fix, const std::vector<Span>& comments) {
  return std::any_of(fix.edits.begin(), fix.edits.end(), [&](const Edit& edit) {
    const auto next = std::partition_point(comments.begin(), comments.end(), [&](Span comment) {
      return comment.end <= edit.span.begin;
    });
    return next != comments.end() && next->begin < edit.span.end;
  });
}

/// Where the first schema starts, if only a few lines of prose stand above it; otherwise 0.
std::uint32_t end_of_titles(std::string_view text) {
  constexpr int most_titles = 16;
  list::Reader reader(text);
  for (int count = 0; count <= most_titles; ++count) {
    const std::optional<Span> entry = reader.next();
    if (!entry) break;
    if (!list::looks_like_prose(entry->in(text))) return entry->begin;
  }
  return 0;
}

Diagnostic title_diagnostic(std::string_view text, Span title) {
  return {.code = "syntax-error",
          .span = title,
          .message = fmt::format("{} is not a schema; it looks like a title or a header line",
                                 support::quote(title.in(text))),
          .notes = {{Note::Kind::Help, "start the line with `#` to make it a comment"}},
          .fix = Fix{false, {{{title.begin, title.begin}, "# "}}}};
}

/// One thread's work on a list.
class ListExaminer {
 public:
  ListExaminer(const FileTask& task, std::uint32_t titles_end)
      : task_(task),
        titles_end_(titles_end),
        parser_(task.parse),
        validation_{.rules = task.settings.rules, .torch = task.parse.torch} {}

  FileResult examine(Span part, std::vector<OperatorKey>& keys) {
    FileResult result;
    keys_.clear();
    list::Reader reader(task_.text, part);
    while (const std::optional<Span> entry = reader.next()) {
      examine_entry(*entry, reader.inner_comments(), result);
    }
    result.directive_comments = reader.directive_comments();
    result.statements = reader.wrapped_schemas();
    keys = keys_;  // a copy has no spare capacity
    return result;
  }

 private:
  /// The parser offers fixes for prose and code too, so only a line that is plainly a schema may
  /// get one.
  bool is_plainly_schema(Span entry) {
    const list::Shape shape = list::shape_of_entry(entry.in(task_.text));
    return shape == list::Shape::Schema || (shape == list::Shape::Embedded && has_plain_schema());
  }

  bool has_plain_schema() {
    if (!has_plain_schema_) has_plain_schema_ = list::has_plain_schema(task_.text);
    return *has_plain_schema_;
  }

  void examine_entry(Span entry, const std::vector<Span>& comments, FileResult& result) {
    bool may_fix = true;
    const auto report = [&](Diagnostic diagnostic) {
      diagnostic = shifted(std::move(diagnostic), entry.begin);
      if (diagnostic.fix && (!may_fix || touches_comment(*diagnostic.fix, comments))) {
        diagnostic.fix.reset();
      }
      result.findings.push_back({task_.file, std::move(diagnostic)});
    };
    if (entry.begin < titles_end_) {
      Diagnostic title = title_diagnostic(task_.text, entry);
      if (!has_plain_schema()) title.fix.reset();
      result.findings.push_back({task_.file, std::move(title)});
      return;
    }
    ++result.tally.schemas;
    const ParseResult& parsed = parser_.parse(entry.in(task_.text));
    may_fix = parsed || is_plainly_schema(entry);
    for (const Diagnostic& error : parsed.diagnostics()) report(error);
    if (!parsed && task_.goal == Goal::Load) {
      const std::string name = project::name_of_broken(entry.in(task_.text));
      result.unread.push_back({task_.file, project::QualifiedName::of(name, {})});
    }
    if (!parsed) return;
    ++result.tally.parsed;
    if (task_.goal == Goal::Load) {
      result.schemas.push_back({task_.file, *parsed, nullptr, entry.begin});
      return;
    }
    keys_.emplace_back(*parsed, entry.begin);
    for (Diagnostic& diagnostic : validate(*parsed, validation_)) report(std::move(diagnostic));
  }

  const FileTask& task_;
  std::uint32_t titles_end_;
  std::optional<bool> has_plain_schema_;
  Parser parser_;
  ValidateOptions validation_;
  std::vector<OperatorKey> keys_;
};

FileResult joined(std::vector<FileResult> parts) {
  FileResult whole;
  for (const FileResult& part : parts) {
    whole.tally.schemas += part.tally.schemas;
    whole.tally.parsed += part.tally.parsed;
  }
  whole.findings = take_all(parts, &FileResult::findings);
  whole.schemas = take_all(parts, &FileResult::schemas);
  whole.unread = take_all(parts, &FileResult::unread);
  whole.directive_comments = take_all(parts, &FileResult::directive_comments);
  whole.statements = take_all(parts, &FileResult::statements);
  return whole;
}

}  // namespace

FileResult examine_list(const FileTask& task, unsigned jobs, const Progress& progress) {
  const std::vector<Span> parts = list::split(task.text, list_part_bytes);
  const std::uint32_t titles_end = end_of_titles(task.text);
  std::vector<FileResult> results(parts.size());
  std::vector<std::vector<OperatorKey>> keys(parts.size());
  std::atomic<std::size_t> next = 0;
  support::parallel_for(std::min<std::size_t>(jobs, parts.size()), jobs, [&](std::size_t) {
    ListExaminer examiner(task, titles_end);
    for (std::size_t i = next++; i < parts.size(); i = next++) {
      results[i] = examiner.examine(parts[i], keys[i]);
      if (progress) progress("MiB", parts[i].end >> 20U, task.text.size() >> 20U);
    }
  });
  if (task.settings.rules.contains("duplicate-operator")) {
    results.emplace_back().findings = find_duplicates(task.file, task.text, keys);
  }
  return joined(std::move(results));
}

}  // namespace schemacheck::checker

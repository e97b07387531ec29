#include "checker/checker.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <numeric>
#include <tuple>
#include <utility>

#include "checker/apply_rules.hpp"
#include "checker/coverage.hpp"
#include "checker/file_result.hpp"
#include "checker/model_results.hpp"
#include "checker/sources.hpp"
#include "checker/suppression.hpp"
#include "support/parallel.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {
namespace {

using support::FileId;
using support::Finding;
using support::Language;

/// A larger list waits until all threads can share it.
constexpr std::size_t shared_list_bytes = std::size_t{256} * 1024;

void sort_without_repeats(std::vector<Finding>& findings) {
  const auto key = [](const Finding& finding) {
    const Diagnostic& d = finding.diagnostic;
    return std::tie(d.span.begin, d.code, d.span.end, d.message);
  };
  const auto precedes = [&](const Finding& a, const Finding& b) { return key(a) < key(b); };
  if (!std::is_sorted(findings.begin(), findings.end(), precedes)) {
    std::stable_sort(findings.begin(), findings.end(), precedes);
  }
  // A macro or a constant that several definitions share is at fault once.
  const auto is_repeat = [&](const Finding& a, const Finding& b) { return key(a) == key(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), is_repeat), findings.end());
}

/// One run. Lists are streamed, and all other files go through the model.
class Pipeline {
 public:
  Pipeline(const workspace::Workspace& workspace, const settings::Settings& settings, Goal goal,
           const Progress& progress)
      : workspace_(workspace),
        settings_(settings),
        goal_(goal),
        progress_(progress),
        results_(workspace.count()) {}

  Run run(Sources& sources, bool with_registries) && {
    read_files(sources);
    std::vector<std::string> failures;
    const project::Model& model = sources.build_model(with_registries, progress_, failures);
    std::vector<Finding> findings = apply_rules(model, goal_, settings_, progress_);
    if (goal_ == Goal::Check) run_.coverage = coverage_of(model, settings_.rules);
    for (const auto& unit : model.units()) {
      const std::optional<project::Requirement>& required = model.requirement(unit.unit);
      if (required && goal_ == Goal::Check && !settings_.names_torch)
        run_.requirements.insert(*required);
    }
    results_.resize(workspace_.count());
    distribute(model, goal_, results_, run_);
    for (Finding& finding : findings) results_[finding.file].findings.push_back(std::move(finding));
    suppress_at_stores(workspace_, results_);
    for (const registration::Skipped& skipped : run_.skipped) {
      results_[skipped.where.file].tally.was_read = true;
    }
    run_.files.reserve(results_.size());
    for (FileId file = 0; file < results_.size(); ++file) finish_file(file);
    move_append(run_.failures, std::move(failures));
    run_.build_failures.assign(model.failures().begin(), model.failures().end());
    run_.project = &model;
    gather();
    return std::move(run_);
  }

 private:
  [[nodiscard]] FileTask task_for(FileId file) const {
    return {file, workspace_.text(file), goal_, settings_,
            parse_options_for(workspace_.path(file), settings_)};
  }

  [[nodiscard]] bool is_list(FileId file) const {
    return workspace_.content(file).is_text && workspace_.language(file) == Language::List;
  }
  [[nodiscard]] bool is_shared(FileId list) const {
    return workspace_.text(list).size() > shared_list_bytes;
  }

  void read_files(const Sources& sources) {
    const std::span<const FileId> files = workspace_.files();
    std::atomic<std::size_t> done = 0;
    support::parallel_for(files.size(), settings_.jobs, [&](std::size_t index) {
      const FileId file = files[index];
      if (is_list(file) && !is_shared(file)) read_list(file, 1, {});
      sources.skim(file);
      if (progress_) progress_("files", ++done, files.size());
    });
    for (const FileId file : files) {
      if (is_list(file) && is_shared(file)) read_list(file, settings_.jobs, progress_);
    }
  }

  void read_list(FileId file, unsigned jobs, const Progress& progress) {
    try {
      results_[file] = examine_list(task_for(file), jobs, progress);
    } catch (const std::bad_alloc&) {
      results_[file].failure =
          workspace::FileError("check", workspace_.path(file), "out of memory").what();
    }
  }

  void finish_file(FileId file) {
    FileResult& result = results_[file];
    const workspace::FoundFile& found = workspace_.found(file);
    const workspace::Content& content = workspace_.content(file);
    const bool is_listed = workspace_.is_listed(file);
    if (is_listed && !content.failure.empty()) run_.failures.push_back(content.failure);
    if (is_listed && !result.failure.empty()) run_.failures.push_back(result.failure);
    // A YAML file or a neighbour counts only if it has to do with operators.
    const bool always_counts = is_listed && found.language != Language::Build &&
                               (found.is_named || found.language != Language::Yaml);
    result.tally.was_read =
        content.is_text && (always_counts || result.tally.was_read || result.tally.schemas > 0 ||
                            !result.findings.empty());
    run_.files.push_back({found.path, content.source});
    run_.tallies.push_back(result.tally);

    if (!result.directive_comments.empty()) {
      apply_suppressions(task_for(file), result, workspace_.has_walked());
    }
    if (goal_ == Goal::Check) {
      std::erase_if(result.findings, [this](const Finding& finding) {
        const std::string_view code = finding.diagnostic.code;
        return !settings_.rules.contains(code) && find_rule(code) != nullptr;
      });
    }
    sort_without_repeats(result.findings);
    if (found.language == Language::List) return;
    std::stable_sort(result.schemas.begin(), result.schemas.end(),
                     [](const auto& a, const auto& b) { return a.offset < b.offset; });
  }

  /// Files outside the inputs get their FileIds in the order in which threads reach them, so they
  /// are sorted by path here.
  void gather() {
    const auto rank = [this](FileId file) {
      const bool is_listed = workspace_.is_listed(file);
      return std::tuple(!is_listed, is_listed ? file : 0, workspace_.path(file));
    };
    std::stable_sort(run_.skipped.begin(), run_.skipped.end(), [&](const auto& a, const auto& b) {
      return std::pair(rank(a.where.file), a.where.span.begin) <
             std::pair(rank(b.where.file), b.where.span.begin);
    });
    std::vector<FileId> order;
    for (FileId file = 0; file < results_.size(); ++file) {
      const FileResult& result = results_[file];
      const bool is_empty =
          result.findings.empty() && result.schemas.empty() && result.unread.empty();
      if (result.tally.was_read && !is_empty) order.push_back(file);
    }
    std::sort(order.begin(), order.end(), [&](FileId a, FileId b) { return rank(a) < rank(b); });
    std::vector<FileResult> ordered;
    ordered.reserve(order.size());
    for (const FileId file : order) ordered.push_back(std::move(results_[file]));
    run_.findings = take_all(ordered, &FileResult::findings);
    run_.schemas = take_all(ordered, &FileResult::schemas);
    move_append(run_.unread, take_all(ordered, &FileResult::unread));
  }

  const workspace::Workspace& workspace_;
  const settings::Settings& settings_;
  Goal goal_;
  const Progress& progress_;
  std::vector<FileResult> results_;  // by FileId
  Run run_;
};

}  // namespace

Checker::Checker(std::vector<Input> inputs, settings::Settings settings)
    : settings_(std::move(settings)),
      workspace_(std::move(inputs), settings_.max_file_bytes),
      sources_(std::make_unique<Sources>(workspace_, settings_)) {}

Checker::~Checker() = default;

Run Checker::check(const Progress& progress) {
  return Pipeline(workspace_, settings_, Goal::Check, progress).run(*sources_, true);
}

Run Checker::load(const Progress& progress, bool with_registries) {
  return Pipeline(workspace_, settings_, Goal::Load, progress).run(*sources_, with_registries);
}

}  // namespace schemacheck::checker

#include <schemacheck/checker.hpp>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "api/inputs.hpp"
#include "api/renderer.hpp"
#include "api/values.hpp"
#include "fixes/fixes.hpp"
#include "fixes/formatting.hpp"
#include "fixes/render.hpp"
#include "registration/python/evaluator/one_function.hpp"

namespace schemacheck {
namespace api {
namespace {

enum class Goal : std::uint8_t { Check, Fix, List, Format };

struct Request {
  Goal goal = Goal::Check;
  Delivery delivery = Delivery::Report;
  BaselineUpdate baseline{};
};

/// One job on one version of a project, from its listing to its report.
class Task {
 public:
  explicit Task(Request request)
      : request_(std::move(request)), edits_{.delivery = request_.delivery} {}

  /// Gives a report without a renderer. Throws `std::runtime_error` if the job cannot be done.
  Report run(const Files& files, const settings::Settings& settings,
             const CheckerOptions& options) {
    start(files, settings);
    Report report;
    const bool passed = checks() ? check(options, report) : load(options, report);
    if (!options.render_only)
      report.diagnostics = copy_findings(outcome_.run.files, outcome_.run.findings);
    for (const fixes::Change& change : edits_.changes) {
      report.changes.push_back({change.path, change.before, change.after, change.fixes});
    }
    report.failures = outcome_.run.failures;
    report.passed = passed && report.failures.empty();
    return report;
  }

  void give_up(const std::string& failure) {
    outcome_ = {.run = {.failures = {failure}}, .is_check = checks()};
    edits_ = {};
  }

  void write(const report::Stream& out, const report::Stream& err,
             const settings::Settings& settings) {
    if (is_stale_) {
      renew(job_->check());
      is_stale_ = false;
    }
    if (checks()) return fixes::write_checked(out, err, outcome_, edits_, settings);
    if (request_.goal == Goal::List) return report::write_schemas(out, err, outcome_, settings);
    fixes::write_formatted(out, err, outcome_, edits_, settings);
  }

  [[nodiscard]] std::span<const workspace::File> files() const { return outcome_.run.files; }

  /// Loading invalidates the latest check, which `write` then repeats on the same texts.
  std::vector<FileOperator> late_operators() {
    if (!checks() || !job_) return copy_operators(outcome_.run);
    std::vector<FileOperator> operators = copy_operators(job_->load().run);
    is_stale_ = true;
    return operators;
  }

 private:
  [[nodiscard]] bool checks() const {
    return request_.goal == Goal::Check || request_.goal == Goal::Fix;
  }
  [[nodiscard]] bool updates_baseline() const {
    return request_.baseline.kind != BaselineUpdate::Kind::None;
  }

  void start(const Files& files, const settings::Settings& settings) {
    if (request_.goal == Goal::Fix && request_.delivery != Delivery::Write && updates_baseline()) {
      throw std::runtime_error("a baseline is not updated for fixes that are not written");
    }
    workspace::Listing listing = list_files(files, settings);
    // Source code has formatters of its own, so only a file that is named is formatted.
    std::erase_if(listing.inputs, [&](const workspace::Input& input) {
      return request_.goal == Goal::Format && !input.file.is_named &&
             input.file.language != workspace::Language::List;
    });
    input_count_ = listing.inputs.size();
    for (support::FileId file = 0; file < input_count_; ++file) {
      const workspace::Input& input = listing.inputs[file];
      const bool is_stdin = input.bytes && !files.texts.contains(input.file.path);
      if (is_stdin && request_.delivery == Delivery::Write) edits_.piped = {file, *input.bytes};
    }
    job_.emplace(std::move(listing), settings);
  }

  /// This and the next two say whether the files pass.
  bool load(const CheckerOptions& options, Report& report) {
    outcome_ = job_->load(options.progress);
    if (!options.render_only) report.operators = copy_operators(outcome_.run);
    if (request_.goal == Goal::Format) {
      edits_.changes = fixes::format_files(outcome_.run, job_->settings(), input_count_);
      outcome_.add_failures(edits_.deliver(*job_));
    }
    const bool is_formatted = edits_.changes.empty() || edits_.delivery == Delivery::Write;
    return is_formatted && !outcome_.fails(job_->settings());
  }

  bool check(const CheckerOptions& options, Report& report) {
    const bool fixes = request_.goal == Goal::Fix;
    const bool passed_unfixed = fixes && fix(options);
    // Loading invalidates the latest check, so it comes first.
    if (!options.render_only) report.operators = copy_operators(job_->load().run);
    if (!fixes || !options.render_only || updates_baseline()) {
      renew(check_with_baseline(options.progress));
    }
    return edits_.delivery == Delivery::Patch ? passed_unfixed : !outcome_.fails(job_->settings());
  }

  bool fix(const CheckerOptions& options) {
    outcome_ = job_->check(options.progress);
    const bool passed_unfixed = !outcome_.fails(job_->settings());
    edits_.changes = fixes::settle(*job_, outcome_, refusals_);
    const std::vector<std::string> unwritten = edits_.deliver(*job_);
    if (!unwritten.empty()) renew(job_->check());
    outcome_.add_failures(unwritten);
    return passed_unfixed;
  }

  checker::Outcome check_with_baseline(const checker::Progress& progress) {
    switch (request_.baseline.kind) {
      case BaselineUpdate::Kind::Write:
        return job_->write_baseline(request_.baseline.file, progress);
      case BaselineUpdate::Kind::Prune: return job_->prune_baseline(progress);
      default: return job_->check(progress);
    }
  }

  /// Takes a later check, and keeps the failures of the earlier ones.
  void renew(checker::Outcome later) {
    later.add_failures(outcome_.run.failures);
    refusals_.withhold(later.run);
    outcome_ = std::move(later);
  }

  Request request_;
  std::size_t input_count_ = 0;
  std::optional<checker::Job> job_;
  checker::Outcome outcome_;
  bool is_stale_ = false;  // `late_operators` has invalidated `outcome_`
  fixes::Edits edits_;
  fixes::Refusals refusals_;
};

Report run_task(const CheckerOptions& options, const Files& files, const Request& request) {
  const auto task = std::make_shared<Task>(request);
  const auto renderer = std::make_shared<BasicReport::Renderer>();
  settings::Settings& settings = renderer->settings;
  Report report;
  try {
    settings = load_settings(choices_of(options), files);
    if (request.baseline.kind == BaselineUpdate::Kind::Write) settings.baseline.clear();
    report = task->run(files, settings, options);
  } catch (const std::runtime_error& error) {
    task->give_up(error.what());
    renderer->give_up();
    report.failures = {error.what()};
  }
  renderer->write = [task, &settings](const report::Stream& out, const report::Stream& err) {
    task->write(out, err, settings);
  };
  renderer->files = [task] { return task->files(); };
  renderer->operators = [task] { return task->late_operators(); };
  report.renderer = renderer;
  return report;
}

}  // namespace
}  // namespace api

Report Checker::check(const Files& files, const BaselineUpdate& baseline) const {
  return api::run_task(options_, files, {.goal = api::Goal::Check, .baseline = baseline});
}

Report Checker::list(const Files& files) const {
  return api::run_task(options_, files, {api::Goal::List});
}

Report Checker::fix(const Files& files, Delivery delivery, const BaselineUpdate& baseline) const {
  return api::run_task(options_, files, {api::Goal::Fix, delivery, baseline});
}

Report Checker::format(const Files& files, Delivery delivery) const {
  return api::run_task(options_, files, {api::Goal::Format, delivery});
}

ParseResult infer_schema(std::string_view source, const InferOptions& options) {
  return registration::python::evaluator::infer_schema(source, options.function, options.name,
                                                       options.mutates_args, options.torch);
}

}  // namespace schemacheck

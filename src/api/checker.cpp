#include <schemacheck/checker.hpp>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "api/renderers.hpp"
#include "api/values.hpp"
#include "extract/python/registration/one_function.hpp"
#include "fixes/fixes.hpp"
#include "settings/load.hpp"
#include "workspace/paths.hpp"

namespace schemacheck {
namespace api {
namespace {

enum class Goal : std::uint8_t { Check, List, Fix };

settings::Settings load_settings(const CheckerOptions& options,
                                 const std::vector<std::string>& paths) {
  return settings::load({options.settings, options.config, options.isolated}, paths);
}

workspace::Listing list_files(const Files& files, const settings::Settings& settings) {
  if (files.paths.empty() && files.texts.empty()) throw std::runtime_error("no files were named");
  if (std::ranges::count(files.paths, "-") > 0) {
    throw std::runtime_error("standard input is not read here; give its text, with a name");
  }
  workspace::Listing listing = workspace::list_files(files.paths, settings::walk_options(settings));
  if (files.texts.empty()) return listing;

  std::map<std::string, std::size_t> on_disk;
  for (const workspace::Input& input : listing.inputs) {
    on_disk.emplace(workspace::absolute_path(input.file.path), on_disk.size());
  }
  for (const auto& [path, text] : files.texts) {
    if (text.size() > settings.max_file_bytes) {
      listing.failures.push_back(fmt::format("`{}` is larger than `max-file-bytes`", path));
    } else if (const auto same = on_disk.find(workspace::absolute_path(path));
               same != on_disk.end()) {
      listing.inputs[same->second].stored = workspace::Source(text);
    } else {
      const auto language = workspace::language_of(path).value_or(workspace::Language::List);
      listing.inputs.push_back({{path, language, true}, text});
    }
  }
  std::ranges::stable_sort(
      listing.inputs, {}, [](const workspace::Input& input) -> auto& { return input.file.path; });
  return listing;
}

Report report_of(std::shared_ptr<const CheckRenderer> kept, Report report = {}) {
  const checker::Run& run = kept->outcome.run;
  report.diagnostics = copy_findings(run.files, run.findings);
  report.failures = run.failures;
  report.passed = run.failures.empty() && !kept->outcome.fails(kept->settings);
  report.renderer = std::move(kept);
  return report;
}

Report run_job(const CheckerOptions& options, const Files& files, Goal goal) try {
  const auto kept = std::make_shared<CheckRenderer>(load_settings(options, files.paths));
  checker::Job& job = kept->job.emplace(list_files(files, kept->settings), kept->settings);
  Report report;
  if (goal == Goal::Fix) {
    kept->outcome = job.check();
    for (fixes::Change& change : fixes::settle(job, kept->outcome)) {
      report.changes.push_back({std::move(change.path), std::move(change.before),
                                std::move(change.after), change.fixes});
    }
  }
  kept->outcome = job.load();
  report.operators = copy_operators(kept->outcome.run);
  if (goal != Goal::List) kept->outcome = job.check();
  return report_of(kept, std::move(report));
} catch (const std::runtime_error& error) {
  const auto kept = std::make_shared<CheckRenderer>(settings::Settings());
  kept->outcome = {.run = {.failures = {error.what()}}, .is_check = goal != Goal::List};
  return report_of(kept);
}

DiffReport report_of(std::shared_ptr<const DiffRenderer> kept) {
  const diff::Result& result = kept->result;
  DiffReport report;
  report.diagnostics = copy_findings(result.files, result.outcome.diagnostics);
  report.failures = result.failures;
  report.passed = result.failures.empty() && !result.fails(kept->settings);
  report.operators = copy_operators(result);
  report.renderer = std::move(kept);
  return report;
}

/// `compare` takes the settings, and gives a `diff::Result`.
template <typename Compare>
DiffReport run_diff(const CheckerOptions& options, const std::vector<std::string>& paths,
                    Compare compare) try {
  const auto kept = std::make_shared<DiffRenderer>(load_settings(options, paths));
  kept->result = compare(kept->settings);
  return report_of(kept);
} catch (const std::runtime_error& error) {
  const auto kept = std::make_shared<DiffRenderer>(settings::Settings());
  kept->result.failures = {error.what()};
  return report_of(kept);
}

diff::NamedListing list_version(const Files& files, const settings::Settings& settings) {
  return {list_files(files, settings), files.paths.size() == 1 ? files.paths[0] : ""};
}

}  // namespace
}  // namespace api

Report Checker::check(const Files& files) const {
  return api::run_job(options_, files, api::Goal::Check);
}

Report Checker::list(const Files& files) const {
  return api::run_job(options_, files, api::Goal::List);
}

Report Checker::fix(const Files& files) const {
  return api::run_job(options_, files, api::Goal::Fix);
}

DiffReport Checker::diff(const Files& before, const Files& after, bool forward) const {
  std::vector<std::string> paths = before.paths;
  paths.insert(paths.end(), after.paths.begin(), after.paths.end());
  return api::run_diff(options_, paths, [&](const settings::Settings& settings) {
    return diff::compare_listings(api::list_version(before, settings),
                                  api::list_version(after, settings), settings, forward);
  });
}

DiffReport Checker::diff_against(const std::string& ref, const std::vector<std::string>& paths,
                                 bool forward) const {
  return api::run_diff(options_, paths, [&](const settings::Settings& settings) {
    return diff::compare_against(ref, paths, settings, forward);
  });
}

ParseResult infer_schema(std::string_view source, const InferOptions& options) {
  return extract::python::registration::infer_schema(source, options.function, options.name,
                                                     options.mutates_args, options.torch);
}

}  // namespace schemacheck

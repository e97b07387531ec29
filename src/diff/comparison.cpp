#include "diff/comparison.hpp"

#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "checker/job.hpp"
#include "report/outcome.hpp"
#include "settings/load.hpp"
#include "settings/settings_file.hpp"
#include "workspace/paths.hpp"
#include "workspace/revision.hpp"

namespace schemacheck::diff {
namespace {

std::string today_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm day{};
  ::gmtime_r(&now, &day);
  return fmt::format("{:04}-{:02}-{:02}", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

Version load_version(const NamedListing& named, settings::Settings settings,
                     const checker::Progress& progress) {
  settings.require_schemas = false;  // each side is asked separately, with a message of its own
  const auto job = std::make_shared<checker::Job>(named.listing, settings);
  checker::Run run = job->load(progress).run;
  job->hide_known(run);
  run.owner = job;
  // A file that could not be read may define anything.
  const bool is_complete = run.failures.size() == run.build_failures.size();
  const std::vector<workspace::Input>& inputs = named.listing.inputs;
  const bool is_one_file = named.ref.empty() && !named.path.empty() && inputs.size() == 1 &&
                           inputs.front().file.is_named;
  return {std::move(run), workspace::shown_path_of(named.path, true), is_complete, named.ref,
          is_one_file ? workspace::real_path(named.path) : ""};
}

/// Errors in an old commit become notes, since they must not fail the change that fixes them.
void lower_to_notes(checker::Run& past) {
  for (support::Finding& finding : past.findings) finding.diagnostic.severity = Severity::Note;
  std::erase_if(past.failures, [&](const std::string& failure) {
    return std::ranges::count(past.build_failures, failure) > 0;
  });
}

/// The allowances in a commit's version of the settings file.
std::vector<settings::Allowance> allowances_in(const workspace::Listing& commit,
                                               const settings::Settings& today) {
  if (today.allow_breaking.empty() || !commit.neighbours) return {};
  settings::Settings then;
  try {
    if (const std::optional<workspace::Source> file = commit.neighbours(today.file)) {
      settings::apply_text(file->text(), today.file, then);
    }
  } catch (const std::runtime_error&) {
    // The change may be the one that mends the file.
  }
  return then.allow_breaking;
}

/// A file on disk that both versions have is read once.
void share_files(const NamedListing& after, const checker::Run& loaded, NamedListing& before) {
  std::unordered_map<std::string_view, const workspace::Source*> sources;
  for (std::size_t file = 0; file < after.listing.inputs.size(); ++file) {
    const workspace::File& read = loaded.files[file];
    if (after.listing.inputs[file].bytes || read.source.bytes().empty()) continue;
    sources.emplace(read.path, &read.source);
  }
  for (workspace::Input& input : before.listing.inputs) {
    const auto same = sources.find(input.file.path);
    if (!input.bytes && same != sources.end()) input.stored = *same->second;
  }
}

void take_side(checker::Run& run, const settings::Settings& settings, Result& result) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(result.failures, run.failures);
  append(result.files, run.files);
  if (settings.show_skipped) append(run.findings, report::skipped_as_notes(run));
}

void require_schemas(const Version& version, std::string_view name, Result& result) {
  if (checker::Summary(version.run).schemas + version.run.signatures.size() > 0) return;
  result.failures.push_back(
      fmt::format("`--require-schemas` is set, and no schemas were found in the {} version", name));
}

}  // namespace

bool Result::has_empty_past() const {
  return outcome.summary.old_schemas == 0 && outcome.summary.new_schemas > 0;
}

bool Result::fails(const settings::Settings& settings) const {
  const Summary& summary = outcome.summary;
  return summary.breaking + summary.errors > 0 ||
         (settings.fails_on_warnings() && (summary.warnings > 0 || has_empty_past()));
}

Result compare_listings(NamedListing before, NamedListing after, const settings::Settings& settings,
                        bool forward, const checker::Progress& progress) {
  Version now = load_version(after, settings, progress);
  share_files(after, now.run, before);
  Version then = load_version(before, settings, progress);
  if (name_passed_over_lists(then, now, before.listing.inputs)) {
    then = load_version(before, settings, progress);
  }
  if (name_passed_over_lists(now, then, after.listing.inputs)) {
    now = load_version(after, settings, progress);
  }

  if (!before.ref.empty()) lower_to_notes(then.run);

  // Today's allowances say nothing about a range that has ended.
  Result result{
      {std::move(then), std::move(now), forward, today_in_utc(),
       after.ref.empty() ? allowances_in(before.listing, settings) : settings.allow_breaking}};
  take_side(result.request.before.run, settings, result);
  take_side(result.request.after.run, settings, result);
  result.files.push_back({settings.file, workspace::Source(settings.file_text)});
  if (settings.require_schemas) {
    require_schemas(result.request.before, "old", result);
    require_schemas(result.request.after, "new", result);
  }
  result.outcome = compare_sides(result.request, settings);
  return result;
}

Result compare_against(const std::string& range, const std::vector<std::string>& paths,
                       const settings::Settings& settings, bool forward,
                       const checker::Progress& progress) {
  if (std::ranges::count(paths, "-") > 0) {
    throw std::runtime_error("`--against` compares files of the work tree, not standard input");
  }
  workspace::Versions versions =
      workspace::read_versions(range, paths.empty() ? std::vector<std::string>{"."} : paths,
                               settings::walk_options(settings));
  return compare_listings({std::move(versions.before), "", versions.old_ref},
                          {std::move(versions.after), "", versions.new_ref}, settings, forward,
                          progress);
}

}  // namespace schemacheck::diff

#include "diff/comparison.hpp"

#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "report/outcome.hpp"
#include "settings/load.hpp"
#include "workspace/revision.hpp"

namespace schemacheck::diff {
namespace {

std::string today_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm day{};
  ::gmtime_r(&now, &day);
  return fmt::format("{:04}-{:02}-{:02}", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

Version load_version(const NamedListing& named, const settings::Settings& settings,
                     const checker::Progress& progress) {
  const auto checker = std::make_shared<checker::Checker>(named.listing.inputs, settings);
  if (named.listing.neighbours) checker->workspace().take_neighbours_from(named.listing.neighbours);
  checker::Run run = checker->load(progress);
  run.owner = checker;
  // A file that could not be read may define anything.
  const bool is_complete = named.listing.failures.empty() && run.failures.empty();
  return {std::move(run), workspace::shown_path_of(named.path, true), is_complete};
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

void take_side(const NamedListing& named, checker::Run& run, const settings::Settings& settings,
               Result& result) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(result.failures, named.listing.failures);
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
         (settings.deny_warnings && (summary.warnings > 0 || has_empty_past()));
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

  Result result{{std::move(then), std::move(now), forward, today_in_utc()}};
  take_side(before, result.request.before.run, settings, result);
  take_side(after, result.request.after.run, settings, result);
  result.files.push_back({settings.file, workspace::Source(settings.file_text)});
  if (settings.require_schemas) {
    require_schemas(result.request.before, "old", result);
    require_schemas(result.request.after, "new", result);
  }
  result.outcome = compare_sides(result.request, settings);
  return result;
}

Result compare_against(const std::string& ref, const std::vector<std::string>& paths,
                       const settings::Settings& settings, bool forward,
                       const checker::Progress& progress) {
  if (std::ranges::count(paths, "-") > 0) {
    throw std::runtime_error("`--against` compares files of the work tree, not standard input");
  }
  workspace::Versions versions = workspace::read_versions(
      ref, paths.empty() ? std::vector<std::string>{"."} : paths, settings::walk_options(settings));
  Result result = compare_listings({std::move(versions.before)}, {std::move(versions.after)},
                                   settings, forward, progress);
  result.ref = ref;
  return result;
}

}  // namespace schemacheck::diff

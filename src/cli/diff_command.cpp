#include "cli/diff_command.hpp"

#include <algorithm>
#include <ctime>
#include <iterator>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "cli/reporting.hpp"
#include "diff/diff.hpp"
#include "diff/render.hpp"
#include "workspace/revision.hpp"

namespace schemacheck::cli {
namespace {

/// The inputs of one version.
struct VersionInputs {
  std::vector<checker::Input> inputs;
  std::string root{};
  bool is_complete = true;
};

using BothVersions = std::pair<VersionInputs, VersionInputs>;

VersionInputs version_at(Session& session, const std::vector<std::string>& paths) {
  const std::size_t failures = session.failures().size();
  std::vector<checker::Input> inputs = session.find_inputs(paths);
  return {std::move(inputs), {}, session.failures().size() == failures};
}

BothVersions named_versions(Session& session, const std::vector<std::string>& paths) {
  if (paths.size() != 2) {
    throw std::runtime_error("`diff` takes OLD and NEW, or `--against REF` and any paths");
  }
  if (paths[0] == "-" && paths[1] == "-") {
    throw std::runtime_error("only one of OLD and NEW can be standard input");
  }
  BothVersions versions{version_at(session, {paths[0]}), version_at(session, {paths[1]})};
  versions.first.root = workspace::shown_path_of(paths[0], true);
  versions.second.root = workspace::shown_path_of(paths[1], true);
  return versions;
}

BothVersions versions_against(Session& session, const std::string& ref,
                              std::vector<std::string> paths) {
  if (paths.empty()) paths.emplace_back(".");
  if (std::find(paths.begin(), paths.end(), "-") != paths.end()) {
    throw std::runtime_error("`--against` compares files of the work tree, not standard input");
  }
  auto [then, now] = workspace::read_versions(ref, paths, session.walk_options());
  session.fail(then.failures);
  session.fail(now.failures);
  return {{std::move(then.inputs), {}, then.failures.empty()},
          {std::move(now.inputs), {}, now.failures.empty()}};
}

std::pair<diff::Version, diff::Version> load_versions(Session& session, BothVersions inputs) {
  const auto load = [&](const VersionInputs& version) {
    checker::Run run = checker::load(version.inputs, session.settings, session.progress());
    // A file that could not be read may define anything.
    const bool is_complete = version.is_complete && run.failures.empty();
    return diff::Version{std::move(run), version.root, is_complete};
  };
  diff::Version before = load(inputs.first);
  diff::Version after = load(inputs.second);
  if (diff::name_passed_over_lists(before, after, inputs.first.inputs)) before = load(inputs.first);
  if (diff::name_passed_over_lists(after, before, inputs.second.inputs))
    after = load(inputs.second);
  session.end_progress();
  for (checker::Run* run : {&before.run, &after.run}) {
    session.fail(run->failures);
    if (!session.settings.show_skipped) continue;
    for (support::Finding& note : skipped_as_notes(*run)) run->findings.push_back(std::move(note));
  }
  return {std::move(before), std::move(after)};
}

std::string today_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm day{};
  ::gmtime_r(&now, &day);
  return fmt::format("{:04}-{:02}-{:02}", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

void print_diff_summary(Session& session, const diff::Summary& summary) {
  const report::Format format = session.settings.output.format;
  if (format == report::Format::Human) {
    session.out.print("{}\n", diff::summary_line(summary));
  } else if (format != report::Format::Markdown && summary.found_nothing()) {
    session.err.print("{}\n", diff::summary_line(summary));
  }
}

}  // namespace

void add_diff_flags(CLI::App& command, DiffFlags& flags) {
  command.get_option("PATH")->description("OLD and NEW, or with --against the paths to compare");
  command.get_option("--format")->description("human, short, json, sarif, github or markdown");
  command
      .add_option_function<std::string>(
          "--against", [&flags](const std::string& ref) { flags.against = ref; },
          "Take OLD from this git ref; the paths default to `.`")
      ->type_name("REF");
  command.add_flag("--forward", flags.forward, "Also fail if callers of NEW could break on OLD");
}

int run_diff(Session& session, const std::vector<std::string>& paths, const DiffFlags& flags) {
  auto [before, after] = flags.against ? versions_against(session, *flags.against, paths)
                                       : named_versions(session, paths);
  if (!flags.against && (before.inputs.empty() || after.inputs.empty()) &&
      !session.failures().empty()) {
    return exit_failure;
  }
  auto [then, now] = load_versions(session, {std::move(before), std::move(after)});
  const diff::Request request{std::move(then), std::move(now), flags.forward, today_in_utc()};
  std::vector<report::File> files = request.before.run.files;
  for (report::File& file : files) file.path.insert(0, flags.against ? *flags.against + ':' : "");
  files.insert(files.end(), request.after.run.files.begin(), request.after.run.files.end());
  files.push_back({session.settings.file, workspace::Source(session.settings.file_text)});

  const diff::Outcome outcome = diff::compare_sides(request, session.settings);
  report::Places places(files);
  diff::write_outcome(session.out, places, outcome, session.text_options(session.out),
                      session.failures());
  const diff::Summary& summary = outcome.summary;
  print_diff_summary(session, summary);
  const bool fails = summary.breaking + summary.errors > 0 ||
                     (session.settings.deny_warnings && summary.warnings > 0);
  return fails ? exit_findings : exit_clean;
}

}  // namespace schemacheck::cli

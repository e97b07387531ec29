#include <memory>
#include <stdexcept>
#include <utility>

#include <schemacheck/checker.hpp>

#include "api/inputs.hpp"
#include "api/renderer.hpp"
#include "api/values.hpp"
#include "diff/render.hpp"

namespace schemacheck {
namespace api {
namespace {

/// `compare` takes the renderer, which has the settings, and gives a `diff::Result`.
template <typename Compare>
DiffReport run_diff(const CheckerOptions& options, const std::vector<std::string>& places,
                    Compare compare) {
  const auto renderer = std::make_shared<BasicReport::Renderer>();
  const auto result = std::make_shared<diff::Result>();
  try {
    renderer->settings = settings::load(choices_of(options), places);
    *result = compare(*renderer);
  } catch (const std::runtime_error& error) {
    result->failures = {error.what()};
    renderer->give_up();
  }
  renderer->has_markdown = true;
  renderer->files = [result] { return std::span<const workspace::File>(result->files); };
  renderer->write = [result](const report::Stream& out, const report::Stream& err) {
    diff::write_result(out, err.output, *result);
  };

  DiffReport report;
  if (!options.render_only) {
    report.diagnostics = copy_findings(result->files, result->outcome.diagnostics);
    report.operators = copy_operators(*result);
  }
  report.failures = result->failures;
  report.passed = result->failures.empty() && !result->fails(renderer->settings);
  report.renderer = renderer;
  return report;
}

diff::NamedListing list_version(const Files& files, const settings::Settings& settings) {
  return {list_files(files, settings), files.paths.size() == 1 ? files.paths[0] : ""};
}

/// The reasons why a whole side is missing, if one is.
std::vector<std::string> why_missing(const workspace::Listing& before,
                                     const workspace::Listing& after) {
  if (!before.inputs.empty() && !after.inputs.empty()) return {};
  std::vector<std::string> failures = before.failures;
  failures.insert(failures.end(), after.failures.begin(), after.failures.end());
  return failures;
}

}  // namespace
}  // namespace api

DiffReport Checker::diff(const Files& before, const Files& after, bool forward) const {
  std::vector<std::string> places = api::places_of(before);
  for (std::string& place : api::places_of(after)) places.push_back(std::move(place));
  return api::run_diff(options_, places, [&](BasicReport::Renderer& renderer) -> diff::Result {
    if (api::reads_stdin(before) && api::reads_stdin(after)) {
      throw std::runtime_error("only one of OLD and NEW can be standard input");
    }
    diff::NamedListing then = api::list_version(before, renderer.settings);
    diff::NamedListing now = api::list_version(after, renderer.settings);
    std::vector<std::string> failures = api::why_missing(then.listing, now.listing);
    renderer.has_given_up = !failures.empty();
    if (renderer.has_given_up) return {.failures = std::move(failures)};
    return diff::compare_listings(std::move(then), std::move(now), renderer.settings, forward,
                                  options_.progress);
  });
}

DiffReport Checker::diff_against(const std::string& ref, const std::vector<std::string>& paths,
                                 bool forward) const {
  return api::run_diff(options_, paths, [&](const BasicReport::Renderer& renderer) {
    return diff::compare_against(ref, paths, renderer.settings, forward, options_.progress);
  });
}

}  // namespace schemacheck

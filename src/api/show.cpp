#include <memory>
#include <stdexcept>

#include <schemacheck/checker.hpp>

#include "api/inputs.hpp"
#include "api/renderer.hpp"
#include "api/values.hpp"
#include "report/show.hpp"

namespace schemacheck {

ShowReport Checker::show(const Files& files, const std::vector<std::string>& patterns) const {
  struct Shown {
    std::optional<checker::Job> job;
    checker::Outcome outcome{.run = {}, .is_check = false};
    std::vector<OperatorProfile> profiles;
  };
  const auto shown = std::make_shared<Shown>();
  const auto renderer = std::make_shared<BasicReport::Renderer>();
  settings::Settings& settings = renderer->settings;
  checker::Run& run = shown->outcome.run;
  try {
    settings = api::load_settings(api::choices_of(options_), files);
    shown->job.emplace(api::list_files(files, settings), settings);
    shown->outcome = shown->job->load(options_.progress, true);
    shown->profiles =
        report::profiles_of(shown->outcome, patterns, settings.jobs, options_.progress);
  } catch (const std::runtime_error& error) {
    renderer->give_up();
    run.failures = {error.what()};
  }
  renderer->write = [shown, &settings, has_patterns = !patterns.empty()](
                        const report::Stream& out, const report::Stream& err) {
    report::write_profiles(out, err, shown->outcome, shown->profiles, has_patterns, settings);
  };
  renderer->files = [shown] { return std::span<const workspace::File>(shown->outcome.run.files); };

  ShowReport report;
  report.failures = run.failures;
  report.passed = run.failures.empty() && !shown->outcome.fails(settings);
  report.renderer = renderer;
  if (options_.render_only) return report;
  report.diagnostics = api::copy_findings(run.files, run.findings);
  report.operators = shown->profiles;
  report::Places places(run.files);
  for (const registration::Skipped& skipped : run.skipped)
    report.skipped.push_back({skipped.name_pattern, {skipped.reason, places.copy(skipped.where)}});
  return report;
}

}  // namespace schemacheck

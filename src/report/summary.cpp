#include <algorithm>

#include <fmt/ranges.h>

#include "report/outcome.hpp"
#include "report/text.hpp"
#include "support/quote.hpp"

namespace schemacheck::report {
namespace {

std::size_t count_hidden_notes(const checker::Run& run, const settings::Settings& settings) {
  if (settings.statistics) return 0;
  return std::ranges::count_if(run.findings, [&](const support::Finding& finding) {
    return !settings.shows(finding.diagnostic);
  });
}

std::string verdict_of(const checker::Outcome& outcome, const settings::Settings& settings,
                       Palette palette) {
  const checker::Summary summary(outcome.run);
  std::vector<std::string> parts;
  if (summary.errors > 0)
    parts.push_back(palette.paint(style::error, counted(summary.errors, "error")));
  if (summary.warnings > 0) {
    parts.push_back(palette.paint(style::warning, counted(summary.warnings, "warning")));
  }
  if (parts.empty() && summary.schemas + summary.autograd_functions > 0) {
    const bool hides_some = outcome.baseline && outcome.baseline->known > 0;
    parts.push_back(palette.paint(style::good, hides_some ? "no new problems" : "no problems"));
  }
  if (summary.notes > 0) {
    const bool hides_some = count_hidden_notes(outcome.run, settings) > 0;
    parts.push_back(counted(summary.notes, "note") + (hides_some ? " (see `--show-notes`)" : ""));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

void write_coverage(Output& output, const checker::Coverage& coverage) {
  if (coverage.operators == 0) return;
  output.print("saw {}: compared the kernels of {} and the fakes of {} by signature\n",
               counted(coverage.operators, "operator"), coverage.with_kernel, coverage.with_fake);
  output.print("followed {} of {} to the end, trusting `const`{}\n", coverage.followed,
               coverage.operators,
               coverage.followed < coverage.operators ? "; see `schemacheck show`" : "");
}

void write_baseline_use(Output& output, const checker::BaselineUse& use, bool is_brief) {
  if (use.is_new) return output.print("stored {} in the baseline\n", counted(use.known, "finding"));
  if (use.known > 0 && !is_brief) {
    output.print("the baseline hides {}\n", counted(use.known, "finding"));
  }
  if (use.pruned > 0) {
    output.print("pruned {} from the baseline\n", counted(use.pruned, "stale finding"));
  }
  if (use.stale > 0) {
    output.print("the baseline has {}, which `--prune-baseline` removes\n",
                 counted(use.stale, "stale finding"));
  }
}

void write_fix_offer(Output& output, const checker::Run& run, const settings::Settings& settings) {
  std::size_t applicable = 0;
  std::size_t guesses = 0;
  for (const support::Finding& finding : run.findings) {
    if (!finding.diagnostic.fix || !settings.shows(finding.diagnostic)) continue;
    ++(settings.fixes(finding.diagnostic) ? applicable : guesses);
  }
  if (applicable > 0) {
    output.print("{} can be fixed with `--fix`{}", applicable, guesses > 0 ? ", and " : "\n");
  }
  if (guesses > 0) {
    output.print("{} {} with `--fix --unsafe-fixes`\n", guesses,
                 applicable > 0 ? "more" : "can be fixed");
  }
}

}  // namespace

std::string describe_scope(const checker::Summary& summary, const settings::Settings& settings) {
  std::string scope = counted(summary.files, "file");
  if (summary.schemas > 0) {
    scope = fmt::format("{} in {}", counted(summary.schemas, "schema"), scope);
  } else if (summary.autograd_functions > 0) {
    scope =
        fmt::format("{} in {}", counted(summary.autograd_functions, "autograd function"), scope);
  } else if (summary.errors + summary.warnings + summary.notes == 0) {
    scope = "no schemas found in " + scope;
  }
  if (summary.skipped > 0) {
    scope += fmt::format(" ({} skipped{})", summary.skipped,
                         settings.show_skipped ? "" : "; see `--show-skipped`");
  }
  return scope;
}

void write_gaps(const Stream& aside, const checker::Run& run, const settings::Settings& settings,
                bool is_beside_document) {
  const checker::Summary summary(run);
  const bool has_gaps = summary.schemas == 0 || (summary.skipped > 0 && !is_beside_document);
  if (has_gaps && run.failures.empty())
    aside.output.print("{}\n", describe_scope(summary, settings));
}

void write_summary(const Stream& stream, Output& aside, const checker::Outcome& outcome,
                   const settings::Settings& settings) {
  const checker::Run& run = outcome.run;
  const checker::Summary summary(run);
  const std::string scope = describe_scope(summary, settings);
  if (stream.options.format != Format::Human) {
    if (summary.schemas + summary.autograd_functions == 0 && run.findings.empty() &&
        run.failures.empty()) {
      aside.print("{}\n", scope);
    }
    const std::size_t notes = count_hidden_notes(run, settings);
    if (notes > 0 && !is_document(stream.options.format)) {
      aside.print("{} not shown; see `--show-notes`\n", counted(notes, "note"));
    }
    if (outcome.baseline) write_baseline_use(aside, *outcome.baseline, true);
    return;
  }
  if (summary.files == 0 && !run.failures.empty()) return;
  const std::string verdict = verdict_of(outcome, settings, {stream.options.color});
  if (verdict.empty()) {
    stream.output.print("{}\n", scope);
  } else {
    stream.output.print("checked {}: {}\n", scope, verdict);
  }
  for (const project::Requirement& required : run.requirements) {
    stream.output.print("assumed PyTorch {} or later, as {} requires; `--torch` overrides that\n",
                        required.release(), support::quote(required.file));
  }
  write_coverage(stream.output, run.coverage);
  if (outcome.baseline) write_baseline_use(stream.output, *outcome.baseline, false);
  write_fix_offer(stream.output, run, settings);
}

}  // namespace schemacheck::report

#include <stdexcept>
#include <utility>

#include "cli/commands.hpp"
#include "diff/render.hpp"

namespace schemacheck::cli {
namespace {

int print_comparison(Session& session, diff::Result compared) {
  const auto& result = make_lasting<diff::Result>(std::move(compared));
  session.fail(result.failures);
  diff::write_result(session.stream(session.out), session.err, result);
  return result.fails(session.settings) ? exit_findings : exit_clean;
}

}  // namespace

int run_list(Session& session, const Paths& paths) {
  auto& job = make_lasting<checker::Job>(session.list_files(paths), session.settings);
  const checker::Outcome outcome = job.load(session.progress());
  session.fail(outcome.run.failures);
  report::write_schemas(session.stream(session.out), session.stream(session.err), outcome,
                        session.settings);
  return outcome.fails(session.settings) ? exit_findings : exit_clean;
}

int run_diff(Session& session, const Paths& paths, const DiffFlags& flags) {
  if (flags.against) {
    return print_comparison(session, diff::compare_against(*flags.against, paths, session.settings,
                                                           flags.forward, session.progress()));
  }
  if (paths.size() != 2) {
    throw std::runtime_error("`diff` takes OLD and NEW, or `--against REF` and any paths");
  }
  if (paths[0] == "-" && paths[1] == "-") {
    throw std::runtime_error("only one of OLD and NEW can be standard input");
  }
  workspace::Listing before = session.list_files({paths[0]});
  workspace::Listing after = session.list_files({paths[1]});
  const bool has_failed = !before.failures.empty() || !after.failures.empty();
  if (has_failed && (before.inputs.empty() || after.inputs.empty())) {
    session.fail(before.failures);
    session.fail(after.failures);
    return exit_failure;
  }
  return print_comparison(
      session, diff::compare_listings({std::move(before), paths[0]}, {std::move(after), paths[1]},
                                      session.settings, flags.forward, session.progress()));
}

}  // namespace schemacheck::cli

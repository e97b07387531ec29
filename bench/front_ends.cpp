// Does one job through the C++ or the C library, and prints the seconds that it took, with freeing
// its report. bench/front_ends.py runs it: schemacheck_front_ends c++|c JOB PROJECT BASELINE

#include <chrono>
#include <cstdio>
#include <string>

#include <schemacheck/schemacheck.h>
#include <schemacheck/checker.hpp>

namespace {

/// This and the next say whether the job was done.
bool run_cpp(const std::string& job, const char* project, const char* baseline) {
  schemacheck::CheckerOptions options{.isolated = true};
  if (job == "baseline") options.settings["baseline"] = {baseline};
  const schemacheck::Checker checker(options);
  const schemacheck::Files files{.paths = {project}};
  if (job == "list") return checker.list(files).failures.empty();
  if (job == "show") return checker.show(files).failures.empty();
  if (job == "diff") return checker.diff(files, files).failures.empty();
  return (job == "fix" ? checker.fix(files) : checker.check(files)).failures.empty();
}

bool run_c(const std::string& job, const char* project, const char* baseline) {
  schemacheck_checker* checker = nullptr;
  schemacheck_report* report = nullptr;
  schemacheck_report_info info{};
  schemacheck_checker_new(&checker);
  schemacheck_checker_set_config(checker, "");
  schemacheck_checker_add_path(checker, project);
  if (job == "baseline") schemacheck_checker_set(checker, "baseline", baseline);
  (job == "show" ? schemacheck_checker_show : schemacheck_checker_check)(checker, &report);
  const bool is_done =
      schemacheck_report_describe(report, &info) == SCHEMACHECK_OK && info.failure_count == 0;
  schemacheck_report_free(report);
  schemacheck_checker_free(checker);
  return is_done;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const auto started = std::chrono::steady_clock::now();
  if (!(std::string(argv[1]) == "c" ? run_c : run_cpp)(argv[2], argv[3], argv[4])) return 2;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
  std::printf("%f\n", taken.count());
}

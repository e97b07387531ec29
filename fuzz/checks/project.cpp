#include <algorithm>
#include <set>
#include <string>

#include <fmt/format.h>

#include "checker/checker.hpp"
#include "checker/job.hpp"
#include "fixes/fixes.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/findings.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "index/switch.hpp"
#include "support/paths.hpp"

namespace schemacheck::fuzz {
namespace {

using Project = std::vector<checker::Input>;
using Verdicts = std::multiset<std::string>;

/// Each file is a form feed, its path on a line, and its text.
Project project_of(std::string_view text) {
  constexpr std::size_t most_files = 6;
  Project files;
  std::set<std::string> paths;
  while (!text.empty() && files.size() < most_files) {
    const std::string_view part = text.substr(0, text.find('\f'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    const std::size_t end = std::min(part.find('\n'), part.size());
    const std::string path = support::plain_path(part.substr(0, end));
    const std::optional<workspace::Language> language = workspace::language_of(path);
    if (!language || !paths.insert(path).second) continue;
    files.push_back({{path, *language}, std::string(part.substr(std::min(end + 1, part.size())))});
  }
  return files;
}

/// Places count from a file's end, so that text before them does not matter.
Verdicts verdicts_of(const checker::Run& run, bool with_messages = true) {
  Verdicts verdicts;
  for (const support::Finding& finding : run.findings) {
    const auto& [path, source] = run.files[finding.file];
    const Diagnostic& found = finding.diagnostic;
    verdicts.insert(fmt::format("{} {} {} {}", path, source.text().size() - found.span.begin,
                                found.code, with_messages ? found.message : ""));
  }
  return verdicts;
}

Project commented(Project files) {
  for (checker::Input& input : files) {
    std::string text = input.bytes.value_or("");
    // A first line would hide a byte order mark, and change how the rest is decoded.
    const bool is_plain = std::all_of(text.begin(), text.end(),
                                      [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
    if (is_plain && input.file.language == workspace::Language::Python) {
      input.bytes = text.insert(0, "# torch.library.custom_op __main__ 'x.add_(1)\n");
    } else if (is_plain && input.file.language == workspace::Language::Cpp) {
      input.bytes = text.insert(0, "/* TORCH_LIBRARY(lab, m) { m.def(\" */\n");
    }
  }
  return files;
}

/// Renames `v_local`, which the seeds use for variables alone.
void require_renaming_keeps_writes(Project files, settings::Settings settings) {
  settings.rules = {};
  for (const char* code : {"unmarked-write", "needless-write", "undeclared-alias"}) {
    settings.rules.enable(code);
  }
  const Verdicts before = verdicts_of(checker::check(files, settings), false);
  for (checker::Input& input : files) {
    std::string text = input.bytes.value_or("");
    if (text.find("LOCAL") != std::string::npos) return;
    for (std::size_t at = 0; (at = text.find("v_local", at)) != std::string::npos;) {
      text.replace(at, 7, "V_LOCAL");
    }
    input.bytes = std::move(text);
  }
  require(verdicts_of(checker::check(files, settings), false) == before,
          "findings do not depend on the names of locals");
}

void require_edits_leave_no_trace(const Project& files, checker::Checker& edited,
                                  const Verdicts& fresh) {
  const std::string first = files.front().bytes.value_or("");
  edited.workspace().replace(0, first.substr(0, first.size() / 2));
  const checker::Run halved = edited.check();
  require_findings(halved.findings, halved.files);
  edited.workspace().replace(0, first);
  require(verdicts_of(edited.check()) == fresh, "an edit and its undoing change nothing");
}

/// Mending an operator that has no schema can bring a hidden finding to light, so each needs one.
void require_fixes_add_nothing(const Project& files, const settings::Settings& settings) {
  checker::Job job({files}, settings);
  checker::Outcome outcome = job.check();
  std::multiset<std::string> before;
  for (const support::Finding& finding : outcome.run.findings) {
    const std::string_view code = finding.diagnostic.code;
    if (find_rule(code)->group == "parse" || code == "invalid-yaml" || code == "invalid-hint")
      return;
    before.emplace(code);
  }
  fixes::Refusals refusals;
  fixes::settle(job, outcome, refusals);
  for (const support::Finding& finding : outcome.run.findings) {
    const auto known = before.find(std::string(finding.diagnostic.code));
    require(known != before.end() || finding.diagnostic.severity == Severity::Note,
            "a fix adds no finding", finding.diagnostic.message);
    if (known != before.end()) before.erase(known);
  }
}

}  // namespace

void check_project(std::string_view input) {
  settings::Settings settings = settings_of(take_variant(input));
  Project files = project_of(input);
  if (files.empty()) return;
  checker::Checker first(files, settings);
  const checker::Run run = first.check();
  require_findings(run.findings, run.files);
  const Verdicts verdicts = verdicts_of(run);

  // The length picks one property, which keeps the target quick.
  switch (input.size() % 6) {
    case 0:
      std::reverse(files.begin(), files.end());
      settings.jobs = input.size() % 48 == 0 ? 3 : 1;
      return require(verdicts_of(checker::check(files, settings)) == verdicts,
                     "findings do not depend on the order of files, or on threads");
    case 1:
      return require(verdicts_of(checker::check(commented(files), settings)) == verdicts,
                     "findings do not depend on comments");
    case 2: return require_renaming_keeps_writes(std::move(files), settings);
    case 3: {
      index::is_off() = true;
      const Verdicts without_index = verdicts_of(checker::check(files, settings));
      index::is_off() = false;
      return require(without_index == verdicts, "the index changes no finding");
    }
    case 4: return require_fixes_add_nothing(files, settings);
    default: return require_edits_leave_no_trace(files, first, verdicts);
  }
}

}  // namespace schemacheck::fuzz

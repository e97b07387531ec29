#include "fixes/trial.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "checker/model_results.hpp"
#include "settings/rule_names.hpp"
#include "syntax/python/tree.hpp"
#include "syntax/yaml/events.hpp"

namespace schemacheck::fixes {
namespace {

using support::FileId;
using support::Finding;
using support::Language;

bool deletes_comment(const Edit& edit, std::string_view text) {
  const std::string_view old = edit.span.in(text);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"#", "//", "/*"}, [&](std::string_view opener) {
        const std::size_t at = old.find(opener);
        return at != std::string_view::npos &&
               edit.text.find(old.substr(at + opener.size())) == std::string::npos;
      });
}

/// A fix in C++ stays inside a string literal, and the syntax of a list is that of its schemas.
std::size_t count_syntax_errors(Language language, std::string_view text) {
  if (language == Language::Python) return syntax::python::Tree(text).unread().size();
  if (language != Language::Yaml) return 0;
  using Kind = syntax::yaml::Event::Kind;
  syntax::yaml::EventStream events(text);
  Kind kind = Kind::Other;
  while (kind != Kind::End && kind != Kind::Error) kind = events.next().kind;
  return kind == Kind::Error ? 1 : 0;
}

/// Gives offsets in the text that edits leave alone, which are the same before and after them.
class KeptText {
 public:
  KeptText() = default;
  KeptText(std::span<const Edit> edits, bool is_after) {
    std::uint32_t removed = 0;
    std::uint32_t skipped = 0;
    for (const Edit& edit : edits) {
      const std::uint32_t kept = edit.span.begin - removed;
      const auto size = is_after ? static_cast<std::uint32_t>(edit.text.size()) : edit.span.size();
      gaps_[kept + skipped] = {kept, kept + skipped + size};
      removed += edit.span.size();
      skipped += size;
    }
  }

  [[nodiscard]] std::uint32_t offset_of(std::uint32_t offset) const {
    const auto [kept, end] = std::prev(gaps_.upper_bound(offset))->second;
    return kept + std::max(offset, end) - end;
  }

 private:
  /// By the start of each edited part: how much is kept before it, and its end.
  std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> gaps_{{0, {0, 0}}};
};

}  // namespace

std::string subject_of(const Finding& finding, checker::Subjects& subjects) {
  const checker::Subject* subject = subjects.around(finding.file, finding.diagnostic.span);
  return subject != nullptr ? std::string(subject->name) : "";
}

std::vector<Candidate> candidates_of(const checker::Run& run,
                                     const std::function<bool(const Finding&)>& is_wanted) {
  std::set<std::pair<FileId, std::uint32_t>> refusals;
  for (const auto& unit : run.project->units()) {
    for (const registration::Refusal& refusal : unit->refusals) {
      refusals.emplace(refusal.finding.file, refusal.finding.diagnostic.span.begin);
    }
  }
  checker::Subjects subjects(run);
  std::vector<Candidate> candidates;
  for (const Finding& finding : run.findings) {
    const Diagnostic& found = finding.diagnostic;
    if (!found.fix || found.fix->edits.empty() || !is_wanted(finding)) continue;
    candidates.push_back({finding, *found.fix, subject_of(finding, subjects),
                          settings::group_of(found.code) == "parse" ||
                              refusals.contains({finding.file, found.span.begin})});
  }
  return candidates;
}

Trial::Trial(checker::Job& job, const checker::Run& run, std::span<const Candidate> possible)
    : job_(job) {
  for (const Candidate& candidate : possible) {
    const FileId file = candidate.finding.file;
    if (files_.contains(file)) continue;
    const workspace::Source& source = run.files[file].source;
    files_[file] = {source, run.tallies[file].parsed,
                    count_syntax_errors(job.workspace().language(file), source.text())};
  }
  if (!std::ranges::all_of(possible, &Candidate::hides_others)) faults_ = faults_of(run);
}

/// The errors and warnings that a run would have if nothing were deselected, suppressed or known.
std::vector<Finding> Trial::faults_of(const checker::Run& run) const {
  settings::Settings settings = job_.settings();
  for (const Rule& rule : rules()) {
    if (rule.on_by_default) settings.rules.enable(rule.code);
  }
  std::vector<Finding> faults = checker::judge(static_cast<const project::Model&>(*run.project),
                                               checker::Goal::Check, settings, {});
  for (const auto& entry : files_) {
    if (job_.workspace().language(entry.first) != Language::List) continue;
    const workspace::File& list = run.files[entry.first];
    const checker::FileTask task{entry.first, list.source.text(), checker::Goal::Check, settings,
                                 checker::parse_options_for(list.path, settings)};
    support::move_append(faults, checker::examine_list(task, settings.jobs, {}).findings);
  }
  std::erase_if(faults,
                [](const Finding& fault) { return fault.diagnostic.severity == Severity::Note; });
  // Operators that share a macro or a function share its fault.
  const auto key = [](const Finding& fault) {
    const Diagnostic& found = fault.diagnostic;
    return std::tie(fault.file, found.span.begin, found.code, found.message);
  };
  std::ranges::sort(faults, {}, key);
  const auto is_repeat = [&](const Finding& a, const Finding& b) { return key(a) == key(b); };
  faults.erase(std::unique(faults.begin(), faults.end(), is_repeat), faults.end());
  return faults;
}

std::vector<Harm> Trial::new_faults(std::span<const Candidate> fixes,
                                    const std::map<FileId, std::vector<Edit>>& edits,
                                    const checker::Run& run) const {
  std::map<FileId, KeptText> before;
  std::map<FileId, KeptText> after;
  for (const auto& [file, some] : edits) {
    before[file] = {some, false};
    after[file] = {some, true};
  }
  const auto key = [](const Finding& fault, std::map<FileId, KeptText>& text) {
    const Diagnostic& found = fault.diagnostic;
    return std::tuple(fault.file, text[fault.file].offset_of(found.span.begin), found.code,
                      found.severity);
  };
  std::map<std::tuple<FileId, std::uint32_t, std::string_view, Severity>, int> expected;
  std::map<std::string_view, std::vector<std::size_t>> by_subject;
  for (const Finding& fault : faults_) ++expected[key(fault, before)];
  for (std::size_t index = 0; index < fixes.size(); ++index) {
    --expected[key(fixes[index].finding, before)];
    by_subject[fixes[index].subject].push_back(index);
  }

  checker::Run judged;
  judged.files = run.files;
  judged.project = run.project;
  judged.findings = faults_of(run);
  checker::Subjects subjects(judged);
  std::map<std::string, Harm> harms;  // by the subject of the suspects, which is empty for all
  for (const Finding& fault : judged.findings) {
    if (expected[key(fault, after)]-- > 0) continue;
    const Diagnostic& found = fault.diagnostic;
    std::string subject = subject_of(fault, subjects);
    if (!by_subject.contains(subject)) {
      // A mended mark shows the same fault in each operator that calls this one, to be fixed next.
      if (found.fix && (found.code == "unmarked-write" || found.code == "needless-write")) continue;
      subject.clear();
    }
    const auto [entry, is_new] = harms.try_emplace(subject);
    if (!is_new) continue;
    std::vector<std::size_t> suspects(subject.empty() ? fixes.size() : 0);
    std::iota(suspects.begin(), suspects.end(), 0);
    entry->second = {subject.empty() ? suspects : by_subject[subject], found.message,
                     found.severity, settings::group_of(found.code) == "parse"};
  }
  if (harms.size() > 1) harms.erase("");  // the known suspects may have caused it too
  std::vector<Harm> result;
  result.reserve(harms.size());
  for (auto& entry : harms) result.push_back(std::move(entry.second));
  return result;
}

std::vector<Harm> Trial::apply(std::span<const Candidate> fixes, checker::Outcome& outcome) {
  std::vector<Harm> harms;
  std::map<FileId, std::vector<Edit>> edits;
  std::map<FileId, std::vector<std::size_t>> by_file;
  for (std::size_t index = 0; index < fixes.size(); ++index) {
    const FileId file = fixes[index].finding.file;
    by_file[file].push_back(index);
    for (const Edit& edit : fixes[index].fix.edits) {
      edits[file].push_back(edit);
      if (deletes_comment(edit, files_.at(file).source.text()))
        harms.push_back({{index}, "a comment is gone", Severity::Warning});
    }
  }
  if (!harms.empty()) return harms;
  undo();
  for (const auto& [file, some] : edits) {
    job_.workspace().replace(edited_.emplace_back(file), files_.at(file).source.edited(some));
  }
  outcome = job_.check();

  const checker::Run& run = outcome.run;
  if (!fixes.front().hides_others) harms = new_faults(fixes, edits, run);
  if (!harms.empty()) return harms;
  for (const auto& [file, suspects] : by_file) {
    const Before& before = files_.at(file);
    if (count_syntax_errors(job_.workspace().language(file), run.files[file].source.text()) >
        before.syntax_errors) {
      harms.push_back({suspects, "the file does not parse", Severity::Error, true});
    } else if (run.tallies[file].parsed < before.parsed) {
      harms.push_back({suspects, "a schema cannot be read", Severity::Error, true});
    }
  }
  return harms;
}

void Trial::undo() {
  for (const FileId file : std::exchange(edited_, {})) {
    job_.workspace().replace(file, std::string(files_.at(file).source.bytes()));
  }
}

}  // namespace schemacheck::fixes

#include "fixes/trial.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "checker/apply_rules.hpp"
#include "settings/rule_names.hpp"
#include "syntax/python/tree.hpp"
#include "syntax/yaml/events.hpp"
#include "workspace/paths.hpp"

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
    files_[file] = {workspace::real_path(run.files[file].path), source, run.tallies[file].parsed,
                    count_syntax_errors(job.workspace().language(file), source.text())};
  }
  if (!std::ranges::all_of(possible, &Candidate::hides_others)) faults_ = faults_of(run);
}

/// The errors and warnings that the whole project would have if nothing were deselected, suppressed
/// or known.
std::vector<Trial::Fault> Trial::faults_of(const checker::Run& run) const {
  settings::Settings settings = job_.settings();
  for (const Rule& rule : rules()) {
    if (rule.on_by_default) settings.rules.enable(rule.code);
  }
  std::vector<Fault> faults;
  const auto add = [&](const checker::Run& of, std::vector<Finding> findings) {
    checker::Run judged;
    judged.files = of.files;
    judged.project = of.project;
    judged.findings = std::move(findings);
    checker::Subjects subjects(judged);
    std::vector<std::string> paths(of.files.size());
    for (const Finding& finding : judged.findings) {
      if (finding.diagnostic.severity == Severity::Note) continue;
      std::string& path = paths[finding.file];
      if (path.empty()) path = workspace::real_path(of.files[finding.file].path);
      faults.push_back({path, finding.diagnostic, subject_of(finding, subjects)});
    }
  };
  const std::optional<checker::Run> whole =
      job_.whole() != nullptr ? job_.whole()->check(run) : std::nullopt;
  const checker::Run& sources = whole ? *whole : run;
  add(sources, checker::apply_rules(static_cast<const project::Model&>(*sources.project),
                                    checker::Goal::Check, settings, {}));
  for (const auto& entry : files_) {
    if (job_.workspace().language(entry.first) != Language::List) continue;
    const workspace::File& list = run.files[entry.first];
    const checker::FileTask task{entry.first, list.source.text(), checker::Goal::Check, settings,
                                 checker::parse_options_for(list.path, settings)};
    add(run, checker::examine_list(task, settings.jobs, {}).findings);
  }
  // Operators that share a macro or a function share its fault.
  const auto key = [](const Fault& fault) {
    const Diagnostic& found = fault.diagnostic;
    return std::tie(fault.path, found.span.begin, found.code, found.message);
  };
  std::ranges::sort(faults, {}, key);
  const auto is_repeat = [&](const Fault& a, const Fault& b) { return key(a) == key(b); };
  faults.erase(std::unique(faults.begin(), faults.end(), is_repeat), faults.end());
  return faults;
}

std::vector<Harm> Trial::new_faults(std::span<const Candidate> fixes,
                                    const std::map<FileId, std::vector<Edit>>& edits,
                                    const checker::Run& run) const {
  using Texts = std::map<std::string, KeptText>;
  Texts before;
  Texts after;
  for (const auto& [file, some] : edits) {
    before[files_.at(file).path] = {some, false};
    after[files_.at(file).path] = {some, true};
  }
  const auto key = [](const std::string& path, const Diagnostic& found, Texts& text) {
    return std::tuple(path, text[path].offset_of(found.span.begin), found.code, found.severity);
  };
  std::map<std::tuple<std::string, std::uint32_t, std::string_view, Severity>, int> expected;
  std::map<std::string_view, std::vector<std::size_t>> by_subject;
  for (const Fault& fault : faults_) ++expected[key(fault.path, fault.diagnostic, before)];
  for (std::size_t index = 0; index < fixes.size(); ++index) {
    const Finding& mended = fixes[index].finding;
    --expected[key(files_.at(mended.file).path, mended.diagnostic, before)];
    by_subject[fixes[index].subject].push_back(index);
  }

  std::map<std::string, Harm> harms;  // by the subject of the suspects, which is empty for all
  for (auto& [path, found, subject] : faults_of(run)) {
    if (expected[key(path, found, after)]-- > 0) continue;
    if (!by_subject.contains(subject)) {
      // A mended mark shows the same fault in each operator that calls this one, to be fixed next.
      if (found.fix && (found.code == "unmarked-write" || found.code == "needless-write")) continue;
      subject.clear();
    }
    const auto [entry, is_new] = harms.try_emplace(subject);
    if (!is_new && !entry->second.parts_twins) continue;  // any other fault says more
    std::vector<std::size_t> suspects(subject.empty() ? fixes.size() : 0);
    std::iota(suspects.begin(), suspects.end(), 0);
    entry->second = {subject.empty() ? suspects : by_subject[subject], found.message,
                     found.severity, settings::group_of(found.code) == "parse",
                     found.code == "conflicting-definition"};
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

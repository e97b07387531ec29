#include "fixes/fixes.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "fixes/trial.hpp"
#include "workspace/io.hpp"

namespace schemacheck::fixes {
namespace {

using support::FileId;
using support::Finding;

constexpr std::size_t max_checks = 400;

/// Takes fixes that can be tried together. The others get their turn in a later pass.
std::vector<Candidate> plan(std::vector<Candidate> candidates) {
  if (std::ranges::any_of(candidates, &Candidate::hides_others)) {
    std::erase_if(candidates, [](const Candidate& one) { return !one.hides_others; });
  }
  std::ranges::stable_sort(candidates, {}, [](const Candidate& one) {
    return std::pair(one.finding.file, one.fix.edits.front().span.begin);
  });
  std::vector<Candidate> pass;
  for (Candidate& one : candidates) {
    if (pass.empty() || pass.back().finding.file != one.finding.file ||
        pass.back().fix.edits.back().span.end < one.fix.edits.front().span.begin) {
      pass.push_back(std::move(one));
    }
  }
  return pass;
}

/// Equal for the fixes of one fault in twin definitions, which must not be made apart.
using Twins = std::tuple<std::string, std::string, std::string>;
Twins twins_of(const Candidate& one) {
  return {one.finding.op, one.subject, one.finding.diagnostic.message};
}

/// A fix, with its file and the hash of the text that it was made in.
using Step = std::tuple<FileId, std::size_t, Twins>;

class Fixer {
 public:
  Fixer(checker::Job& job, checker::Outcome& outcome, Refusals& refusals)
      : job_(job), outcome_(outcome), refusals_(refusals) {}

  std::vector<Change> settle(std::optional<FileId> only) && {
    const auto is_wanted = [&](const Finding& finding) {
      return job_.workspace().is_listed(finding.file) &&
             only.value_or(finding.file) == finding.file &&
             job_.settings().fixes(finding.diagnostic);
    };
    std::vector<Candidate> pass;
    while (!(pass = plan(candidates_of(outcome_.run, is_wanted))).empty() && checks_ < max_checks) {
      make(std::move(pass));
      refusals_.withhold(outcome_.run);
    }
    for (const Candidate& left : pass) fail(left, "it has more fixes than one run can make");
    outcome_.add_failures({failures_.begin(), failures_.end()});

    std::vector<Change> changes;
    for (auto& [file, change] : changes_) {
      change.after = outcome_.run.files[file].source.bytes();
      if (change.after != change.before) changes.push_back(std::move(change));
    }
    return changes;
  }

 private:
  /// Applies a pass of fixes. If they do harm, it bisects the suspects until the harm is gone or
  /// one fix is to blame.
  void make(std::vector<Candidate> pass) {
    std::map<FileId, std::size_t> texts;
    for (const Candidate& one : pass) {
      const FileId id = one.finding.file;
      if (texts.contains(id)) continue;
      const workspace::File& file = outcome_.run.files[id];
      texts[id] = std::hash<std::string_view>()(file.source.bytes());
      if (!changes_.contains(id)) changes_[id] = {id, file.path, std::string(file.source.bytes())};
    }
    const auto step_of = [&](const Candidate& one) {
      return Step(one.finding.file, texts[one.finding.file], twins_of(one));
    };
    // The arms of an `#if` can ask for opposite fixes of the text that they share.
    std::erase_if(pass, [&](const Candidate& one) {
      if (!made_.contains(step_of(one))) return false;
      refusals_.add(one, "another fix would undo it");
      return true;
    });
    if (pass.empty()) return;
    Trial trial(job_, outcome_.run, pass);
    for (; !pass.empty(); ++checks_) {
      const std::vector<Harm> harms = trial.apply(pass, outcome_);
      if (harms.empty()) break;
      std::vector<bool> is_out(pass.size());
      for (const Harm& harm : harms) halve(pass, harm, is_out);
      std::vector<Candidate> tried = std::exchange(pass, {});
      for (std::size_t i = 0; i < tried.size(); ++i) {
        if (!is_out[i]) pass.push_back(std::move(tried[i]));
      }
    }
    ++checks_;
    for (const Candidate& one : pass) {
      ++changes_[one.finding.file].fixes;
      made_.insert(step_of(one));
    }
    if (!pass.empty()) return;
    trial.undo();
    outcome_ = job_.check();
  }

  /// Drops half of the suspects. Twins are kept or dropped together until they are the only
  /// suspects.
  void halve(const std::vector<Candidate>& pass, const Harm& harm, std::vector<bool>& is_out) {
    std::map<Twins, std::size_t> groups;
    for (const std::size_t one : harm.suspects)
      groups.try_emplace(twins_of(pass[one]), groups.size());
    if (groups.size() == 1 && !harm.parts_twins) joint_harms_[groups.begin()->first] = harm.reason;
    if (harm.suspects.size() == 1) refuse(pass[harm.suspects.front()], harm);
    for (std::size_t i = 0; i < harm.suspects.size(); ++i) {
      const std::size_t one = harm.suspects[i];
      if (groups.size() > 1 ? groups[twins_of(pass[one])] >= groups.size() / 2
                            : i >= harm.suspects.size() / 2) {
        is_out[one] = true;
      }
    }
  }

  void refuse(const Candidate& candidate, const Harm& harm) {
    const auto joint = joint_harms_.find(twins_of(candidate));
    refusals_.add(candidate, joint != joint_harms_.end() ? joint->second : harm.reason);
    const bool adds_error = candidate.fix.safe && harm.severity == Severity::Error;
    if (!candidate.hides_others && (harm.breaks_parsing || adds_error)) {
      fail(candidate, "a fix would add an error, so it is left out");
    }
  }

  void fail(const Candidate& candidate, std::string_view cause) {
    const std::string& path = outcome_.run.files[candidate.finding.file].path;
    failures_.emplace(workspace::FileError("fix", path, cause).what());
  }

  checker::Job& job_;
  checker::Outcome& outcome_;
  Refusals& refusals_;
  std::map<FileId, Change> changes_;
  std::map<Twins, std::string> joint_harms_;  // what is wrong even if all of them are fixed
  std::set<Step> made_;
  std::set<std::string> failures_;
  std::size_t checks_ = 0;
};

}  // namespace

void Refusals::add(const Candidate& candidate, std::string reason) {
  reasons_[{candidate.finding.file, candidate.subject, candidate.finding.diagnostic.message}] =
      std::move(reason);
}

void Refusals::withhold(checker::Run& run) const {
  if (reasons_.empty()) return;
  checker::Subjects subjects(run);
  for (Finding& finding : run.findings) {
    Diagnostic& found = finding.diagnostic;
    if (!found.fix) continue;
    const auto reason = reasons_.find({finding.file, subject_of(finding, subjects), found.message});
    if (reason == reasons_.end()) continue;
    found.fix.reset();
    found.notes.push_back(
        {Note::Kind::Context, "the fix is left out, since after it " + reason->second});
  }
}

std::vector<Change> settle(checker::Job& job, checker::Outcome& outcome, Refusals& refusals,
                           std::optional<FileId> only) {
  return Fixer(job, outcome, refusals).settle(only);
}

}  // namespace schemacheck::fixes

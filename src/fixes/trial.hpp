#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "checker/job.hpp"
#include "checker/subjects.hpp"

namespace schemacheck::fixes {

/// The name of the operator or function that a finding is about, or empty.
std::string subject_of(const support::Finding& finding, checker::Subjects& subjects);

/// A fix that may be tried.
struct Candidate {
  support::Finding finding;
  Fix fix;
  std::string subject;
  /// The fault keeps a schema from being read, so mending it may bring others to light.
  bool hides_others = false;
};

/// The findings of a run that have a fix, and that `is_wanted` takes.
std::vector<Candidate> candidates_of(const checker::Run& run,
                                     const std::function<bool(const support::Finding&)>& is_wanted);

/// What applying some fixes has made worse.
struct Harm {
  std::vector<std::size_t> suspects;  // positions among those fixes
  std::string reason;
  Severity severity = Severity::Error;
  bool breaks_parsing = false;
  bool parts_twins = false;  // another definition of the operator was not fixed alike
};

/// Tries fixes on the job's workspace, and compares the result with the state that it was made in.
class Trial {
 public:
  /// `run` is the job's latest check. It need not outlive this call.
  Trial(checker::Job& job, const checker::Run& run, std::span<const Candidate> possible);

  /// Applies fixes in place of those tried before, and if they are harmless makes `outcome` their
  /// check. They are in text order and do not touch, and either all or none of them hide others.
  std::vector<Harm> apply(std::span<const Candidate> fixes, checker::Outcome& outcome);
  /// Restores each file's text, which invalidates the latest check.
  void undo();

 private:
  struct Before {
    std::string path;  // the real one
    workspace::Source source;
    std::size_t parsed = 0;
    std::size_t syntax_errors = 0;
  };

  /// A finding that may lie outside the job's files, and so has its file's real path.
  struct Fault {
    std::string path;
    Diagnostic diagnostic;
    std::string subject;
  };

  [[nodiscard]] std::vector<Fault> faults_of(const checker::Run& run) const;
  [[nodiscard]] std::vector<Harm> new_faults(
      std::span<const Candidate> fixes, const std::map<support::FileId, std::vector<Edit>>& edits,
      const checker::Run& run) const;

  checker::Job& job_;
  std::map<support::FileId, Before> files_;
  std::vector<Fault> faults_;
  std::vector<support::FileId> edited_;
};

}  // namespace schemacheck::fixes

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "registration/python/names.hpp"
#include "semantic/python/renamings.hpp"

namespace schemacheck::registration::python {

using index::python::Renaming;
using semantic::python::Candidates;

/// Finds the files that may use an operator or an autograd function, and parses no others.
class Callers {
 public:
  /// Gives the globals of all files that are operators, as the result of `custom_op` is one.
  using OperatorNames = std::function<std::vector<std::string>()>;

  Callers(const Modules& modules, OperatorNames operator_names);

  /// Does the work that needs no `OperatorNames`, on threads.
  void prepare_first(unsigned jobs) const { prepare(Candidates(), jobs); }
  /// Does the rest.
  void prepare(unsigned jobs) const;
  [[nodiscard]] const Candidates& candidates() const { return rounds_.get(last_round); }
  [[nodiscard]] bool may_call(FileId file) const { return may_call(file, candidates()); }
  [[nodiscard]] const std::vector<Renaming>& renamings(FileId file) const {
    return renamings_.get(file);
  }

 private:
  /// Each round follows the variables of the files that the round before led to.
  static constexpr int last_round = 2;

  void prepare(const Candidates& candidates, unsigned jobs) const;
  [[nodiscard]] bool may_call(FileId file, const Candidates& candidates) const;
  [[nodiscard]] std::vector<Word> global_probes(FileId file) const;
  [[nodiscard]] Candidates first_candidates() const;
  [[nodiscard]] Candidates next_candidates(const Candidates& before) const;

  const Modules& modules_;
  OperatorNames operator_names_;
  support::DerivedMap<FileId, std::vector<Renaming>> renamings_;
  support::DerivedMap<FileId, std::vector<Word>> probes_;
  support::DerivedMap<int, Candidates> rounds_;
};

}  // namespace schemacheck::registration::python

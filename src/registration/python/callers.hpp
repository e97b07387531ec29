#pragma once

#include "index/python/renamings.hpp"
#include "registration/python/evaluator/registrations.hpp"

namespace schemacheck::registration::python {

/// Finds the files and the names that may use an operator or an autograd function.
class Callers {
 public:
  Callers(const Modules& modules, const evaluator::Registrations& registrations);

  void prepare(unsigned jobs) { importers_.prepare(jobs); }
  /// In the order of the file. A file that has none is not parsed.
  [[nodiscard]] std::vector<Syntax> candidates(FileId file) const;
  /// What the file calls the flags and functions that tell whether an operator is there.
  [[nodiscard]] Words flags(FileId file) const {
    return renamings_.get(file).candidates(flags_.get());
  }

 private:
  [[nodiscard]] Words candidate_words(const Importer& importer) const;
  [[nodiscard]] Importers::Exports exports_of(const Importer& importer) const;
  [[nodiscard]] Names global_flags(FileId file) const;
  [[nodiscard]] Names all_flags() const;

  const Modules& modules_;
  const evaluator::Registrations& registrations_;
  const support::Clock& clock_ = modules_.snapshot().clock();
  Words seeds_{"ops", "Function", "InplaceFunction"};
  support::DerivedMap<FileId, index::python::Renamings> renamings_;
  support::DerivedMap<FileId, Names> global_flags_;
  support::Derived<Names> flags_;
  Importers importers_;
};

}  // namespace schemacheck::registration::python

#pragma once

#include "registration/python/evaluator/evaluation.hpp"

/// Finds what Python code registers with PyTorch, by running it over abstract values.
namespace schemacheck::registration::python::evaluator {

/// Runs the files that call PyTorch, and those that import what these export. Any thread may ask,
/// and so may a `support::Derived` value that `Modules` does not own.
class Registrations {
 public:
  /// Both must outlive it.
  Registrations(const Modules& modules, const Options& options);

  void prepare(unsigned jobs) { importers_.prepare(jobs); }
  /// The definitions, skips, refusals, libraries and bindings of a file.
  [[nodiscard]] Facts facts(FileId file) const;
  [[nodiscard]] const OperatorObjects& objects(FileId file) const {
    return evaluation(file).operators;
  }

 private:
  [[nodiscard]] Names own_names(const Importer& importer) const;
  [[nodiscard]] const Evaluation& evaluation(const Importer& importer) const {
    return evaluations_.get({importer.file, own_names(importer)});
  }
  [[nodiscard]] const Evaluation& evaluation(FileId file) const;
  [[nodiscard]] std::set<FunctionId> find_followed() const;

  const Modules& modules_;
  Words seeds_;
  support::DerivedMap<Importer, Evaluation> evaluations_;
  support::Derived<std::set<FunctionId>> followed_;
  Importers importers_;
};

}  // namespace schemacheck::registration::python::evaluator

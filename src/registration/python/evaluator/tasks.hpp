#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "registration/python/evaluator/evaluation.hpp"
#include "registration/python/names.hpp"

namespace schemacheck::registration::python::evaluator {

/// A file, with the words by which it reaches the registering code of others.
struct Task {
  FileId file = 0;
  Names words{};

  friend bool operator==(const Task&, const Task&) = default;
};

}  // namespace schemacheck::registration::python::evaluator

template <>
struct std::hash<schemacheck::registration::python::evaluator::Task> {
  std::size_t operator()(const schemacheck::registration::python::evaluator::Task& task) const {
    return task.file;
  }
};

namespace schemacheck::registration::python::evaluator {

/// Finds the files that may register, and runs them: those that call PyTorch, then those that
/// import what these offer, until no more are found.
class Tasks {
 public:
  using WordsByFile = std::map<FileId, Names>;

  Tasks(const Modules& modules, const Options& options);

  void skim(FileId file) const { static_cast<void>(is_seed_.get(file)); }
  /// Both do the work on threads: for a first run, and for a later one.
  void prepare() const;
  void revisit() const;

  [[nodiscard]] const WordsByFile& all() const { return all_.get(); }
  [[nodiscard]] const Evaluation& evaluation(const Task& task) const {
    return evaluations_.get(task);
  }
  /// Null if the file cannot register.
  [[nodiscard]] const Evaluation* evaluation(FileId file) const;

 private:
  /// What a file lets its importers register through, and the words that this needs in turn.
  struct Offer {
    Names names;
    Names words;
  };
  using Offers = std::map<FileId, Offer>;
  class Spellings;

  static bool offer(Offers& offers, FileId file, Offer more);
  void keep_tasks() const;
  [[nodiscard]] WordsByFile find_all(unsigned jobs) const;
  void spread(Offers& offers, std::vector<std::optional<Names>>& wanted, unsigned jobs) const;
  void take(const Offer& offered, const ImportedName& imported, FileId file,
            std::optional<Names>& words) const;
  [[nodiscard]] std::vector<FileId> find_starring() const;
  [[nodiscard]] std::optional<Task> find_task(FileId file) const;

  const Modules& modules_;
  const Options& options_;
  mutable std::vector<Task> known_;  // as of the latest run
  support::DerivedMap<FileId, bool> is_seed_;
  support::DerivedMap<Task, bool> mentions_;  // of the task's one word
  support::DerivedMap<Task, Evaluation> evaluations_;
  support::DerivedMap<Task, Names> registrars_;
  support::Derived<std::vector<FileId>> starring_;
  support::Derived<WordsByFile> all_;
  support::DerivedMap<FileId, std::optional<Task>> by_file_;
};

}  // namespace schemacheck::registration::python::evaluator

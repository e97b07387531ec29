#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

using Names = std::set<Word>;

/// A file, with the names by which it may reach what other files export.
struct Importer {
  FileId file = 0;
  Names names{};

  friend bool operator==(const Importer&, const Importer&) = default;
};

}  // namespace schemacheck::semantic::python

template <>
struct std::hash<schemacheck::semantic::python::Importer> {
  std::size_t operator()(const schemacheck::semantic::python::Importer& one) const {
    return one.file;
  }
};

namespace schemacheck::semantic::python {

/// Finds the files that matter to one question, and parses no others: the seeds, then each file
/// whose index has a name that one of those exports, until there are no more.
class Importers {
 public:
  struct Exports {
    Names names{};
    Names implied{};  // what a file that takes one of the names needs besides

    friend bool operator==(const Exports&, const Exports&) = default;
  };

  Importers(const Modules& modules, std::function<bool(FileId)> is_seed,
            std::function<Exports(const Importer&)> exports);

  /// Does the work on threads, which a `Derived` value may not use.
  void prepare(unsigned jobs);
  [[nodiscard]] const std::vector<Importer>& all() const { return all_.get(); }
  /// Empty if the file does not matter.
  [[nodiscard]] const std::optional<Importer>& of(FileId file) const { return by_file_.get(file); }

 private:
  [[nodiscard]] std::vector<Importer> find_all(unsigned jobs) const;
  [[nodiscard]] std::optional<Importer> find(FileId file) const;
  void work_out(const std::vector<Importer>& importers, unsigned jobs) const;

  const Modules& modules_;
  std::function<bool(FileId)> is_seed_;
  support::DerivedMap<Importer, Exports> exports_;
  support::Derived<std::vector<Importer>> all_;
  support::DerivedMap<FileId, std::optional<Importer>> by_file_;
  std::optional<std::vector<Importer>> latest_;  // as of the last run
};

}  // namespace schemacheck::semantic::python

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "registration/python/names.hpp"
#include "registration/reader.hpp"

/// Finds what Python code registers with PyTorch, by running it over abstract values.
namespace schemacheck::registration::python::evaluator {

/// Any thread may ask, and so may a `support::Derived` value that `Modules` does not own. Only the
/// files that can register are parsed.
class Registrations {
 public:
  /// Both must outlive it.
  Registrations(const Modules& modules, const Options& options);
  ~Registrations();

  /// Searches the text of a file for signs that it registers.
  void skim(FileId file) const;
  /// Does the work for all files, on threads.
  void prepare() const;
  /// The same after a change, for only the files that registered before it.
  void revisit() const;

  /// The definitions, skips, refusals, libraries and bindings of a file.
  [[nodiscard]] const Facts& facts(FileId file) const;
  /// The operator that a global of the file is, as the result of `custom_op` is one.
  [[nodiscard]] std::optional<OperatorName> operator_named(FileId file,
                                                           std::string_view name) const;
  /// The globals of all files for which `operator_named` answers.
  [[nodiscard]] std::vector<std::string> operator_names() const;

 private:
  class Cache;

  std::unique_ptr<const Cache> cache_;
};

}  // namespace schemacheck::registration::python::evaluator

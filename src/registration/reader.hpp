#pragma once

#include <string>
#include <vector>

#include <schemacheck/options.hpp>

#include "registration/facts.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::registration {

/// An entry of `python-operators`: a function outside the tree that defines an operator from a
/// Python function. Each member but the first two names one of its parameters, or is empty.
struct PythonOperator {
  std::string function;  // its last or full name
  std::string space{};   // the namespace, if the operator's name has none
  std::string name{};    // without it, the operator is named after the kernel
  std::string kernel{};  // without it, the call gives a decorator, or is one
  std::string mutates_args{};
  std::string fake{};
  std::string schema{};
  std::vector<std::string> positional{};  // its parameters in order, for calls without keywords
};

struct Options {
  TorchRange torch{};
  /// Python functions that take a schema string.
  std::vector<std::string> python_wrappers{};
  std::vector<PythonOperator> python_operators{};
  unsigned jobs = 1;
};

/// Finds the facts in the files of one language. It outlives changes of the snapshot, and keeps
/// what it has worked out in `support::Derived` values.
class Reader {
 public:
  virtual ~Reader() = default;

  /// Called in the first run for each file as it is read, for the searches of its whole text, which
  /// is then still in the processor's cache.
  virtual void skim(FileId /*file*/) const {}
  /// Called once a run, before `facts`, for work on many files that should use threads.
  virtual void prepare() {}
  /// What importing, compiling or loading the file registers and calls. Any thread may ask, and
  /// the result is valid until the snapshot changes.
  [[nodiscard]] virtual const Facts& facts(FileId file) const = 0;
};

}  // namespace schemacheck::registration

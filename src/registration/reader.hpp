#pragma once

#include <functional>
#include <vector>

#include <schemacheck/options.hpp>

#include "models/model.hpp"
#include "registration/facts.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::registration {

struct Options {
  TorchRange torch{};
  std::vector<models::Entry> models{};  // the project's own
  unsigned jobs = 1;
  /// If it is set, it gives the releases that a file supports, in place of `torch`.
  std::function<TorchRange(FileId)> torch_by_file{};

  [[nodiscard]] TorchRange torch_for(FileId file) const {
    return torch_by_file ? torch_by_file(file) : torch;
  }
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

#pragma once

#include <optional>
#include <string>
#include <vector>

#include <schemacheck/report.hpp>

#include "checker/job.hpp"
#include "fixes/change.hpp"

namespace schemacheck::fixes {

/// Standard input, whose new text goes to standard output where a file would be rewritten.
struct Piped {
  support::FileId file = 0;
  std::string bytes;
};

/// The changes of one run, and where they go.
struct Edits {
  Delivery delivery = Delivery::Report;
  std::optional<Piped> piped{};  // only with `Delivery::Write`
  std::vector<Change> changes{};

  [[nodiscard]] bool is_piped(const Change& change) const {
    return piped && change.file == piped->file;
  }
  /// Writes the changes if they are to be written. Each that cannot be is removed, undone in the
  /// job's workspace, and named in the result.
  std::vector<std::string> deliver(checker::Job& job);
};

}  // namespace schemacheck::fixes

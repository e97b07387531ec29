#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "checker/run.hpp"

namespace schemacheck::fixes {

/// A file's new bytes. Nothing in this folder writes them.
struct Change {
  support::FileId file = 0;
  std::string before;
  std::string after;
  std::size_t fixes = 0;
};

struct Outcome {
  std::vector<Change> changes;  // by file
  checker::Run run;             // of the files as the changes leave them
  /// Each names a file that is left as it was, because its fixes did harm or never settled.
  std::vector<std::string> failures;
};

/// Whether `--fix` takes a finding's fix.
bool is_applicable(const Diagnostic& diagnostic, const settings::Settings& settings);

/// Applies the fixes of `run`, which is a check of `inputs`, and checks again until none is left.
Outcome settle(std::vector<checker::Input> inputs, checker::Run run,
               const settings::Settings& settings);

}  // namespace schemacheck::fixes

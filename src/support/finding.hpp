#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

#include "support/location.hpp"

namespace schemacheck::support {

/// A second place, possibly in another file, that explains a finding.
struct Related {
  FileId file = 0;
  Span span;
  std::string message;
};

/// A diagnostic whose spans are offsets into a file's decoded text.
struct Finding {
  FileId file = 0;
  Diagnostic diagnostic;
  std::vector<Related> related{};
  /// Which of its rule's faults it is, as a literal. Baselines store it, so it never changes.
  std::string_view kind{};
  /// Its rule is off by default, and reports this one only if the user has selected the rule.
  bool needs_selection = false;
  bool is_of_older_releases = false;  // so the newest PyTorch has no such fault
  std::string op{};                   // the operator that was being checked, if one was
};

}  // namespace schemacheck::support

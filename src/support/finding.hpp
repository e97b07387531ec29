#pragma once

#include <string>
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
};

}  // namespace schemacheck::support

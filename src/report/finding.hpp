#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::report {

/// A file's position in the run's list of files.
using FileId = std::uint32_t;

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

}  // namespace schemacheck::report

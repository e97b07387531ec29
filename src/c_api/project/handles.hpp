#pragma once

#include <vector>

#include <schemacheck/checker.hpp>

#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

struct schemacheck_checker {
  schemacheck::CheckerOptions options;
  schemacheck::Files files;
};

struct schemacheck_report {
  schemacheck::Report value;
  std::vector<schemacheck_schema> schemas;  // moved out of `value.operators`, to be lent
  std::vector<schemacheck::OperatorProfile> profiles;
  std::vector<schemacheck::SkippedDefinition> skipped;
};

namespace schemacheck::c_api {

inline schemacheck_place describe_place(const FilePlace& place) {
  return {to_c(place.file), place.line,       place.column,
          place.end_line,   place.end_column, to_c(place.bytes)};
}

}  // namespace schemacheck::c_api

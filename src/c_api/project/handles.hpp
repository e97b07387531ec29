#pragma once

#include <vector>

#include <schemacheck/checker.hpp>

#include "c_api/handles.hpp"

struct schemacheck_checker {
  schemacheck::CheckerOptions options;
  schemacheck::Files files;
};

struct schemacheck_report {
  schemacheck::Report value;
  std::vector<schemacheck_schema> schemas;  // moved out of `value.operators`, to be lent
};

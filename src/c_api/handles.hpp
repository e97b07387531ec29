#pragma once

#include <string>
#include <vector>

#include <schemacheck/schemacheck.h>
#include <schemacheck/compatibility.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/schema.hpp>
#include <schemacheck/validate.hpp>

struct schemacheck_options {
  schemacheck::ParseOptions parse;
  schemacheck::ValidateOptions validate;
  std::string library_namespace;  // what `validate.library_namespace` points into
};

struct schemacheck_schema {
  schemacheck::Schema value;
};

struct schemacheck_diagnostics {
  std::vector<schemacheck::Diagnostic> value;
  std::size_t text_hash;  // of the text that they are about
};

struct schemacheck_comparison {
  schemacheck::Comparison value;
};

struct schemacheck_registry {
  schemacheck::Registry value;
};

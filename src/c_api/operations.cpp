#include <utility>

#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>

#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

schemacheck_status schemacheck_parse(const char* text, size_t size,
                                     const schemacheck_options* options,
                                     schemacheck_schema** schema,
                                     schemacheck_diagnostics** errors) {
  clear(schema);
  clear(errors);
  const auto body = [&] {
    ParseResult parsed =
        options != nullptr ? parse({text, size}, options->parse) : parse({text, size});
    if (!parsed) {
      *errors = new schemacheck_diagnostics{std::move(parsed).diagnostics()};
      return SCHEMACHECK_REFUSED;
    }
    *schema = new schemacheck_schema{*std::move(parsed)};
    return SCHEMACHECK_OK;
  };
  return guard(body, text, schema, errors);
}

void schemacheck_schema_free(schemacheck_schema* schema) { delete schema; }

schemacheck_status schemacheck_format(const schemacheck_schema* schema, schemacheck_string* text) {
  const auto make = [&] { return copy_to_c(format(schema->value)); };
  return produce(text, make, schema);
}

schemacheck_status schemacheck_torch_string(const schemacheck_schema* schema,
                                            schemacheck_string* text) {
  const auto make = [&] { return copy_to_c(torch_string(schema->value)); };
  return produce(text, make, schema);
}

schemacheck_status schemacheck_equal(const schemacheck_schema* left,
                                     const schemacheck_schema* right, bool* equal) {
  const auto make = [&] { return left->value == right->value; };
  return produce(equal, make, left, right);
}

schemacheck_status schemacheck_validate(const schemacheck_schema* schema,
                                        const schemacheck_options* options,
                                        schemacheck_diagnostics** findings) {
  const auto make = [&] {
    return new schemacheck_diagnostics{
        validate(schema->value, options != nullptr ? options->validate : ValidateOptions{})};
  };
  return produce(findings, make, schema);
}

schemacheck_status schemacheck_compare(const schemacheck_schema* old_schema,
                                       const schemacheck_schema* new_schema,
                                       schemacheck_comparison** comparison) {
  const auto make = [&] {
    return new schemacheck_comparison{compare(old_schema->value, new_schema->value)};
  };
  return produce(comparison, make, old_schema, new_schema);
}

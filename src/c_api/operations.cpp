#include <utility>

#include <schemacheck/display.hpp>
#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>

#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

/// Null unless there is such a diagnostic, and it is about this text.
const Diagnostic* find_about(std::string_view text, const schemacheck_diagnostics& diagnostics,
                             std::size_t index) {
  const bool is_there = index < diagnostics.value.size() && diagnostics.text_hash == hash_of(text);
  return is_there ? &diagnostics.value[index] : nullptr;
}

}  // namespace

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
      *errors = new schemacheck_diagnostics{std::move(parsed).diagnostics(), hash_of({text, size})};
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
        validate(schema->value, options != nullptr ? options->validate : ValidateOptions{}),
        hash_of(schema->value.text())};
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

schemacheck_status schemacheck_is_backward_compatible(const schemacheck_schema* old_schema,
                                                      const schemacheck_schema* new_schema,
                                                      bool* verdict) {
  const auto make = [&] { return is_backward_compatible(old_schema->value, new_schema->value); };
  return produce(verdict, make, old_schema, new_schema);
}

schemacheck_status schemacheck_is_forward_compatible(const schemacheck_schema* old_schema,
                                                     const schemacheck_schema* new_schema,
                                                     bool* verdict) {
  const auto make = [&] { return is_forward_compatible(old_schema->value, new_schema->value); };
  return produce(verdict, make, old_schema, new_schema);
}

schemacheck_status schemacheck_locate(const char* text, size_t size, size_t offset,
                                      schemacheck_line_column* position) {
  const auto make = [&] {
    const auto [line, column] = locate({text, size}, offset);
    return schemacheck_line_column{line, column};
  };
  return produce(position, make, text);
}

schemacheck_status schemacheck_render(const char* text, size_t size,
                                      const schemacheck_diagnostics* diagnostics, size_t index,
                                      const char* file, bool color, schemacheck_string* display) {
  const auto find = [&] { return find_about({text, size}, *diagnostics, index); };
  const auto show = [&](const Diagnostic& found) {
    return copy_to_c(render({text, size}, found, {file, color}));
  };
  return produce_found(display, find, show, text, diagnostics, file);
}

schemacheck_status schemacheck_apply_fix(const char* text, size_t size,
                                         const schemacheck_diagnostics* diagnostics, size_t index,
                                         schemacheck_string* fixed) {
  const auto find = [&] {
    const Diagnostic* const found = find_about({text, size}, *diagnostics, index);
    return found != nullptr && found->fix ? &*found->fix : nullptr;
  };
  const auto apply = [&](const Fix& fix) { return copy_to_c(apply_fix({text, size}, fix)); };
  return produce_found(fixed, find, apply, text, diagnostics);
}

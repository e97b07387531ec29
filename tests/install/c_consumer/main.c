#include <stdio.h>

#include <schemacheck/schemacheck.h>

int main(void) {
  const char text[] = "lab::hash( Tensor x,int seed=0x2A )->Tensor";
  schemacheck_schema* schema;
  schemacheck_diagnostics* found;
  schemacheck_string printed;
  schemacheck_diagnostic_info first;
  if (schemacheck_parse(text, sizeof text - 1, NULL, &schema, &found) ||
      schemacheck_format(schema, &printed) || schemacheck_validate(schema, NULL, &found) ||
      schemacheck_diagnostics_get(found, 0, &first)) {
    return 1;
  }
  printf("%s\n%.*s\n", printed.data, (int)first.code.size, first.code.data);
  schemacheck_string_free(&printed);
  schemacheck_diagnostics_free(found);
  schemacheck_schema_free(schema);
  return 0;
}

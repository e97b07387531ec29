// A host that parses before `main`. It is built with another standard-library ABI.
#include <cstdio>
#include <string>

#include <schemacheck/schemacheck.h>

namespace {

std::string describe(const std::string& text) {
  schemacheck_schema* schema = nullptr;
  schemacheck_diagnostics* errors = nullptr;
  schemacheck_string printed{};
  schemacheck_diagnostic_info error{};
  schemacheck_parse(text.data(), text.size(), nullptr, &schema, &errors);
  schemacheck_format(schema, &printed);
  schemacheck_diagnostics_get(errors, 0, &error);
  std::string result = schema != nullptr ? std::string(printed.data, printed.size)
                                         : std::string(error.message.data, error.message.size);
  schemacheck_string_free(&printed);
  schemacheck_diagnostics_free(errors);
  schemacheck_schema_free(schema);
  return result;
}

const std::string accepted = describe("lab::blur( Tensor x,int radius=1 )->Tensor");
const std::string refused = describe("lab::blur(Tensr x) -> Tensor");

}  // namespace

int main() { std::printf("%s\n%s\n", accepted.c_str(), refused.c_str()); }

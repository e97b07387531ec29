#include <fmt/format.h>

#include <schemacheck/checker.hpp>

int main() {
  const schemacheck::Report report = schemacheck::Checker().check({.paths = {"."}});
  for (const schemacheck::FileDiagnostic& found : report.diagnostics) {
    fmt::print("{}:{}:{}\n", found.place.file, found.place.line, found.place.column);
  }
  return report.failures.empty() ? 0 : 1;
}

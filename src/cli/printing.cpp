#include "cli/printing.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace schemacheck::cli {

int print_report(const BasicReport& report) {
  // Ending the process is quicker than freeing a project's trees. A leak checker can reach this.
  static const BasicReport* volatile lasting = nullptr;
  lasting = new BasicReport(report);
  return lasting->print();
}

int print_failure(const std::string& message) { return BasicReport{.failures = {message}}.print(); }

int print_text(const std::string& text) {
  const bool is_written = std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
  if (is_written || errno == EPIPE) return 0;
  return print_failure("cannot write to stdout: " + std::generic_category().message(errno));
}

}  // namespace schemacheck::cli

#pragma once

#include <string>

#include <schemacheck/report.hpp>

/// Each function gives the exit status, and is the last thing that the command does.
namespace schemacheck::cli {

int print_report(const BasicReport& report);
int print_failure(const std::string& message);
int print_text(const std::string& text);

}  // namespace schemacheck::cli

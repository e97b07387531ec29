#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::workspace {

struct GitResult {
  bool succeeded = false;
  std::string output;
  std::string complaint;  // the first line of its standard error
};

/// Runs git in `folder`, with no shell in between. Throws `std::system_error` if it cannot start.
GitResult run_git(const std::string& folder, std::vector<std::string> arguments,
                  std::string_view input = {});

/// The output of a command that must succeed. Otherwise it throws `std::runtime_error` with
/// `failure` and git's complaint.
std::string ask_git(const std::string& folder, std::vector<std::string> arguments,
                    std::string_view failure, std::string_view input = {});

}  // namespace schemacheck::workspace

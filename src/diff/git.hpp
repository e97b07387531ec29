#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::diff {

struct GitResult {
  bool succeeded = false;
  std::string output;
  std::string complaint;  // the first line of its standard error
};

/// Runs git in `folder`, with no shell in between. Throws `std::runtime_error` if it cannot start.
GitResult run_git(const std::string& folder, std::vector<std::string> arguments,
                  std::string_view input = {});

}  // namespace schemacheck::diff

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/session.hpp"

namespace schemacheck::cli {

struct DiffFlags {
  std::optional<std::string> against;
  bool forward = false;
};

/// Adds `--against` and `--forward`.
void add_diff_flags(CLI::App& command, DiffFlags& flags);

int run_diff(Session& session, const std::vector<std::string>& paths, const DiffFlags& flags);

}  // namespace schemacheck::cli

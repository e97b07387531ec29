#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/session.hpp"

/// Each command gives its exit status, before `Session::finish` has had its say.
namespace schemacheck::cli {

/// What `check` and `fmt` do with a file that they would change.
enum class WriteMode : std::uint8_t { Report, Write, ShowDiff };

struct BaselineFlags {
  std::optional<std::string> write;
  bool prune = false;
};

struct DiffFlags {
  std::optional<std::string> against;
  bool forward = false;
};

using Paths = std::vector<std::string>;

int run_check(Session& session, const Paths& paths, WriteMode mode, const BaselineFlags& baseline);
int run_fmt(Session& session, const Paths& paths, WriteMode mode);
int run_list(Session& session, const Paths& paths);
int run_diff(Session& session, const Paths& paths, const DiffFlags& flags);
int run_rules(Session& session);
int run_explain(Session& session, const std::string& code);

}  // namespace schemacheck::cli

#pragma once

#include <string>
#include <vector>

#include "cli/session.hpp"

/// Each command gives its exit status, before `Session::finish` has had its say.
namespace schemacheck::cli {

/// What `check` and `fmt` do with a file that they would change.
struct WriteMode {
  bool writes = false;
  bool shows_diff = false;
};

int run_check(Session& session, const std::vector<checker::Input>& inputs, WriteMode mode);
int run_list(Session& session, const std::vector<checker::Input>& inputs);
int run_fmt(Session& session, std::vector<checker::Input> inputs, WriteMode mode);
int run_rules(Session& session);
int run_explain(Session& session, const std::string& code);

}  // namespace schemacheck::cli

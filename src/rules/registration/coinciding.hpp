#pragma once

#include <map>

#include "registration/library.hpp"

namespace schemacheck::detail::rules {

/// Statements of one file, looked up by whether they surely run together with another.
template <typename Statement>
class Coinciding {
 public:
  /// Records a statement, and returns an earlier one that runs whenever it does, or vice versa.
  const Statement* add(const semantic::Branches& branches, const Statement& statement) {
    const Statement* earlier = nullptr;
    if (const auto deeper = by_prefix_.find(branches); deeper != by_prefix_.end()) {
      earlier = deeper->second;
    }
    for (semantic::Branches prefix = branches;; prefix.pop_back()) {
      if (const auto outer = by_path_.find(prefix); outer != by_path_.end()) {
        earlier = outer->second;
      }
      by_prefix_.try_emplace(prefix, &statement);
      if (prefix.empty()) break;
    }
    by_path_.try_emplace(branches, &statement);
    return earlier;
  }

 private:
  std::map<semantic::Branches, const Statement*> by_path_;
  std::map<semantic::Branches, const Statement*> by_prefix_;
};

}  // namespace schemacheck::detail::rules

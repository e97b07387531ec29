#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "checker/run.hpp"
#include "support/move_append.hpp"

namespace schemacheck::checker {

enum class Goal : std::uint8_t { Check, Load };

/// One file to be examined.
struct FileTask {
  support::FileId file = 0;
  std::string_view text;
  Goal goal = Goal::Check;
  const settings::Settings& settings;
  ParseOptions parse;  // with this file's dialect
};

/// What one file, or one part of a list, adds to a run.
struct FileResult {
  FileCounts tally;
  std::vector<support::Finding> findings;
  std::vector<LoadedSchema> schemas;
  std::vector<Unread> unread;  // of the schemas that do not parse
  std::vector<Span> directive_comments;
  std::vector<Span> statements;            // each of which a suppression comment covers as a whole
  std::set<std::uint32_t> used_at_stores;  // where the names start that have hidden a write
  std::string failure;
};

using support::move_append;

/// The vectors that `member` names in each result, end to end.
template <typename Item>
std::vector<Item> take_all(std::vector<FileResult>& results,
                           std::vector<Item> FileResult::*member) {
  std::size_t total = 0;
  for (const FileResult& result : results) total += (result.*member).size();
  std::vector<Item> all;
  for (FileResult& result : results) {
    if ((result.*member).empty()) continue;
    move_append(all, std::move(result.*member));
    all.reserve(total);
  }
  return all;
}

/// Streams a schema list through the parser, in parts on up to `jobs` threads.
FileResult examine_list(const FileTask& task, unsigned jobs, const Progress& progress);

}  // namespace schemacheck::checker

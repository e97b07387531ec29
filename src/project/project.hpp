#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <schemacheck/options.hpp>
#include <schemacheck/rules.hpp>
#include <schemacheck/schema.hpp>

#include "files/language.hpp"
#include "report/finding.hpp"
#include "sources/facts.hpp"

/// The rules that need more than one schema string: `registration`, `kernel` and `calls`.
namespace schemacheck::project {

struct File {
  std::string path;
  files::Language language = files::Language::Cpp;
  sources::SourceFacts facts{};  // empty for a list, which is checked as a stream
  /// One for each of `facts.definitions`; empty where the schema does not parse.
  std::vector<std::optional<Schema>> schemas{};
};

struct Project {
  std::vector<File> files;  // every file of the run, by FileId
  /// A file's decoded text, or nothing if it cannot be read. Safe to call from many threads.
  std::function<std::optional<std::string>(report::FileId)> read_text;
  RuleSet rules = RuleSet::defaults();
  TorchRange torch{};
  unsigned jobs = 1;
};

std::vector<report::Finding> check_project(const Project& project);

}  // namespace schemacheck::project

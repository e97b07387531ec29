#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/options.hpp>
#include <schemacheck/rules.hpp>
#include <schemacheck/schema.hpp>

#include "sources/cpp/name_sketch.hpp"
#include "sources/facts.hpp"
#include "support/finding.hpp"
#include "workspace/language.hpp"
#include "workspace/source.hpp"

/// The rules that need more than one schema string: `registration`, `kernel` and `calls`.
namespace schemacheck::crosscheck {

struct File {
  std::string path;
  workspace::Language language = workspace::Language::Cpp;
  sources::SourceFacts facts{};  // empty for a list, which is checked as a stream
  /// One for each of `facts.definitions`; empty where the schema does not parse.
  std::vector<std::optional<Schema>> schemas{};
  sources::cpp::NameSketch names{};  // of a C++ file, if a rule may look for kernels
};

struct Project {
  std::vector<File> files;  // every file of the run, by FileId
  /// A file's decoded text, which may lie in `spare`; empty if the file cannot be read. Safe to
  /// call from many threads.
  std::function<std::string_view(support::FileId, workspace::Source& spare)> read_text;
  RuleSet rules = RuleSet::defaults();
  TorchRange torch{};
  unsigned jobs = 1;
};

/// Whether any of the rules follows a C++ binding to its kernel.
inline bool looks_for_kernels(const RuleSet& rules) {
  return rules.contains("kernel-mismatch") || rules.contains("unmarked-write");
}

std::vector<support::Finding> check_project(const Project& project);

}  // namespace schemacheck::crosscheck

#include "checker/excuses.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

namespace schemacheck::checker {
namespace {

using support::FileId;
using support::Finding;

void lower(Finding& finding, bool is_harmless, std::string reason) {
  Diagnostic& diagnostic = finding.diagnostic;
  diagnostic.severity = is_harmless ? Severity::Note : Severity::Warning;
  diagnostic.notes.insert(diagnostic.notes.begin(), {Note::Kind::Context, std::move(reason)});
}

/// For each file, the end of the caught code that starts at each offset or before it.
std::map<FileId, std::map<std::uint32_t, std::uint32_t>> caught_code(const project::Model& model) {
  std::map<FileId, std::map<std::uint32_t, std::uint32_t>> files;
  for (const auto& unit : model.units()) {
    for (const auto& [file, span] : unit->caught) {
      std::uint32_t& end = files[file][span.begin];
      end = std::max(end, span.end);
    }
  }
  for (auto& [file, ends] : files) {
    std::uint32_t furthest = 0;
    for (auto& [begin, end] : ends) end = furthest = std::max(furthest, end);
  }
  return files;
}

}  // namespace

void excuse_errors(const project::Model& model, bool names_releases,
                   std::vector<Finding>& findings) {
  auto caught = caught_code(model);
  std::map<FileId, bool> chosen;
  std::set<std::pair<std::string_view, std::string>> told;  // by sub-project
  const auto may_be_left_out = [&](FileId file) {
    const auto [entry, is_new] = chosen.try_emplace(file);
    if (is_new) entry->second = model.may_depend_on_release(file);
    return entry->second;
  };
  for (Finding& finding : findings) {
    if (finding.diagnostic.severity != Severity::Error) continue;
    const std::uint32_t offset = finding.diagnostic.span.begin;
    const auto& ends = caught[finding.file];
    const bool is_test = model.purpose(finding.file) == project::Purpose::Test;
    const auto later = ends.upper_bound(offset);
    if (finding.is_of_older_releases && may_be_left_out(finding.file)) {
      lower(finding, true,
            "a condition decides whether this file is used, and may exclude those releases");
    } else if (later != ends.begin() && offset <= std::prev(later)->second) {
      lower(finding, is_test,
            is_test ? "the test expects an error"
                    : "the exception is caught, so this fails in silence");
    } else if (finding.is_of_older_releases && !names_releases) {
      const std::optional<project::Requirement>& required = model.requirement(finding.file);
      // One change of the requirement mends every use of a name.
      const bool is_harmless =
          model.stands_alone(finding.file) ||
          (finding.diagnostic.code == "unavailable-api" &&
           !told.emplace(model.sub_project(finding.file), finding.diagnostic.message).second);
      lower(finding, is_harmless,
            required ? fmt::format("`{}` allows PyTorch {}", required->file, required->release())
                     : "a project that uses this file allows that release");
    }
  }
}

}  // namespace schemacheck::checker

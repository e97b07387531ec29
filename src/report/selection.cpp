#include <fnmatch.h>

#include <algorithm>
#include <atomic>
#include <tuple>

#include "report/profile.hpp"
#include "report/show.hpp"
#include "support/parallel.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::report {
namespace {

using project::QualifiedName;

/// The namespace and the overload may each be left out, and Python's spelling serves too.
bool matches(const std::string& pattern, const QualifiedName& name) {
  const std::string overload = '.' + (name.overload.empty() ? "default" : name.overload);
  const std::string& space = name.space.name;
  // Only a pattern that spells a dot is held against dotted forms, or `*t` would match `.default`.
  const bool is_dotted = pattern.find('.') != std::string::npos;
  const auto fits = [&](const std::string& text) {
    return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0 ||
           (is_dotted && ::fnmatch(pattern.c_str(), (text + overload).c_str(), 0) == 0);
  };
  const std::string dotted = space + '.' + name.base;
  return pattern == space || fits(name.base) || fits(space + "::" + name.base) ||
         (is_dotted && (fits(dotted) || fits("torch.ops." + dotted)));
}

std::string why_no_match(const std::string& pattern, const checker::Run& run) {
  const std::string start = "no operator matches " + support::quote(pattern);
  const auto is_below = [&](const File& file) { return file.path.starts_with(pattern); };
  if (pattern == "." || pattern.find('/') != std::string::npos ||
      std::ranges::any_of(run.files, is_below))
    return start + "; name a file or a folder with `--path`";
  const std::string base = QualifiedName::of(pattern, {}).base;
  support::Suggester suggester(base);
  for (const project::Operator& op : run.project->operators()) {
    if (!op.is_from_registry() && op.name.base != base) suggester.consider(op.name.base);
  }
  const std::optional<std::string_view> nearest = suggester.best();
  return nearest ? fmt::format("{}; did you mean {}?", start, support::quote(*nearest)) : start;
}

}  // namespace

std::vector<OperatorProfile> profiles_of(checker::Outcome& outcome,
                                         std::span<const std::string> patterns, unsigned jobs,
                                         const checker::Progress& progress) {
  const checker::Run& run = outcome.run;
  std::vector<bool> is_used(patterns.size());
  const auto is_chosen = [&](const QualifiedName& name) {
    bool found = patterns.empty();
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      if (matches(patterns[index], name)) is_used[index] = found = true;
    }
    return found;
  };
  std::vector<const project::Operator*> chosen;
  for (const project::Operator& op : run.project->operators()) {
    // What is known only by its signature has no schema for the table of all.
    if (!op.is_from_registry() && !(op.is_signature_only() && patterns.empty()) &&
        is_chosen(op.name))
      chosen.push_back(&op);
  }
  std::atomic<std::size_t> done = 0;
  support::parallel_for(chosen.size(), jobs, [&](std::size_t index) {
    static_cast<void>(run.project->analyses().effects(*chosen[index], analysis::Depth::Thorough));
    if (progress) progress("operators", ++done, chosen.size());
  });

  Profiler profiler(*run.project, run.files);
  Places places(run.files);
  std::vector<OperatorProfile> profiles;
  profiles.reserve(chosen.size());
  for (const project::Operator* op : chosen) profiles.push_back(profiler.profile(*op));
  for (const checker::LoadedSchema& listed : run.schemas) {
    if (listed.definition != nullptr) continue;
    const project::Operator op{QualifiedName::of(listed.schema, {}), &listed.schema};
    if (is_chosen(op.name))
      profiles.push_back(profiler.profile(op, places.copy(listed.locate(listed.schema.span()))));
  }
  std::ranges::stable_sort(profiles, {}, [](const OperatorProfile& op) {
    return std::tie(op.name, op.overload, op.place.file, op.place.bytes.begin);
  });
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (!is_used[index]) outcome.add_failures({why_no_match(patterns[index], run)});
  }
  return profiles;
}

}  // namespace schemacheck::report

#include "checker/baseline.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "support/utf8.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::checker {
namespace {

bool needs_other_files(const Rule& rule) { return rule.group != "parse" && rule.group != "native"; }

std::size_t total_of(const Baseline::Counts& counts) {
  std::size_t total = 0;
  for (const auto& entry : counts) total += entry.second;
  return total;
}

/// Takes one from the count of `key`, if there is one to take.
bool take_one(Baseline::Counts& counts, const Baseline::Key& key) {
  const auto entry = counts.find(key);
  if (entry == counts.end()) return false;
  if (--entry->second == 0) counts.erase(entry);
  return true;
}

/// Replaces invalid UTF-8, which JSON cannot hold.
std::string as_utf8(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const support::CodePoint character = support::decode_utf8(std::string_view(text).substr(at));
    if (!character.is_valid) text[at] = '?';
    at += character.length;
  }
  return text;
}

Identity as_utf8(Identity identity) {
  for (std::string* text : {&identity.op, &identity.kind, &identity.arguments, &identity.words})
    *text = as_utf8(std::move(*text));
  return identity;
}

std::string path_from(const std::string& folder, std::string_view path) {
  const std::string real_folder = workspace::real_path(workspace::parent_of(path));
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return as_utf8(workspace::relative_path(real_folder + '/' + std::string(name), folder));
}

}  // namespace

Baseline::Baseline(const std::string& path, Counts counts)
    : folder_(workspace::real_path(workspace::parent_of(path))), counts_(std::move(counts)) {}

Baseline::Match Baseline::match(const Run& run) const {
  Identities identities(run);
  std::unordered_map<support::FileId, std::string> paths;
  Match result{.is_known = std::vector<bool>(run.findings.size()), .left = counts_};
  for (const support::Finding& finding : run.findings) {
    std::string& path = paths[finding.file];
    if (path.empty()) path = path_from(folder_, run.files[finding.file].path);
    result.keys.push_back({path, std::string(finding.diagnostic.code),
                           as_utf8(identities.of(finding)), finding.diagnostic.severity});
  }
  // An entry also hides a milder finding, but findings of its own severity are matched first.
  for (const bool is_version_1 : {false, true}) {
    for (const Severity stored : {Severity::Note, Severity::Warning, Severity::Error}) {
      for (std::size_t i = 0; i < run.findings.size() && !result.left.empty(); ++i) {
        if (result.is_known[i] || result.keys[i].severity < stored) continue;
        const Key& key = result.keys[i];
        const Identity identity =
            is_version_1 ? as_utf8(identities.in_version_1(run.findings[i])) : key.identity;
        result.is_known[i] =
            take_one(result.left, {key.file, key.code, identity, stored, is_version_1});
      }
    }
  }
  return result;
}

Baseline::Counts Baseline::stale_among(Counts left, const Run& run, const Scope& scope) const {
  std::erase_if(left, [&](const auto& entry) {
    const Rule* rule = find_rule(entry.first.code);
    return rule != nullptr &&
           (!scope.rules.contains(rule->code) || (scope.lacks_files && needs_other_files(*rule)));
  });
  if (left.empty()) return left;

  // Resolving a path takes system calls, so only a file with a stored name is looked at.
  std::set<std::string, std::less<>> unchecked;
  std::set<std::string, std::less<>> names;
  for (const auto& entry : left) {
    const std::string& file = entry.first.file;
    if (::access((folder_ + '/' + file).c_str(), F_OK) == 0) unchecked.insert(file);
    names.insert(file.substr(file.rfind('/') + 1));
  }
  for (support::FileId file = 0; file < run.files.size(); ++file) {
    const std::string_view path = run.files[file].path;
    if (run.tallies[file].was_read && names.contains(path.substr(path.rfind('/') + 1))) {
      unchecked.erase(path_from(folder_, path));
    }
  }
  std::erase_if(left, [&](const auto& entry) { return unchecked.contains(entry.first.file); });

  const std::optional<Run> whole =
      left.empty() || !scope.check_whole ? std::nullopt : scope.check_whole(folder_);
  if (!whole) return left;
  const Counts left_by_whole = match(*whole).left;
  for (auto& [key, count] : left) {
    count = left_by_whole.contains(key) ? std::min(count, left_by_whole.at(key)) : 0;
  }
  return left;
}

BaselineUse Baseline::filter(Run& run, const Scope& scope) const {
  Match found = match(run);
  const std::size_t known = std::erase_if(run.findings, [&](const support::Finding& finding) {
    return found.is_known[&finding - run.findings.data()];
  });
  return {known, total_of(stale_among(std::move(found.left), run, scope))};
}

void Baseline::record(const Run& run, const Scope& scope) { update(run, scope, true); }

std::size_t Baseline::prune(const Run& run, const Scope& scope) {
  return update(run, scope, false);
}

std::size_t Baseline::update(const Run& run, const Scope& scope, bool adds_new) {
  Match found = match(run);
  const Counts stale = stale_among(found.left, run, scope);
  counts_ = std::move(found.left);
  for (const auto& [key, count] : stale) {
    if ((counts_[key] -= count) == 0) counts_.erase(key);
  }
  for (std::size_t i = 0; i < found.keys.size(); ++i) {
    if (adds_new || found.is_known[i]) ++counts_[found.keys[i]];
  }
  return total_of(stale);
}

}  // namespace schemacheck::checker

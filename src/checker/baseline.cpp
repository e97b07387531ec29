#include "checker/baseline.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "checker/subjects.hpp"
#include "support/ascii.hpp"
#include "support/utf8.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::checker {
namespace {

/// A formatter changes blanks, line breaks, quotes, brackets and commas, but not words.
std::string words_of(std::string_view text, std::string_view separator) {
  constexpr std::size_t most_words = 12;
  constexpr std::size_t longest_word = 100;
  std::string words;
  for (std::size_t at = 0, count = 0; at < text.size() && count < most_words; ++at) {
    if (!support::is_word_part(text[at])) continue;
    const std::size_t end = support::end_of_run(text, at, support::word_parts);
    words.append(count++ > 0 ? separator : "").append(text.substr(at, end - at), 0, longest_word);
    at = end;
  }
  return words;
}

std::string subject_of(const support::Finding& finding, Subjects& subjects) {
  const Subject* subject = subjects.around(finding.file, finding.diagnostic.span);
  for (const support::Related& related : finding.related) {
    if (subject == nullptr) subject = subjects.around(related.file, related.span);
  }
  return subject != nullptr ? words_of(subject->name, ".") : "";
}

bool needs_other_files(const Rule& rule) {
  return rule.group == "registration" || rule.group == "kernel" || rule.group == "calls";
}

std::size_t total_of(const Baseline::Counts& counts) {
  std::size_t total = 0;
  for (const auto& entry : counts) total += entry.second;
  return total;
}

/// Takes one from the count of `key`, if there is one to take. A note may take a warning's.
bool take_one(Baseline::Counts& counts, Baseline::Key key) {
  auto entry = counts.find(key);
  if (entry == counts.end() && std::exchange(key.is_note, false)) entry = counts.find(key);
  if (entry == counts.end()) return false;
  if (--entry->second == 0) counts.erase(entry);
  return true;
}

/// JSON holds nothing else.
std::string as_utf8(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const support::CodePoint character = support::decode_utf8(std::string_view(text).substr(at));
    if (!character.is_valid) text[at] = '?';
    at += character.length;
  }
  return text;
}

std::string path_from(const std::string& folder, std::string_view path) {
  const std::string real_folder = workspace::real_path(workspace::parent_of(path));
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return as_utf8(workspace::relative_path(real_folder + '/' + std::string(name), folder));
}

}  // namespace

Baseline::Baseline(const std::string& path, Counts counts)
    : folder_(workspace::real_path(workspace::parent_of(path))), counts_(std::move(counts)) {}

std::vector<Baseline::Key> Baseline::keys_of(const Run& run) const {
  Subjects subjects(run);
  std::unordered_map<support::FileId, std::string> paths;
  std::vector<Key> keys;
  for (const support::Finding& finding : run.findings) {
    const workspace::File& file = run.files[finding.file];
    const Diagnostic& diagnostic = finding.diagnostic;
    std::string& path = paths[finding.file];
    if (path.empty()) path = path_from(folder_, file.path);
    keys.push_back({path, subject_of(finding, subjects), std::string(diagnostic.code),
                    words_of(diagnostic.span.in(file.source.text()), " "),
                    diagnostic.severity == Severity::Note});
  }
  return keys;
}

Baseline::Counts Baseline::unmatched(const Run& run, const RuleSet& rules,
                                     const std::vector<Key>& keys) const {
  Counts left = counts_;
  for (const Key& key : keys) take_one(left, key);
  if (left.empty()) return left;

  // Resolving a path takes system calls, so only a file with a stored name is looked at.
  std::set<std::string, std::less<>> unchecked;
  std::set<std::string_view> names;
  for (const auto& entry : counts_) {
    const std::string& file = entry.first.file;
    if (::access((folder_ + '/' + file).c_str(), F_OK) == 0) unchecked.insert(file);
    names.insert(std::string_view(file).substr(file.rfind('/') + 1));
  }
  for (support::FileId file = 0; file < run.files.size(); ++file) {
    const std::string_view path = run.files[file].path;
    if (run.tallies[file].was_read && names.contains(path.substr(path.rfind('/') + 1))) {
      unchecked.erase(path_from(folder_, path));
    }
  }
  const bool is_partial = !unchecked.empty() && !run.project->is_whole();
  std::erase_if(left, [&](const auto& entry) {
    const Rule* rule = find_rule(entry.first.code);
    return unchecked.contains(entry.first.file) ||
           (rule != nullptr &&
            (!rules.contains(rule->code) || (is_partial && needs_other_files(*rule))));
  });
  return left;
}

BaselineUse Baseline::sift(Run& run, const RuleSet& rules) const {
  const std::vector<Key> keys = keys_of(run);
  Counts left = counts_;
  std::vector<bool> is_known;
  is_known.reserve(keys.size());
  for (const Key& key : keys) is_known.push_back(take_one(left, key));
  const std::size_t known = std::erase_if(run.findings, [&](const support::Finding& finding) {
    return is_known[&finding - run.findings.data()];
  });
  return {known, total_of(unmatched(run, rules, keys))};
}

void Baseline::subtract(const Counts& counts) {
  for (const auto& [key, count] : counts) {
    if ((counts_[key] -= count) == 0) counts_.erase(key);
  }
}

void Baseline::record(const Run& run, const RuleSet& rules) {
  subtract(unmatched(run, rules, {}));
  Counts today;
  for (Key& key : keys_of(run)) ++today[std::move(key)];
  for (const auto& [key, count] : today) counts_[key] = std::max(counts_[key], count);
}

std::size_t Baseline::prune(const Run& run, const RuleSet& rules) {
  const Counts stale = unmatched(run, rules, keys_of(run));
  subtract(stale);
  return total_of(stale);
}

}  // namespace schemacheck::checker

#include "fixes/file_fixer.hpp"

#include <algorithm>
#include <functional>

#include "settings/rule_names.hpp"

namespace schemacheck::fixes {
namespace {

constexpr std::size_t max_passes = 100;
constexpr std::size_t max_checks = 4 * max_passes;

std::size_t count_errors(std::span<const support::Finding> findings) {
  return std::ranges::count(findings, Severity::Error,
                            [](const auto& finding) { return finding.diagnostic.severity; });
}

/// Where `offset` was before the edits. One in new text goes to the start of what that replaced.
std::uint32_t offset_before(std::span<const Edit> edits, std::uint32_t offset) {
  for (const Edit& edit : edits) {
    if (offset <= edit.span.begin) break;
    const auto new_end = static_cast<std::uint32_t>(edit.span.begin + edit.text.size());
    if (offset < new_end) return edit.span.begin;
    offset = offset - new_end + edit.span.end;
  }
  return offset;
}

}  // namespace

std::optional<std::string> FileFixer::advance(const FileState& state) {
  std::optional<std::string> bytes = next_bytes(state);
  if (!bytes) return std::nullopt;
  ++checks_;
  return result_ = std::move(*bytes);
}

std::optional<std::string> FileFixer::next_bytes(const FileState& state) {
  if (checks_ >= max_checks) {
    if (passes_.empty()) return std::nullopt;
    failure_ = "its fixes do not settle, so it is left as it was";
    return start_again_without(passes_.size());
  }
  if (previous_ && did_harm(state)) return undo_last_pass();
  previous_.reset();

  Pass pass = plan(state);
  if (pass.edits.empty()) return std::nullopt;
  const auto earlier = std::ranges::find(passes_, pass.hash_before, &Pass::hash_before);
  if (earlier != passes_.end()) return start_again_without(earlier - passes_.begin());
  passes_.push_back(std::move(pass));
  if (passes_.size() > max_passes) return start_again_without(max_passes);

  previous_ = state.source;
  previous_tally_ = state.tally;
  previous_errors_ = count_errors(state.findings);
  return state.source.edited(passes_.back().edits);
}

std::size_t FileFixer::fixes() const {
  std::size_t count = 0;
  for (const Pass& pass : passes_) count += pass.fixes.size();
  return count;
}

FileFixer::Key FileFixer::key_before(std::size_t passes, Key key) const {
  while (passes > 0) key.first = offset_before(passes_[--passes].edits, key.first);
  return key;
}

bool FileFixer::is_refused(const Diagnostic& diagnostic) const {
  return refused_messages_.contains(diagnostic.message) &&
         refused_.contains(key_before(passes_.size(), {diagnostic.span.begin, diagnostic.message}));
}

/// Takes fixes that do not touch each other. The others get their turn in a later pass.
FileFixer::Pass FileFixer::plan(const FileState& state) const {
  std::vector<std::pair<const Fix*, const Diagnostic*>> candidates;
  for (support::Finding& finding : state.findings) {
    std::optional<Fix>& fix = finding.diagnostic.fix;
    if (fix && is_refused(finding.diagnostic)) fix.reset();
    if (fix && settings_.fixes(finding.diagnostic))
      candidates.emplace_back(&*fix, &finding.diagnostic);
  }
  std::ranges::stable_sort(candidates, {}, [](const auto& candidate) {
    return candidate.first->edits.front().span.begin;
  });
  Pass pass{std::hash<std::string_view>()(state.source.bytes())};
  for (const auto& [fix, diagnostic] : candidates) {
    if (pass.fixes.size() == most_fixes_) break;
    if (!pass.edits.empty() && fix->edits.front().span.begin <= pass.edits.back().span.end)
      continue;
    pass.edits.insert(pass.edits.end(), fix->edits.begin(), fix->edits.end());
    pass.fixes.emplace_back(diagnostic->span.begin, diagnostic->message);
    pass.mends_syntax = settings::group_of(diagnostic->code) == "parse";
  }
  return pass;
}

/// Mending a syntax error may bring hidden errors to light. Nothing else that is safe may add one.
bool FileFixer::did_harm(const FileState& state) const {
  if (state.tally.parsed < previous_tally_.parsed) return true;
  const bool had_syntax_errors = previous_tally_.parsed < previous_tally_.schemas;
  return !had_syntax_errors && !settings_.unsafe_fixes &&
         count_errors(state.findings) > previous_errors_;
}

void FileFixer::refuse_fixes_of(std::size_t pass) {
  for (const Key& key : passes_[pass].fixes) {
    refused_.insert(key_before(pass, key));
    refused_messages_.insert(key.second);
  }
}

std::string FileFixer::undo_last_pass() {
  most_fixes_ = passes_.back().fixes.size() / 2;
  if (most_fixes_ == 0) {
    refuse_fixes_of(passes_.size() - 1);
    most_fixes_ = SIZE_MAX;
    if (!passes_.back().mends_syntax) failure_ = "a fix would add an error, so it is left out";
  }
  passes_.pop_back();
  return std::string(std::exchange(previous_, {}).value_or(original_).bytes());
}

std::string FileFixer::start_again_without(std::size_t first_pass) {
  for (std::size_t pass = first_pass; pass < passes_.size(); ++pass) refuse_fixes_of(pass);
  passes_.clear();
  previous_.reset();
  return std::string(original_.bytes());
}

}  // namespace schemacheck::fixes

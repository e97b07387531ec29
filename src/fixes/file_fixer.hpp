#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "checker/run.hpp"

namespace schemacheck::fixes {

/// What the latest check says of one file.
struct FileState {
  workspace::Source source;
  checker::Tally tally;
  std::span<support::Finding> findings;
};

/// Leads one file to where no fix is left, a pass and a check at a time.
class FileFixer {
 public:
  FileFixer(workspace::Source original, const settings::Settings& settings)
      : original_(std::move(original)), settings_(settings) {}

  /// The bytes to check next, or nothing once they are final. Takes from the findings the fixes
  /// that it has given up.
  std::optional<std::string> advance(const FileState& state);

  [[nodiscard]] const workspace::Source& original() const { return original_; }
  /// The bytes that it last gave.
  [[nodiscard]] const std::string& result() const { return result_; }
  [[nodiscard]] std::size_t fixes() const;
  /// Why a fix that was offered could not be made, or empty.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  /// A finding by its offset and its message.
  using Key = std::pair<std::uint32_t, std::string>;

  struct Pass {
    std::size_t hash_before = 0;
    std::vector<Edit> edits{};
    std::vector<Key> fixes{};
    bool mends_syntax = false;
  };

  /// The key in the original text, given the one after the first `passes`.
  [[nodiscard]] Key key_before(std::size_t passes, Key key) const;
  [[nodiscard]] bool is_refused(const Diagnostic& diagnostic) const;
  std::optional<std::string> next_bytes(const FileState& state);
  [[nodiscard]] Pass plan(const FileState& state) const;
  [[nodiscard]] bool did_harm(const FileState& state) const;
  void refuse_fixes_of(std::size_t pass);
  std::string undo_last_pass();
  std::string start_again_without(std::size_t first_pass);

  workspace::Source original_;
  const settings::Settings& settings_;
  std::vector<Pass> passes_;
  std::set<Key> refused_;  // in the original text
  std::set<std::string> refused_messages_;
  std::size_t most_fixes_ = SIZE_MAX;  // in a pass; halving it finds the one that does harm
  std::size_t checks_ = 0;
  std::string result_;
  std::string failure_;

  // Before the last pass, until it has been judged.
  std::optional<workspace::Source> previous_;
  checker::Tally previous_tally_;
  std::size_t previous_errors_ = 0;
};

}  // namespace schemacheck::fixes

#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "checker/run.hpp"

namespace schemacheck::checker {

/// What a baseline did to a run.
struct BaselineUse {
  std::size_t known = 0;   // findings that it hid
  std::size_t stale = 0;   // stored ones that the run could have found, and did not
  std::size_t pruned = 0;  // stale ones that were just removed from its file
  bool is_new = false;     // it was just written
};

/// The findings that a project lives with. One is known by its file, its rule, its operator and the
/// words that it underlines, and so not by its line, its layout or its message.
class Baseline {
 public:
  struct Key {
    std::string file;  // from the baseline's folder
    std::string subject;
    std::string code;
    std::string words;
    bool is_note = false;  // a note that becomes a warning is news

    friend auto operator<=>(const Key&, const Key&) = default;
  };
  using Counts = std::map<Key, std::size_t>;

  /// `path` is where it is stored.
  explicit Baseline(const std::string& path, Counts counts = {});

  /// Removes from the run the findings that are known.
  BaselineUse sift(Run& run, const RuleSet& rules) const;
  /// Stores the run's findings. Entries of files and rules that it did not check stay.
  void record(const Run& run, const RuleSet& rules);
  /// Removes the stale entries, and gives how many findings they stood for.
  std::size_t prune(const Run& run, const RuleSet& rules);

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  [[nodiscard]] std::vector<Key> keys_of(const Run& run) const;
  /// The entries that the run could have found, less its findings with these keys.
  [[nodiscard]] Counts unmatched(const Run& run, const RuleSet& rules,
                                 const std::vector<Key>& keys) const;
  void subtract(const Counts& counts);

  std::string folder_;  // absolute
  Counts counts_;
};

/// The file's format. Reading throws `workspace::FileError`, which names `path` and the damage.
Baseline::Counts parse_baseline(std::string_view text, std::string_view path);
Baseline::Counts read_baseline(const std::string& path);
/// The entries of the file that a new baseline replaces. It may be absent or a damaged baseline,
/// but not some other file that was named by mistake.
Baseline::Counts read_replaced_baseline(const std::string& path);
std::string print_baseline(const Baseline::Counts& counts);

}  // namespace schemacheck::checker

#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/identity.hpp"

namespace schemacheck::checker {

/// What a baseline did to a run.
struct BaselineUse {
  std::size_t known = 0;   // findings that it hid
  std::size_t stale = 0;   // stored ones that the run could have found, and did not
  std::size_t pruned = 0;  // stale ones that were just removed from its file
  bool is_new = false;     // it was just written
};

/// The findings that a project lives with.
class Baseline {
 public:
  struct Key {
    std::string file;  // from the baseline's folder
    std::string code;
    Identity identity;
    Severity severity = Severity::Error;  // the worst that it hides
    bool is_version_1 = false;            // until a run meets its finding

    friend auto operator<=>(const Key&, const Key&) = default;
  };
  using Counts = std::map<Key, std::size_t>;

  /// What a run could have found.
  struct Scope {
    RuleSet rules;
    bool lacks_files = false;  // that could not be read, or that a flag excludes
    /// Checks the project that the run is a part of; gives nothing if it is all of it.
    std::function<std::optional<Run>(const std::string& baseline_folder)> check_whole{};
  };

  /// `path` is where it is stored.
  explicit Baseline(const std::string& path, Counts counts = {});

  /// Removes from the run the findings that are known.
  BaselineUse filter(Run& run, const Scope& scope) const;
  /// Stores the run's findings in place of the entries that it could have found.
  void record(const Run& run, const Scope& scope);
  /// Removes the stale entries, and gives how many findings they stood for.
  std::size_t prune(const Run& run, const Scope& scope);

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  /// A run's findings, paired with entries.
  struct Match {
    std::vector<Key> keys;       // by finding
    std::vector<bool> is_known;  // likewise
    Counts left;                 // the entries with no finding
  };

  [[nodiscard]] Match match(const Run& run) const;
  /// The entries of `left` whose findings are really gone, and not merely outside this run.
  [[nodiscard]] Counts stale_among(Counts left, const Run& run, const Scope& scope) const;
  /// Drops the stale entries, renews the matched ones, and gives the number of stale findings.
  std::size_t update(const Run& run, const Scope& scope, bool adds_new);

  std::string folder_;  // absolute
  Counts counts_;
};

/// The file's format. Reading throws `workspace::FileError`, which names `path` and the damage.
Baseline::Counts parse_baseline(std::string_view text, std::string_view path);
Baseline::Counts read_baseline(const std::string& path);
/// The entries of the file that a new baseline replaces. It may be absent, empty or a damaged
/// baseline, but not some other file that was named by mistake, nor a later version.
Baseline::Counts read_replaced_baseline(const std::string& path);
std::string print_baseline(const Baseline::Counts& counts);

}  // namespace schemacheck::checker

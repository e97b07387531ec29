#include "workspace/gitignore.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::workspace {
namespace {

constexpr std::size_t no_match = std::string_view::npos;
/// Up to this many patterns, trying each is quicker than an index.
constexpr std::size_t unindexed_patterns = 256;

bool is_in_named_class(std::string_view name, char c) {
  // Each class as pairs of first and last characters.
  static constexpr auto classes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"alnum", "09AZaz"},
      {"alpha", "AZaz"},
      {"blank", "\t\t  "},
      {"cntrl", "\x01\x1f\x7f\x7f"},
      {"digit", "09"},
      {"graph", "!~"},
      {"lower", "az"},
      {"print", " ~"},
      {"punct", "!/:@[`{~"},
      {"space", "\t\n\r\r  "},
      {"upper", "AZ"},
      {"xdigit", "09AFaf"},
  });
  for (const auto& [known, ranges] : classes) {
    for (std::size_t i = 0; known == name && i < ranges.size(); i += 2) {
      if (c >= ranges[i] && c <= ranges[i + 1]) return true;
    }
  }
  return false;
}

struct BracketMatch {
  std::size_t end = no_match;  // stays so if the bracket is never closed
  bool matches = false;
};

/// Matches `c` against the `[...]` whose content starts at `at`.
BracketMatch match_bracket(std::string_view glob, std::size_t at, char c) {
  const bool is_negated = at < glob.size() && (glob[at] == '!' || glob[at] == '^');
  if (is_negated) ++at;
  const auto take = [&] {
    if (glob[at] == '\\' && at + 1 < glob.size()) ++at;
    return static_cast<unsigned char>(glob[at++]);
  };
  const auto byte = static_cast<unsigned char>(c);
  bool found = false;
  for (const std::size_t first = at; at < glob.size();) {
    if (glob[at] == ']' && at != first) return {at + 1, found != is_negated};
    if (glob.substr(at).starts_with("[:")) {
      std::size_t end = at + 2;
      while (end < glob.size() && support::is_lower(glob[end])) ++end;
      if (glob.substr(end).starts_with(":]")) {
        found |= is_in_named_class(glob.substr(at + 2, end - at - 2), c);
        at = end + 2;
        continue;
      }
    }
    const unsigned char low = take();
    found |= byte == low;
    if (at + 1 < glob.size() && glob[at] == '-' && glob[at + 1] != ']') {
      ++at;
      const unsigned char high = take();
      found |= byte >= low && byte <= high;
    }
  }
  return {};
}

/// Matches `c` against the element of `glob` at `at`, and gives the position after it.
std::size_t match_character(std::string_view glob, std::size_t at, char c) {
  switch (glob[at]) {
    case '?': return at + 1;
    case '[': {
      const BracketMatch bracket = match_bracket(glob, at + 1, c);
      return bracket.matches ? bracket.end : no_match;
    }
    case '\\': return at + 1 < glob.size() && glob[at + 1] == c ? at + 2 : no_match;
    default: return glob[at] == c ? at + 1 : no_match;
  }
}

/// Wildcard matching of characters, or of names. Only the latest star is ever retried, which is
/// enough, and keeps the cost at pattern times subject.
template <typename IsStar, typename Step>
bool match_with_stars(std::size_t pattern_size, std::size_t subject_size, IsStar is_star,
                      Step step) {
  std::size_t at = 0;
  std::size_t after_star = no_match;
  std::size_t retry_from = 0;
  for (std::size_t item = 0; item < subject_size;) {
    if (at < pattern_size && is_star(at)) {
      after_star = ++at;
      retry_from = item;
    } else if (const std::size_t next = at < pattern_size ? step(at, item) : no_match;
               next != no_match) {
      at = next;
      ++item;
    } else if (after_star != no_match) {
      at = after_star;
      item = ++retry_from;
    } else {
      return false;
    }
  }
  while (at < pattern_size && is_star(at)) ++at;
  return at == pattern_size;
}

bool glob_matches_name(std::string_view glob, std::string_view name) {
  if (support::is_word_part(glob.back()) && !name.ends_with(glob.back())) return false;
  if (support::is_word_part(glob.front()) && !name.starts_with(glob.front())) return false;
  return match_with_stars(
      glob.size(), name.size(), [&](std::size_t at) { return glob[at] == '*'; },
      [&](std::size_t at, std::size_t item) { return match_character(glob, at, name[item]); });
}

bool globs_match_path(const std::vector<std::string>& globs,
                      std::span<const std::string_view> path) {
  return match_with_stars(
      globs.size(), path.size(),
      [&](std::size_t at) { return std::string_view(globs[at]) == "**"; },
      [&](std::size_t at, std::size_t item) {
        return glob_matches_name(globs[at], path[item]) ? at + 1 : no_match;
      });
}

std::string_view without_unescaped_trailing_spaces(std::string_view line) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if (line[at] == '\\') ++at;
    end = at + 1;
  }
  return line.substr(0, end);
}

/// The parts between the slashes that are outside brackets. None if nothing can match them.
std::vector<std::string> split_globs(std::string_view pattern) {
  std::vector<std::string> globs;
  for (std::size_t begin = 0, at = 0; at <= pattern.size();) {
    if (at < pattern.size() && pattern[at] != '/') {
      at = pattern[at] == '[' ? match_bracket(pattern, at + 1, '/').end
                              : at + (pattern[at] == '\\' ? 2 : 1);
      if (at > pattern.size()) return {};
      continue;
    }
    const std::string_view glob = pattern.substr(begin, at - begin);
    if (glob.empty()) return {};
    const bool is_stars = glob.size() > 1 && glob.find_first_not_of('*') == std::string_view::npos;
    globs.emplace_back(is_stars ? "**" : glob);
    begin = ++at;
  }
  return globs;
}

/// One bit for each byte that is no wildcard. Some bytes share one.
std::uint64_t byte_bits(std::string_view text) {
  std::uint64_t bits = 0;
  for (const char c : text) {
    if (c != '*' && c != '?') bits |= std::uint64_t{1} << (static_cast<unsigned char>(c) % 64U);
  }
  return bits;
}

}  // namespace

std::vector<std::string_view> split_path(std::string_view path) {
  std::vector<std::string_view> names;
  for (std::size_t begin = 0; begin < path.size();) {
    const std::size_t end = std::min(path.find('/', begin), path.size());
    if (end > begin) names.push_back(path.substr(begin, end - begin));
    begin = end + 1;
  }
  return names;
}

void IgnoreRules::add(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    add_line(text.substr(begin, end - begin));
    begin = end + 1;
  }
}

void IgnoreRules::add_line(std::string_view line) {
  if (line.starts_with('#')) return;
  if (line.ends_with('\r')) line.remove_suffix(1);
  line = without_unescaped_trailing_spaces(line);

  Pattern pattern;
  pattern.is_negated = line.starts_with('!');
  if (pattern.is_negated) line.remove_prefix(1);
  pattern.needs_folder = line.ends_with('/');
  if (pattern.needs_folder) line.remove_suffix(1);
  pattern.is_anchored = line.find('/') != std::string_view::npos;
  pattern.globs = split_globs(line.substr(line.starts_with('/') ? 1 : 0));
  if (pattern.globs.empty()) return;
  // `a/**` is everything inside `a`, but not `a` itself.
  if (pattern.is_anchored && pattern.globs.back() == "**") pattern.globs.emplace_back("*");
  const std::string_view last = pattern.globs.back();
  pattern.needed_bytes = byte_bits(last.substr(0, last.find_first_of("[\\")));
  if (patterns_.size() >= unindexed_patterns) index_.add(line);
  patterns_.push_back(std::move(pattern));
}

IgnoreRules::Verdict IgnoreRules::match(std::span<const std::string_view> path,
                                        bool is_folder) const {
  if (path.empty()) return Verdict::Unmatched;
  const std::uint64_t absent_bytes = ~byte_bits(path.back());
  const auto matches = [&](const Pattern& pattern) {
    if ((pattern.needed_bytes & absent_bytes) != 0 || (pattern.needs_folder && !is_folder)) {
      return false;
    }
    return pattern.is_anchored ? globs_match_path(pattern.globs, path)
                               : glob_matches_name(pattern.globs.front(), path.back());
  };
  const auto verdict_of = [](const Pattern& pattern) {
    return pattern.is_negated ? Verdict::Kept : Verdict::Ignored;
  };
  if (patterns_.size() > unindexed_patterns) {
    const std::vector<std::uint32_t> candidates = index_.candidates(path);
    for (auto number = candidates.rbegin(); number != candidates.rend(); ++number) {
      const Pattern& pattern = patterns_[unindexed_patterns + *number];
      if (matches(pattern)) return verdict_of(pattern);
    }
  }
  for (std::size_t i = std::min(patterns_.size(), unindexed_patterns); i-- > 0;) {
    if (matches(patterns_[i])) return verdict_of(patterns_[i]);
  }
  return Verdict::Unmatched;
}

}  // namespace schemacheck::workspace

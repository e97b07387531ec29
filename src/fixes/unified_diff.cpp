#include "fixes/unified_diff.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "report/text.hpp"
#include "support/utf8.hpp"

namespace schemacheck::fixes {
namespace {

constexpr std::size_t context_lines = 3;

using Lines = std::vector<std::string_view>;

/// Each with its LF, if it has one.
Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// A line's index in the old text and in the new.
struct LinePair {
  std::size_t before = 0;
  std::size_t after = 0;
};

struct ChangedLines {
  LinePair begin;
  LinePair end;
};

/// The nearest equal lines from `start` on, or the two ends.
LinePair next_match(const Lines& before, const Lines& after, LinePair start) {
  std::unordered_map<std::string_view, std::size_t> seen_before;
  std::unordered_map<std::string_view, std::size_t> seen_after;
  for (LinePair at = start; at.before < before.size() || at.after < after.size();
       ++at.before, ++at.after) {
    if (at.before < before.size()) seen_before.try_emplace(before[at.before], at.before);
    if (at.after < after.size()) {
      seen_after.try_emplace(after[at.after], at.after);
      const auto found = seen_before.find(after[at.after]);
      if (found != seen_before.end()) return {found->second, at.after};
    }
    if (at.before < before.size()) {
      const auto found = seen_after.find(before[at.before]);
      if (found != seen_after.end()) return {at.before, found->second};
    }
  }
  return {before.size(), after.size()};
}

std::vector<ChangedLines> changed_lines(const Lines& before, const Lines& after) {
  std::vector<ChangedLines> changes;
  for (LinePair at; at.before < before.size() || at.after < after.size();) {
    if (at.before < before.size() && at.after < after.size() &&
        before[at.before] == after[at.after]) {
      at = {at.before + 1, at.after + 1};
      continue;
    }
    // With as many lines left on both sides, the changes are within lines.
    const bool is_in_step = before.size() - at.before == after.size() - at.after;
    const LinePair end =
        is_in_step ? LinePair{at.before + 1, at.after + 1} : next_match(before, after, at);
    if (changes.empty() || changes.back().end.before != at.before) changes.push_back({at, end});
    at = changes.back().end = end;
  }
  return changes;
}

/// In C's quotes if the name would confuse a patch program or a terminal, as git does it.
std::string header_name(std::string_view side, std::string_view path) {
  const std::string name = fmt::format("{}/{}", side, path.substr(path.starts_with('/') ? 1 : 0));
  if (name == report::printable(name) && name.find_first_of("\"\\") == std::string::npos) {
    return name.find(' ') == std::string::npos ? name : name + '\t';
  }
  std::string quoted = "\"";
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '#';
    quoted += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", byte);
  }
  return quoted + '"';
}

void append_lines(std::string& patch, char sign, const Lines& lines, std::size_t begin,
                  std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) {
    (patch += sign) += lines[i];
    if (!lines[i].ends_with('\n')) patch += "\n\\ No newline at end of file\n";
  }
}

void append_hunk(std::string& patch, const Lines& before, const Lines& after,
                 std::span<const ChangedLines> changes) {
  const LinePair first = changes.front().begin;
  const LinePair last = changes.back().end;
  const std::size_t lead = std::min(context_lines, first.before);
  const std::size_t trail = std::min(context_lines, before.size() - last.before);
  const auto range = [&](std::size_t begin, std::size_t end) {
    const std::size_t count = lead + (end - begin) + trail;
    return fmt::format("{},{}", begin - lead + (count > 0 ? 1 : 0), count);
  };
  patch += fmt::format("@@ -{} +{} @@\n", range(first.before, last.before),
                       range(first.after, last.after));
  std::size_t shown = first.before - lead;
  for (const ChangedLines& change : changes) {
    append_lines(patch, ' ', before, shown, change.begin.before);
    append_lines(patch, '-', before, change.begin.before, change.end.before);
    append_lines(patch, '+', after, change.begin.after, change.end.after);
    shown = change.end.before;
  }
  append_lines(patch, ' ', before, shown, shown + trail);
}

std::string_view text_of(const Lines& lines, std::size_t begin, std::size_t end) {
  if (begin == end) return {};
  return {lines[begin].data(), lines[end - 1].data() + lines[end - 1].size()};
}

/// Replaces `old`, which is at `offset`, but not the characters at its ends that stay.
Edit narrowed(std::size_t offset, std::string_view old, std::string_view text) {
  auto head = static_cast<std::uint32_t>(std::ranges::mismatch(old, text).in1 - old.begin());
  if (head < old.size()) head = support::character_around(old, head).begin;
  const auto tail =
      std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head);
  auto end = static_cast<std::uint32_t>(old.rend() - tail.first);
  if (end > head) end = support::character_around(old, end - 1).end;
  const auto at = static_cast<std::uint32_t>(offset);
  return {{at + head, at + end},
          std::string(text.substr(head, text.size() - head - (old.size() - end)))};
}

}  // namespace

std::vector<Edit> edits_between(std::string_view before, std::string_view after) {
  const Lines old_lines = lines_of(before);
  const Lines new_lines = lines_of(after);
  std::vector<Edit> edits;
  for (auto [at, end] : changed_lines(old_lines, new_lines)) {
    while (at.before < end.before || at.after < end.after) {
      const bool is_in_step = end.before - at.before == end.after - at.after;
      const LinePair next = is_in_step ? LinePair{at.before + 1, at.after + 1} : end;
      edits.push_back(narrowed(text_of(old_lines, 0, at.before).size(),
                               text_of(old_lines, at.before, next.before),
                               text_of(new_lines, at.after, next.after)));
      at = next;
    }
  }
  return edits;
}

std::string unified_diff(std::string_view path, std::string_view before, std::string_view after) {
  const Lines old_lines = lines_of(before);
  const Lines new_lines = lines_of(after);
  const std::vector<ChangedLines> changes = changed_lines(old_lines, new_lines);
  if (changes.empty()) return {};
  std::string patch =
      fmt::format("--- {}\n+++ {}\n", header_name("a", path), header_name("b", path));
  for (auto first = changes.begin(); first != changes.end();) {
    auto last = first + 1;
    while (last != changes.end() && last->begin.before - last[-1].end.before <= 2 * context_lines) {
      ++last;
    }
    append_hunk(patch, old_lines, new_lines, {first, last});
    first = last;
  }
  return patch;
}

}  // namespace schemacheck::fixes

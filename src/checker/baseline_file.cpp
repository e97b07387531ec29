#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "checker/baseline.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"
#include "workspace/git.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {
namespace {

using Json = nlohmann::json;

constexpr int baseline_version = 2;
constexpr std::array<std::string_view, 3> severity_names{"error", "warning", "note"};

void require_that(bool holds, const std::string& damage) {
  if (!holds) throw std::invalid_argument(damage);
}

void add_entry(const Json& entry, std::size_t number, Baseline::Counts& counts) {
  const auto require_member = [&](bool holds, std::string_view key, std::string_view kind) {
    require_that(holds, fmt::format("finding {} needs `{}`, {}", number, key, kind));
  };
  const auto text = [&](const char* key) {
    require_member(entry.contains(key) && entry[key].is_string(), key, "a string");
    return entry[key].get<std::string>();
  };
  Baseline::Key key{text("file"), text("code"), {.op = text("operator"), .words = text("words")}};
  key.is_version_1 = !entry.contains("severity");
  if (!key.is_version_1) {
    const auto* name = std::ranges::find(severity_names, text("severity"));
    require_member(name != severity_names.end(), "severity", "`error`, `warning` or `note`");
    key.severity = static_cast<Severity>(name - severity_names.begin());
    if (entry.contains("kind")) key.identity.kind = text("kind");
    if (entry.contains("arguments")) key.identity.arguments = text("arguments");
  } else if (entry.contains("note")) {
    require_member(entry["note"].is_boolean(), "note", "`true` or `false`");
    if (entry["note"]) key.severity = Severity::Note;
  }
  std::size_t count = 1;
  if (entry.contains("count")) {
    if (entry["count"].is_number_unsigned()) count = entry["count"];
    require_member(entry["count"] == count && count > 0 && count <= UINT32_MAX, "count",
                   "a number from 1");
  }
  std::size_t& total = counts[std::move(key)];
  total = std::min<std::size_t>(total + count, UINT32_MAX);
}

Baseline::Counts counts_of(const Json& document) {
  require_that(document.contains("version") && document["version"].is_number_integer(),
               "it has no `version` that is a whole number");
  require_that(document["version"] >= 1 && document["version"] <= baseline_version,
               fmt::format("it has version {}, and this schemacheck reads versions 1 to {}",
                           document["version"].dump(), baseline_version));
  require_that(document.contains("findings") && document["findings"].is_array(),
               "it has no array `findings`");
  Baseline::Counts counts;
  std::size_t number = 0;
  for (const Json& entry : document["findings"]) add_entry(entry, ++number, counts);
  return counts;
}

workspace::Source read_baseline_text(const std::string& path) {
  constexpr std::size_t max_baseline_bytes = std::size_t{256} << 20U;
  return workspace::read_text(path, max_baseline_bytes);
}

/// Whether a text that does not open is ours all the same: its first line is one that we write, and
/// each other line is an entry, the end or the mark of a merge conflict.
bool is_damaged_baseline(std::string_view text) {
  bool has_head = false;
  for (std::string_view rest = text; !rest.empty();) {
    std::string line(support::take_until(rest, '\n'));
    std::erase_if(line, [](char c) { return support::is_blank(c) || c == '\r' || c == ','; });
    if (line.find_first_not_of("]}") == std::string::npos) continue;
    if (line.size() >= 7 && line.find_first_not_of("<=>|") >= 7) continue;
    const bool is_head =
        line == R"({"version":1"findings":[)" || line == R"({"version":2"findings":[)";
    const bool is_entry =
        line.starts_with(R"({"file":")") && line.find(R"("operator":)") != std::string::npos;
    has_head = has_head || is_head;
    if (!is_head && !(has_head && (is_entry || rest.empty()))) return false;
  }
  return has_head;
}

}  // namespace

Baseline::Counts parse_baseline(std::string_view text, std::string_view path) {
  std::string damage;
  try {
    return counts_of(Json::parse(text));
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
    damage =
        text.find("\n<<<<<<< ") != std::string_view::npos
            ? "it has a merge conflict"
            : fmt::format("it is not valid JSON at line {}", std::ranges::count(before, '\n') + 1);
  } catch (const Json::out_of_range&) {
    damage = "it has a number that is too large";
  } catch (const std::invalid_argument& error) {
    damage = error.what();
  }
  throw workspace::FileError("use the baseline", path,
                             damage + "; `--write-baseline` makes a new one");
}

Baseline::Counts read_baseline(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) {
    throw workspace::FileError("use the baseline", path,
                               "there is no such file; `--write-baseline` makes one");
  }
  return parse_baseline(read_baseline_text(path).text(), path);
}

Baseline::Counts read_replaced_baseline(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) return {};
  workspace::require_writable(path);
  const workspace::Source source = read_baseline_text(path);
  const std::string_view text = source.text();
  try {
    Baseline::Counts counts = parse_baseline(text, path);
    // Another tool's report may have a version and no findings too.
    if (!counts.empty() || Json::parse(text).size() == 2) return counts;
  } catch (const workspace::FileError&) {
    const bool is_blank = text.find_first_not_of(" \t\r\n{}") == std::string_view::npos;
    if (is_blank || is_damaged_baseline(text)) return {};
  }
  throw workspace::FileError(
      "write", path,
      "it is not a baseline that this schemacheck reads; remove it, or name another file");
}

std::string print_baseline(const Baseline::Counts& counts) {
  // With the commas in front, adding or removing a finding changes one line, bar the first.
  std::string text = fmt::format("{{\"version\":{},\"findings\":[\n", baseline_version);
  char separator = ' ';
  for (const auto& [key, count] : counts) {
    const auto& [op, kind, arguments, words] = key.identity;
    text += fmt::format(R"({}{{"file":{},"operator":{},"code":{})", std::exchange(separator, ','),
                        Json(key.file).dump(), Json(op).dump(), Json(key.code).dump());
    if (!key.is_version_1) {
      text += fmt::format(R"(,"severity":"{}")", severity_names[static_cast<int>(key.severity)]);
    } else if (key.severity == Severity::Note) {
      text += R"(,"note":true)";
    }
    if (!kind.empty()) text += R"(,"kind":)" + Json(kind).dump();
    if (!arguments.empty()) text += R"(,"arguments":)" + Json(arguments).dump();
    text += R"(,"words":)" + Json(words).dump();
    if (count > 1) text += fmt::format(R"(,"count":{})", count);
    text += "}\n";
  }
  return text + "]}\n";
}

}  // namespace schemacheck::checker

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "checker/baseline.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {
namespace {

using Json = nlohmann::json;

constexpr int baseline_version = 1;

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
  Baseline::Key key{text("file"), text("operator"), text("code"), text("words")};
  if (entry.contains("note")) {
    require_member(entry["note"].is_boolean(), "note", "`true` or `false`");
    key.is_note = entry["note"];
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
  require_that(document["version"] == baseline_version,
               fmt::format("it has version {}, and this schemacheck reads version {}",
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
  return workspace::Source(workspace::read_file(path, max_baseline_bytes));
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
  const workspace::Source source = read_baseline_text(path);
  const std::string_view text = source.text();
  try {
    return parse_baseline(text, path);
  } catch (const workspace::FileError&) {
    const bool is_blank = text.find_first_not_of(" \t\r\n{}") == std::string_view::npos;
    if (is_blank || text.find("\"findings\"") != std::string_view::npos) return {};
    throw workspace::FileError("write", path,
                               "it is not a baseline; remove it, or name another file");
  }
}

std::string print_baseline(const Baseline::Counts& counts) {
  // With the commas in front, adding or removing a finding changes one line, bar the first.
  std::string text = fmt::format("{{\"version\":{},\"findings\":[\n", baseline_version);
  char separator = ' ';
  for (const auto& [key, count] : counts) {
    text += fmt::format(R"({}{{"file":{},"operator":{},"code":{},"words":{})",
                        std::exchange(separator, ','), Json(key.file).dump(),
                        Json(key.subject).dump(), Json(key.code).dump(), Json(key.words).dump());
    if (key.is_note) text += R"(,"note":true)";
    if (count > 1) text += fmt::format(R"(,"count":{})", count);
    text += "}\n";
  }
  return text + "]}\n";
}

}  // namespace schemacheck::checker

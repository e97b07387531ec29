#include "settings/settings_file.hpp"
#include "models/reader.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "settings/allowance_table.hpp"
#include "settings/options.hpp"
#include "settings/table_name.hpp"
#include "support/move_append.hpp"
#include "support/quote.hpp"
#include "workspace/io.hpp"
#include "workspace/paths.hpp"
#include "workspace/source.hpp"

namespace schemacheck::settings {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_settings_bytes = std::size_t{1} << 20U;

void require_type(const Option& option, const toml::node& node, bool is_right,
                  std::string_view wanted) {
  if (!is_right) syntax::fail_at(node.source(), fmt::format("`{}` must be {}", option.key, wanted));
}

/// A value or a list's item, as it would be typed after the flag.
std::string flag_text_of(const Option& option, const toml::node& node) {
  switch (option.kind) {
    case Option::Kind::Switch:
      require_type(option, node, node.is_boolean(), "`true` or `false`");
      return node.value_or(false) ? "true" : "false";
    case Option::Kind::Number:
      require_type(option, node, node.is_integer(), "an integer");
      return fmt::to_string(node.value_or(std::int64_t{0}));
    case Option::Kind::Word:
    case Option::Kind::Path:
      require_type(option, node, node.is_string(), "a string, in quotes");
      break;
    default: require_type(option, node, node.is_string(), "an array of strings");
  }
  return node.value_or(std::string());
}

void apply_item(const Option& option, const toml::node& node, const std::string& text,
                Settings& settings) {
  try {
    option.apply(settings, text);
  } catch (const std::invalid_argument& error) {
    syntax::fail_at(node.source(), fmt::format("invalid `{}`: {}", option.key, error.what()));
  }
}

/// A path in a settings file starts at that file's folder.
std::string path_from_file(const std::string& path, const Settings& settings) {
  const bool is_word = path.empty() || path == "installed";
  return is_word || settings.root == "." ? path : (fs::path(settings.root) / path).string();
}

/// In the order of the file, since a later pattern wins.
void apply_pairs(const Option& option, const toml::node& node, Settings& settings) {
  require_type(option, node, node.is_table(), "a table whose keys are path patterns");
  std::map<toml::source_position, std::pair<std::string_view, const toml::node*>> pairs;
  for (const auto& [key, value] : *node.as_table()) pairs[key.source().begin] = {key.str(), &value};
  for (const auto& entry : pairs) {
    const auto [pattern, value] = entry.second;
    if (value->is_table())
      syntax::fail_at(value->source(), "a pattern with a dot must be in quotes");
    const std::string text =
        value->is_string() ? value->value_or(std::string())
                           : fmt::to_string(fmt::join(syntax::strings_of(*value, pattern), ","));
    apply_item(option, *value, fmt::format("{}={}", pattern, text), settings);
  }
}

void apply_node(const Option& option, const toml::node& node, Settings& settings) {
  using enum Option::Kind;
  if (option.prepare != nullptr) option.prepare(settings);
  if (option.kind == Pairs) return apply_pairs(option, node, settings);
  const auto apply = [&](const toml::node& item) {
    const std::string text = flag_text_of(option, item);
    const bool is_path = option.kind == Path || option.kind == Paths;
    apply_item(option, item, is_path ? path_from_file(text, settings) : text, settings);
  };
  if (option.kind == Paths && node.is_string()) return apply(node);
  if (option.kind != Names && option.kind != Patterns && option.kind != Paths) return apply(node);
  require_type(option, node, node.is_array(), "an array of strings");
  for (const toml::node& item : *node.as_array()) apply(item);
}

void apply_table(const toml::table& table, Settings& settings) {
  std::vector<std::string_view> keys{allow_breaking_key, "models", "python-operators"};
  for (const Option& option : options()) keys.push_back(option.key);
  syntax::require_known_keys(table, keys, "setting");
  if (const toml::node* node = table.get(allow_breaking_key)) {
    settings.allow_breaking = read_allowances(*node, settings.file_text);
  }
  if (const toml::node* node = table.get("models")) settings.models = models::read_entries(*node);
  if (const toml::node* node = table.get("python-operators"))
    support::move_append(settings.models, models::read_python_operators(*node));
  for (const Option& option : options()) {
    if (const toml::node* node = table.get(option.key)) apply_node(option, *node, settings);
  }
}

toml::table parse_toml(std::string_view text, const std::string& path) {
  try {
    return syntax::parse_toml(text, path);
  } catch (const syntax::TomlTooDeep& error) {
    throw workspace::FileError("read", path, error.what());
  } catch (const toml::parse_error& error) {
    syntax::fail_at(error.source(), fmt::format("invalid TOML: {}", error.description()));
  }
}

bool try_file(const std::string& path, Settings& settings) {
  return apply_text(workspace::read_text(path, max_settings_bytes).text(), path, settings);
}

void refuse_misnamed_file(const fs::path& folder, const fs::path& current) {
  for (const char* name : {".schemacheck.toml", "schema-check.toml", "schema_check.toml",
                           "SchemaCheck.toml", "Schemacheck.toml"}) {
    std::error_code ignored;
    if (!fs::is_regular_file(folder / name, ignored)) continue;
    throw std::runtime_error(fmt::format("{} is not read; did you mean `schemacheck.toml`?",
                                         (folder / name).lexically_proximate(current).string()));
  }
}

bool apply_first_above(fs::path folder, const fs::path& current, Settings& settings) {
  for (;; folder = folder.parent_path()) {
    for (const char* name : {"schemacheck.toml", "pyproject.toml"}) {
      std::error_code ignored;
      if (!fs::is_regular_file(folder / name, ignored)) continue;
      const fs::path relative = (folder / name).lexically_relative(current);
      const bool is_below = !relative.empty() && *relative.begin() != "..";
      if (try_file(is_below ? relative : folder / name, settings)) return true;
    }
    refuse_misnamed_file(folder, current);
    if (!folder.has_relative_path()) return false;
  }
}

}  // namespace

bool apply_text(std::string_view text, const std::string& path, Settings& settings) {
  const bool is_shared = fs::path(path).filename() == "pyproject.toml";
  const TableMention mention = find_our_table(text);
  if (!mention.near_miss.empty() && !mention.is_exact) {
    throw std::runtime_error(
        fmt::format("{}:{}:1: {} is not read; did you mean `[tool.schemacheck]`?", path,
                    mention.near_miss_line, support::quote('[' + mention.near_miss + ']')));
  }
  if (is_shared && text.find("schemacheck") == std::string_view::npos) return false;
  toml::table document;
  try {
    document = parse_toml(text, path);
  } catch (const std::runtime_error&) {
    // Other tools may read a newer TOML.
    if (is_shared && !mention.is_exact) return false;
    throw;
  }
  const toml::node* const ours = document["tool"]["schemacheck"].node();
  if (is_shared && ours == nullptr) return false;
  if (ours != nullptr && !ours->is_table()) {
    syntax::fail_at(ours->source(), "`tool.schemacheck` must be a table");
  }
  // A file of our own may use the header of a `pyproject.toml`, but not mix the two layouts.
  const bool has_header = ours != nullptr && (is_shared || document.size() == 1);
  settings.file_text = text;
  settings.root = workspace::parent_of(path);
  apply_table(has_header ? *ours->as_table() : document, settings);
  settings.file = path;
  settings.exclude_in_file = std::exchange(settings.exclude, {});
  return true;
}

void apply_file(const std::string& path, Settings& settings) {
  if (try_file(path, settings)) return;
  throw workspace::FileError("use", path, "it has no `[tool.schemacheck]` table");
}

void apply_nearest_file(const std::vector<std::string>& paths, Settings& settings) {
  std::error_code error;
  const fs::path current = fs::current_path(error);
  if (!apply_first_above(workspace::common_ancestor(paths), current, settings)) {
    apply_first_above(current, current, settings);
  }
}

}  // namespace schemacheck::settings

#include "syntax/toml.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::syntax {

void fail_at(const toml::source_region& where, std::string_view message) {
  throw std::runtime_error(fmt::format("{}:{}:{}: {}", where.path ? *where.path : "settings",
                                       where.begin.line, where.begin.column, message));
}

void require_known_keys(const toml::table& table, std::span<const std::string_view> known,
                        std::string_view what) {
  for (const auto& entry : table) {
    const toml::key& key = entry.first;
    if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
    support::Suggester suggester(key.str());
    for (const std::string_view candidate : known) suggester.consider(candidate);
    const std::optional<std::string_view> nearest = suggester.best();
    fail_at(key.source(),
            fmt::format("unknown {} {}{}", what, support::quote(key.str()),
                        nearest ? fmt::format("; did you mean `{}`?", *nearest) : ""));
  }
}

std::vector<std::string> strings_of(const toml::node& node, std::string_view key) {
  const std::string complaint = fmt::format("`{}` must be an array of strings", key);
  if (!node.is_array()) fail_at(node.source(), complaint);
  std::vector<std::string> strings;
  for (const toml::node& item : *node.as_array()) {
    if (!item.is_string()) fail_at(item.source(), complaint);
    strings.push_back(item.value_or(std::string()));
  }
  return strings;
}

}  // namespace schemacheck::syntax

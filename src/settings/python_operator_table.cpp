#include "settings/python_operator_table.hpp"

#include <array>

#include <fmt/format.h>

namespace schemacheck::settings {
namespace {

registration::PythonOperator python_operator_of(const toml::table& entry) {
  static constexpr auto keys = std::to_array<std::string_view>(
      {"function", "namespace", "name", "kernel", "mutates-args", "fake", "schema", "positional"});
  syntax::require_known_keys(entry, keys, "key");
  const auto text = [&](std::string_view key) {
    const toml::node* node = entry.get(key);
    if (node != nullptr && !node->is_string()) {
      syntax::fail_at(node->source(), fmt::format("`{}` must be a string, in quotes", key));
    }
    return entry[key].value_or(std::string());
  };
  registration::PythonOperator described{.function = text("function"),
                                         .space = text("namespace"),
                                         .name = text("name"),
                                         .kernel = text("kernel"),
                                         .mutates_args = text("mutates-args"),
                                         .fake = text("fake"),
                                         .schema = text("schema")};
  if (described.function.empty()) {
    syntax::fail_at(entry.source(), "an entry of `python-operators` needs `function`");
  }
  if (const toml::node* node = entry.get("positional")) {
    described.positional = syntax::strings_of(*node, "positional");
  }
  return described;
}

}  // namespace

void read_python_operators(const toml::node& node, Settings& settings) {
  if (!node.is_array() || !(node.as_array()->empty() || node.is_array_of_tables())) {
    syntax::fail_at(node.source(),
                    "`python-operators` must be an array of tables, each with a `function`");
  }
  for (const toml::node& item : *node.as_array()) {
    settings.python_operators.push_back(python_operator_of(*item.as_table()));
  }
}

}  // namespace schemacheck::settings

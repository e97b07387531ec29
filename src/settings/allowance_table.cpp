#include "settings/allowance_table.hpp"

#include <fmt/format.h>

#include <schemacheck/rules.hpp>

#include "support/quote.hpp"
#include "support/utf8.hpp"

namespace schemacheck::settings {
namespace {

/// Turns ever later lines and columns into offsets.
class OffsetCursor {
 public:
  explicit OffsetCursor(std::string_view text) : text_(text) {}

  std::uint32_t advance_to(toml::source_position target) {
    while (offset_ < text_.size() && position_ < target) {
      position_ = text_[offset_] == '\n'
                      ? toml::source_position{position_.line + 1, 1}
                      : toml::source_position{position_.line, position_.column + 1};
      offset_ += support::decode_utf8(text_.substr(offset_)).length;
    }
    return static_cast<std::uint32_t>(offset_);
  }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  toml::source_position position_{1, 1};
};

std::string required_text(const toml::table& entry, std::string_view key) {
  const toml::node* node = entry.get(key);
  std::string text = entry[key].value_or(std::string());
  if (text.find_first_not_of(" \t\n") == std::string::npos) {
    syntax::fail_at(node != nullptr ? node->source() : entry.source(),
                    fmt::format("an entry of `{}` needs `{}`, a string that is not empty",
                                allow_breaking_key, key));
  }
  return text;
}

/// A TOML date, with or without quotes.
std::string expiry_of(const toml::node& node) {
  std::optional<toml::date> date = node.value<toml::date>();
  if (const auto text = node.value<std::string>(); text && text->size() == 10) {
    try {
      date = toml::parse("date = " + *text)["date"].value<toml::date>();
    } catch (const toml::parse_error&) {
      date.reset();
    }
  }
  if (!date) syntax::fail_at(node.source(), "`expires` must be a date, such as 2030-01-31");
  const toml::date day = date.value_or(toml::date{});
  return fmt::format("{:04}-{:02}-{:02}", day.year, day.month, day.day);
}

std::vector<std::string> codes_of(const toml::node& node) {
  if (!node.is_array() || !node.is_homogeneous(toml::node_type::string)) {
    syntax::fail_at(node.source(), "`changes` must be an array of one or more codes");
  }
  std::vector<std::string> codes;
  for (const toml::node& item : *node.as_array()) {
    const Rule* rule = find_rule(codes.emplace_back(item.value_or(std::string())));
    if (rule == nullptr || rule->group != "compatibility") {
      syntax::fail_at(
          item.source(),
          fmt::format("{} is not a kind of change; see `schemacheck explain compatibility`",
                      support::quote(codes.back())));
    }
  }
  return codes;
}

Allowance allowance_of(const toml::table& entry) {
  Allowance allowance;
  for (const auto& [key, value] : entry) {
    if (key == "expires") {
      allowance.expires = expiry_of(value);
    } else if (key == "changes") {
      allowance.codes = codes_of(value);
    } else if (key != "operator" && key != "reason") {
      syntax::fail_at(key.source(),
                      fmt::format("unknown key {}; an entry of `{}` has `operator`, `reason`, "
                                  "`expires` and `changes`",
                                  support::quote(key.str()), allow_breaking_key));
    }
  }
  allowance.pattern = required_text(entry, "operator");
  allowance.reason = required_text(entry, "reason");
  return allowance;
}

}  // namespace

std::vector<Allowance> read_allowances(const toml::node& node, std::string_view text) {
  if (!node.is_array() || !(node.as_array()->empty() || node.is_array_of_tables())) {
    syntax::fail_at(node.source(),
                    fmt::format("`{}` must be an array of tables, each with an `operator` and "
                                "a `reason`",
                                allow_breaking_key));
  }
  std::vector<Allowance> allowances;
  OffsetCursor cursor(text);
  for (const toml::node& item : *node.as_array()) {
    const toml::table& entry = *item.as_table();
    Allowance& allowance = allowances.emplace_back(allowance_of(entry));
    const toml::source_region& where = entry.get("operator")->source();
    allowance.span = {cursor.advance_to(where.begin), cursor.advance_to(where.end)};
  }
  return allowances;
}

}  // namespace schemacheck::settings

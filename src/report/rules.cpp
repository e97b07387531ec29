#include "report/rules.hpp"

#include <algorithm>

#include "report/text.hpp"
#include "support/text.hpp"

namespace schemacheck::report {
namespace {

std::string_view default_level(const Rule& rule) {
  return rule.on_by_default ? name_of(rule.severity) : "off";
}

void write_json_rules(Output& stream, std::span<const Rule> chosen) {
  JsonWriter json(stream);
  json.object({}, [&] {
    json.number("version", 1);
    json.objects("rules", chosen, [&](const Rule& rule) {
      json.string("code", rule.code);
      json.string("group", rule.group);
      json.string("severity", name_of(rule.severity));
      json.boolean("on_by_default", rule.on_by_default);
      json.string("summary", rule.summary);
      json.string("harm", rule.harm);
      json.string("bad", rule.bad);
      json.string("good", rule.good);
      json.string("limits", rule.limits);
      json.string("yields_to", rule.yields_to);
    });
  });
}

/// Breaks prose at spaces, but not inside backticks.
std::string wrapped(std::string_view prose) {
  constexpr std::size_t width = 80;
  std::string text(prose);
  std::size_t line_start = 0;
  std::size_t last_space = 0;
  bool is_in_code = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '`') is_in_code = !is_in_code;
    if (text[i] == '\n') line_start = i + 1;
    if (text[i] == ' ' && !is_in_code) last_space = i;
    if (i >= line_start + width && last_space > line_start) {
      text[last_space] = '\n';
      line_start = last_space + 1;
    }
  }
  return text;
}

void print_example(Output& stream, std::string_view heading, std::string_view example) {
  if (example.empty()) return;
  stream.print("\n{}\n", heading);
  while (!example.empty()) {
    const std::string_view line = support::take_until(example, '\n');
    stream.print("{}{}\n", line.empty() ? "" : "    ", line);
  }
}

}  // namespace

void write_rule_table(const Stream& stream, std::span<const Rule> chosen) {
  if (stream.options.format == Format::Json) return write_json_rules(stream.output, chosen);
  std::size_t code_width = 0;
  std::size_t group_width = 0;
  for (const Rule& rule : chosen) {
    code_width = std::max(code_width, rule.code.size());
    group_width = std::max(group_width, rule.group.size());
  }
  for (const Rule& rule : chosen) {
    stream.output.print("{:{}}  {:{}}  {:7}  {}\n", rule.code, code_width, rule.group, group_width,
                        default_level(rule), rule.summary);
  }
}

void write_explanation(const Stream& stream, const Rule& rule) {
  if (stream.options.format == Format::Json) return write_json_rules(stream.output, {&rule, 1});
  Output& output = stream.output;
  const Palette palette{stream.options.color};
  output.print("{} (group {}, {} by default)\n\n{}.\n\n{}\n", palette.paint(style::bold, rule.code),
               rule.group, default_level(rule), wrapped(rule.summary), wrapped(rule.harm));
  if (!rule.limits.empty()) output.print("\n{}\n", wrapped(rule.limits));
  if (!rule.yields_to.empty()) {
    output.print("\nIt is left out where one of these fires: {}\n", rule.yields_to);
  }
  print_example(output, palette.paint(style::error, "Bad:"), rule.bad);
  print_example(output, palette.paint(style::good, "Good:"), rule.good);
}

}  // namespace schemacheck::report

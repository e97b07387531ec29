#include "report/show.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>

#include "report/outcome.hpp"
#include "report/profile.hpp"

namespace schemacheck::report {
namespace {

using Role = BoundFunction::Role;
using Verdict = ArgumentProfile::Verdict;

/// A longer cell pushes the rest of its own row aside, and no other.
constexpr std::size_t widest_column = 60;

void write_text_or_null(JsonWriter& json, std::string_view key, std::string_view text) {
  text.empty() ? json.null(key) : json.string(key, text);
}

void write_line(JsonWriter& json, const FilePlace& place) {
  json.string("file", place.file);
  json.number("line", place.line);
  json.number("column", place.column);
}

void write_verdict(JsonWriter& json, const auto& judged) {
  write_text_or_null(json, "verdict", judged.verdict ? name_of(*judged.verdict) : "");
  if (!judged.reason) return json.null("reason");
  json.object("reason", [&] {
    json.string("message", judged.reason->message);
    write_line(json, judged.reason->place);
  });
}

void write_tensor(JsonWriter& json, std::string_view key,
                  const std::optional<TensorProfile>& tensor) {
  if (!tensor) return json.null(key);
  json.object(key, [&] {
    for (const auto& [name, part] : tensor_parts) write_text_or_null(json, name, (*tensor).*part);
  });
}

void write_profile(JsonWriter& json, const OperatorProfile& op) {
  json.string("name", op.name);
  json.string("overload", op.overload);
  json.string("text", op.text);
  json.string("origin", name_of(op.origin));
  write_line(json, op.place);
  json.objects("bindings", op.bindings, [&](const BoundFunction& bound) {
    json.string("role", name_of(bound.role));
    write_text_or_null(json, "key", bound.key);
    write_text_or_null(json, "function", bound.function);
    write_line(json, bound.place);
  });
  json.objects("callers", op.callers, [&](const FilePlace& at) { write_line(json, at); });
  json.objects("arguments", op.arguments, [&](const ArgumentProfile& argument) {
    json.string("name", argument.name);
    write_verdict(json, argument);
    write_text_or_null(json, "unmodelled", argument.unmodelled);
  });
  json.objects("results", op.results, [&](const ResultProfile& result) {
    write_tensor(json, "kernel", result.kernel);
    write_tensor(json, "fake", result.fake);
    write_verdict(json, result);
  });
  write_text_or_null(json, "suggested_fake", op.suggested_fake);
}

std::size_t count_of(const OperatorProfile& op, Verdict verdict) {
  return std::ranges::count(op.arguments, verdict, &ArgumentProfile::verdict);
}

using Row = std::array<std::string, 9>;

Row row_of(const OperatorProfile& op) {
  std::set<std::string_view> keys;
  bool has_fake = false;
  for (const BoundFunction& bound : op.bindings) {
    has_fake |= bound.role == Role::Fake || bound.key == "Meta";
    if (bound.role == Role::Kernel && bound.key != "Meta")
      keys.insert(bound.key.empty() ? "?" : std::string_view(bound.key));
  }
  const auto number = [](std::size_t count) { return count > 0 ? fmt::to_string(count) : "-"; };
  return {printable(op.overload.empty() ? op.name : op.name + '.' + op.overload),
          number(count_of(op, Verdict::Written)),
          number(count_of(op, Verdict::ProbablyWritten)),
          number(count_of(op, Verdict::Read)),
          number(count_of(op, Verdict::Unknown)),
          has_fake ? "yes" : "-",
          std::ranges::count(op.bindings, Role::Backward, &BoundFunction::role) > 0 ? "yes" : "-",
          number(op.callers.size()),
          keys.empty() ? "-" : printable(fmt::to_string(fmt::join(keys, ", ")))};
}

void write_table(const Stream& stream, std::span<const OperatorProfile> profiles) {
  std::vector<Row> rows{{"operator", "written", "probably", "read", "unknown", "fake", "backward",
                         "callers", "kernels"}};
  for (const OperatorProfile& op : profiles) rows.push_back(row_of(op));
  const Row& titles = rows.front();
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, std::min(row[0].size(), widest_column));
  for (const Row& row : rows) {
    std::string line = fmt::format("{:{}}", row[0], width);
    for (std::size_t cell = 1; cell + 1 < row.size(); ++cell)
      line += fmt::format("  {:>{}}", row[cell], titles[cell].size());
    const Palette palette{stream.options.color && &row == &titles};
    stream.output.print("{}\n", palette.paint(style::bold, line + "  " + row.back()));
  }
  if (stream.options.format != Format::Human) return;
  const auto unsure = std::ranges::count_if(
      profiles, [](const OperatorProfile& op) { return count_of(op, Verdict::Unknown) > 0; });
  stream.output.print("\n{}, {} with an unknown tensor; `schemacheck show NAME` says more\n",
                      counted(profiles.size(), "operator"), unsure);
}

}  // namespace

void write_profiles(const Stream& main, const Stream& aside, const checker::Outcome& outcome,
                    std::span<const OperatorProfile> profiles, bool has_patterns,
                    settings::Settings settings) {
  const bool is_whole = is_document(main.options.format);
  if (has_patterns && main.options.format == Format::Human) {
    for (const OperatorProfile& op : profiles)
      main.output.print("{}{}", &op == profiles.data() ? "" : "\n",
                        card_of(op, {main.options.color}));
  } else if (!is_whole && !profiles.empty()) {
    write_table(main, profiles);
  }
  main.output.flush();
  settings.show_skipped |= main.options.format == Format::Json;
  write_findings(is_whole ? main : aside, outcome, settings, [&](JsonWriter& json, Places&) {
    json.objects("operators", profiles,
                 [&](const OperatorProfile& op) { write_profile(json, op); });
  });
  write_gaps(aside, outcome.run, settings, is_whole);
}

}  // namespace schemacheck::report

#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>

#include "report/profile.hpp"
#include "support/quote.hpp"

namespace schemacheck::report {
namespace {

using Role = BoundFunction::Role;
using Verdict = ArgumentProfile::Verdict;

constexpr std::size_t most_callers = 3;

std::string line_of(const FilePlace& place) {
  return place.file.empty() ? "a registry" : fmt::format("{}:{}", place.file, place.line);
}

class Card {
 public:
  Card(const OperatorProfile& profile, Palette palette) : op_(profile), palette_(palette) {}

  std::string text() && {
    constexpr std::array origins{"", ", inferred from type hints", ", inferred from the kernel"};
    text_ = palette_.paint(style::bold, printable(op_.text)) + '\n';
    add("schema", line_of(op_.place) + origins[static_cast<std::size_t>(op_.origin)]);
    for (const Role role : {Role::Kernel, Role::Fake, Role::Backward}) add_bindings(role);
    add_callers();
    for (const Verdict verdict :
         {Verdict::Written, Verdict::ProbablyWritten, Verdict::Read, Verdict::Unknown})
      add_arguments(verdict);
    const auto is_described = [](const ResultProfile& one) { return one.verdict || one.kernel; };
    if (std::ranges::any_of(op_.results, is_described)) {
      for (const ResultProfile& result : op_.results) add_result(result);
    }
    add_models();
    add_suggested_fake();
    return std::move(text_);
  }

 private:
  void add(std::string_view label, std::string_view value) {
    text_ += fmt::format("  {}{}\n", palette_.paint(style::frame, fmt::format("{:10}", label)),
                         printable(value));
  }

  void add_bindings(Role role) {
    const std::size_t before = text_.size();
    for (const BoundFunction& bound : op_.bindings) {
      if ((bound.key == "Meta" ? Role::Fake : bound.role) != role) continue;
      add(name_of(role), fmt::format("{}{}{}", bound.key.empty() ? "" : bound.key + ": ",
                                     bound.function.empty() ? "bound at " : bound.function + " at ",
                                     line_of(bound.place)));
    }
    if (text_.size() == before) add(name_of(role), "none found");
  }

  void add_callers() {
    std::vector<std::string> shown;
    for (const FilePlace& caller : op_.callers) {
      if (shown.size() < most_callers) shown.push_back(line_of(caller));
    }
    const std::size_t more = op_.callers.size() - shown.size();
    add("callers", shown.empty() ? "none found"
                                 : fmt::format("{}{}", fmt::join(shown, ", "),
                                               more > 0 ? fmt::format(" and {} more", more) : ""));
  }

  /// Arguments whose reasons differ only in their names share a row.
  void add_arguments(Verdict verdict) {
    struct Row {
      std::vector<std::string_view> names;
      std::string why;
      std::string shared_why;
    };
    std::vector<Row> rows;
    for (const ArgumentProfile& argument : op_.arguments) {
      if (argument.verdict != verdict) continue;
      const std::optional<Reason>& reason = argument.reason;
      const std::string why = reason ? line_of(reason->place) + ": " + reason->message : "";
      const std::string name = support::quote(argument.name);
      std::string shared = why;
      if (const std::size_t at = why.find(name); at != std::string::npos)
        shared.replace(at, name.size(), "each");
      auto row = std::ranges::find(rows, shared, &Row::shared_why);
      if (row == rows.end()) row = rows.insert(row, {{}, why, shared});
      row->names.push_back(argument.name);
    }
    const bool is_doubtful = verdict == Verdict::ProbablyWritten;
    for (const auto& [names, why, shared_why] : rows) {
      add(is_doubtful ? "written" : name_of(verdict),
          fmt::format("{}{}", fmt::join(names, ", "), is_doubtful ? " (probably)" : ""));
      if (!why.empty()) add("", "  " + (names.size() > 1 ? shared_why : why));
    }
  }

  void add_result(const ResultProfile& result) {
    constexpr std::array verdicts{"the fake agrees with the kernel",
                                  "the fake differs from the kernel",
                                  "not known whether the fake agrees with the kernel"};
    add(op_.results.size() > 1 ? fmt::format("result {}", &result - op_.results.data() + 1)
                               : "result",
        result.verdict ? verdicts[static_cast<std::size_t>(*result.verdict)]
                       : "no fake to compare");
    if (result.reason)
      add("", fmt::format("  {}: {}", line_of(result.reason->place), result.reason->message));
    if (!result.verdict && !result.kernel) add("", "  nothing is known about it");
    for (const auto& [name, part] : tensor_parts) {
      const std::string real = result.kernel ? (*result.kernel).*part : "";
      const std::string traced = result.fake ? (*result.fake).*part : "";
      if (real.empty() && traced.empty()) continue;
      const bool shows_fake =
          !traced.empty() && traced != real && result.verdict != ResultProfile::Verdict::Same;
      add("", fmt::format("  {:9}{}{}", name, real.empty() ? "?" : real,
                          shows_fake ? "; in the fake, " + traced : ""));
    }
  }

  /// The fake is not indented, so that it can be copied.
  void add_suggested_fake() {
    if (op_.suggested_fake.empty()) return;
    add("help", "this fake returns what the kernel does");
    text_ += '\n' + op_.suggested_fake;
  }

  /// The parameters are left in a form that the settings refuse, since any guess could hide a
  /// write.
  void add_models() {
    std::set<std::string_view> functions;
    for (const ArgumentProfile& argument : op_.arguments) functions.insert(argument.unmodelled);
    functions.erase("");
    for (const std::string_view function : functions) {
      add("help", "[[models]]");
      add("", fmt::format("functions = \"{}\"", function));
      add("", "parameters = \"<each one, with ! if it is written>\"");
    }
  }

  const OperatorProfile& op_;
  Palette palette_;
  std::string text_;
};

}  // namespace

std::string card_of(const OperatorProfile& profile, Palette palette) {
  return Card(profile, palette).text();
}

std::string_view name_of(FileOperator::Origin origin) {
  return std::array{"written", "hints", "kernel"}[static_cast<std::size_t>(origin)];
}

std::string_view name_of(ResultProfile::Verdict verdict) {
  return std::array{"same", "different", "unknown"}[static_cast<std::size_t>(verdict)];
}

std::string_view name_of(BoundFunction::Role role) {
  return std::array{"kernel", "fake", "backward", "effect",
                    "other"}[static_cast<std::size_t>(role)];
}

std::string_view name_of(ArgumentProfile::Verdict verdict) {
  constexpr std::array names{"read", "unknown", "probably-written", "written"};
  return names[static_cast<std::size_t>(verdict)];
}

}  // namespace schemacheck::report

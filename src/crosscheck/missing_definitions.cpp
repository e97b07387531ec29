#include "crosscheck/missing_definitions.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "crosscheck/findings.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::crosscheck {
namespace {

/// The most names compared for all suggestions of a run, which keeps it linear.
constexpr std::size_t suggestion_budget = 2'000'000;

struct Meant {
  const Operator* op = nullptr;
  bool is_plain_slip = false;
};

std::string digits_of(std::string name) {
  std::erase_if(name, [](char c) { return !support::is_digit(c); });
  return name;
}

/// The operator with the closest name, or else another overload.
Meant find_meant(const QualifiedName& name, const OperatorIndex& index, std::size_t& budget) {
  const std::span<const Operator> known = index.in(name.space);
  if (known.size() > budget) return {};
  budget -= known.size();
  std::vector<std::string> names;
  names.reserve(known.size());
  const std::string local = name.local();
  support::Suggester suggester(local);
  for (const Operator& op : known) suggester.consider(names.emplace_back(op.name.local()));
  if (const std::optional<std::string_view> best = suggester.best()) {
    const auto found = std::find(names.begin(), names.end(), *best);
    // `pack4` beside `pack8`, and `add_` beside `add`, are members of a family.
    const bool is_sibling = digits_of(local) != digits_of(*found) || local.starts_with(*found) ||
                            found->starts_with(local);
    return {&known[found - names.begin()], suggester.is_certain() && !is_sibling};
  }
  const std::span<const Operator> overloads = index.overloads(name.space, name.base);
  return {overloads.empty() ? nullptr : &overloads.front()};
}

support::Finding missing_definition(support::FileId file, const support::MappedText& written,
                                    const QualifiedName& name, const Operator* meant) {
  support::Finding finding = make_finding(
      "impl-without-def", file, written.span_in_file(),
      fmt::format("{} has a kernel but no definition", support::quote(name.display())));
  add_note(finding, Note::Kind::Context, "PyTorch accepts the kernel, and never calls it");
  if (meant == nullptr) return finding;
  add_note(finding, Note::Kind::Help,
           fmt::format("did you mean {}?", support::quote(meant->name.local())));
  finding.related.push_back({meant->file, meant->name_span(), "defined here"});
  if (written.text().ends_with(name.local())) {
    const auto end = static_cast<std::uint32_t>(written.text().size());
    const Span replaced{end - static_cast<std::uint32_t>(name.local().size()), end};
    finding.diagnostic.fix = written.to_file(Fix{false, {{replaced, meant->name.local()}}});
  }
  return finding;
}

}  // namespace

void check_missing_definitions(const Project& project, const OperatorIndex& index,
                               std::vector<support::Finding>& findings) {
  if (!project.rules.contains("impl-without-def")) return;
  std::size_t budget = suggestion_budget;
  for (support::FileId file = 0; file < project.files.size(); ++file) {
    for (const sources::KernelBinding& binding : project.files[file].facts.bindings) {
      if (binding.infers_schema || binding.is_part_of_def) continue;
      const QualifiedName name = index.resolve(file, binding.library, binding.operator_name.text());
      // A namespace with no definition in sight belongs to another project.
      if (name.space.kind == Namespace::Kind::Unknown || name.space.is_builtin() ||
          index.in(name.space).empty() || !index.find(name).empty() || index.is_hinted_at(name)) {
        continue;
      }
      // A definition that shows nothing of its name could be any, but hardly a misspelt one.
      const Meant meant = find_meant(name, index, budget);
      if (meant.is_plain_slip || !index.could_define(name)) {
        findings.push_back(missing_definition(file, binding.operator_name, name, meant.op));
      }
    }
  }
}

}  // namespace schemacheck::crosscheck

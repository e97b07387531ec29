#include "rules/namespaces.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "rules/project_rule.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"
#include "support/word_map.hpp"

namespace schemacheck::detail::rules {
namespace {

std::string digits_of(std::string name) {
  std::erase_if(name, [](char c) { return !support::is_digit(c); });
  return name;
}

/// Whether the names differ on purpose, as `pack4` and `pack8` or `add_` and `add` do.
bool are_siblings(const std::string& left, const std::string& right) {
  return digits_of(left) != digits_of(right) || left.starts_with(right) || right.starts_with(left);
}

}  // namespace

bool is_filled_by_torch(const project::Namespace& space) {
  static const support::WordSet names(
      "aten prim prims quantized _quantized quantized_decomposed quantization c10d "
      "_c10d_functional _c10d_functional_autograd c10d_functional _dtensor symm_mem fsdp inductor "
      "inductor_prims higher_order profiler mkldnn mkldnn_prepacked mkl onednn sparse prepacked "
      "static_runtime rngprims debugprims export onnx onnx_symbolic streams cuda _test");
  return names.contains(space.name);
}

bool has_script_operators(const project::Project& project) {
  return project.is_in_registry(project::Namespace::literal("prim"));
}

AbsentNames::AbsentNames(const project::Project& project) : project_(project) {
  for (const project::Library& library : project.libraries()) {
    if (library->kind == registration::Library::Kind::Def) created_.insert(library.space);
  }
}

bool AbsentNames::is_closed(const project::Namespace& space) const {
  if (!project_.is_in_registry(space)) {
    return created_.contains(space) && !is_filled_by_torch(space);
  }
  // PyTorch fills some of its namespaces only when a module is imported.
  return space.is_builtin() ? has_script_operators(project_) : !is_filled_by_torch(space);
}

AbsentNames::Meant AbsentNames::meant_by(const project::QualifiedName& name) {
  const auto [entry, is_new] = known_.try_emplace(name);
  if (is_new) entry->second = search(name);
  return entry->second;
}

AbsentNames::Meant AbsentNames::search(const project::QualifiedName& name) {
  const std::span<const project::Operator> known = project_.in(name.space);
  if (known.size() > budget_) return {};
  budget_ -= known.size();
  std::vector<std::string> names;
  names.reserve(known.size());
  const std::string local = name.local();
  support::Suggester suggester(local);
  // Where no operator has the name at all, their overloads do not matter.
  const bool is_bare = name.overload.empty() && project_.overloads(name.space, name.base).empty();
  for (const project::Operator& op : known) {
    suggester.consider(names.emplace_back(is_bare ? op.name.base : op.name.local()));
  }
  if (const std::optional<std::string_view> best = suggester.best()) {
    const auto found = std::ranges::find(names, *best);
    return {&known[found - names.begin()], suggester.is_certain() && !are_siblings(local, *found)};
  }
  const std::span<const project::Operator> overloads = project_.overloads(name.space, name.base);
  return {overloads.empty() ? nullptr : &overloads.front()};
}

void suggest(Report& report, const project::Operator& meant, std::string_view meant_name) {
  report.help(fmt::format("did you mean {}?", support::quote(meant_name)));
  if (!meant.is_from_registry()) report.also(meant.name_where(), "defined here");
}

}  // namespace schemacheck::detail::rules

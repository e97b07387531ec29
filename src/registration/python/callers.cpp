#include "registration/python/callers.hpp"

#include <algorithm>

#include "semantic/python/mentions.hpp"
#include "support/parallel.hpp"

namespace schemacheck::registration::python {
namespace {

using index::python::FileIndex;
using semantic::python::follow_renamings;
using semantic::python::Mentions;

const Candidates& torch_candidates() {
  static const Candidates candidates{
      {"ops", "Function", "InplaceFunction"},
      {"__version__", "_dispatch_has_kernel", "_dispatch_find_schema_or_throw",
       "_dispatch_has_kernel_for_dispatch_key", "_dispatch_get_all_op_names", "_jit_get_operation",
       "_jit_get_schemas_for_operator"}};
  return candidates;
}

}  // namespace

Callers::Callers(const Modules& modules, OperatorNames operator_names)
    : modules_(modules),
      operator_names_(std::move(operator_names)),
      renamings_(modules.snapshot().clock(),
                 [this](FileId file) { return find_renamings(modules_.module(file)); }),
      probes_(modules.snapshot().clock(), [this](FileId file) { return global_probes(file); }),
      rounds_(modules.snapshot().clock(), [this](int round) {
        return round == 0 ? first_candidates() : next_candidates(rounds_.get(round - 1));
      }) {}

void Callers::prepare(unsigned jobs) const {
  for (int round = 0; round < last_round; ++round) prepare(rounds_.get(round), jobs);
}

void Callers::prepare(const Candidates& candidates, unsigned jobs) const {
  const std::span<const FileId> files = modules_.files();
  support::parallel_for(files.size(), jobs, [&](std::size_t index) {
    if (!may_call(files[index], candidates)) return;
    static_cast<void>(renamings_.get(files[index]));
    static_cast<void>(probes_.get(files[index]));
  });
}

bool Callers::may_call(FileId file, const Candidates& candidates) const {
  const FileIndex& index = modules_.index(file);
  const auto is_candidate = [&](Word word) { return candidates.operators.contains(word); };
  return index.names_torch || std::ranges::any_of(index.names, is_candidate) ||
         std::ranges::any_of(index.attributes, is_candidate);
}

std::vector<Word> Callers::global_probes(FileId file) const {
  if (!modules_.mentions(file, "hasattr") && !modules_.mentions(file, "getattr") &&
      !modules_.mentions(file, "AttributeError"))
    return {};
  return Mentions(modules_.module(file), renamings(file), torch_candidates()).global_probes();
}

Candidates Callers::first_candidates() const {
  Candidates candidates = torch_candidates();
  for (const std::string& name : operator_names_()) candidates.operators.insert(word_of(name));
  return candidates;
}

Candidates Callers::next_candidates(const Candidates& before) const {
  Candidates candidates = before;
  std::vector<Renaming> imports;
  for (const FileId file : modules_.files()) {
    const FileIndex& index = modules_.index(file);
    imports.insert(imports.end(), index.renamings.begin(), index.renamings.end());
    if (!may_call(file, before)) continue;
    Words own;
    follow_renamings(renamings(file), before.operators, own);
    for (const Renaming& renaming : renamings(file)) {
      if (renaming.is_global && own.contains(renaming.name))
        candidates.operators.insert(renaming.name);
    }
    for (const Word probe : probes_.get(file)) candidates.probes.insert(probe);
  }
  follow_renamings(imports, {}, candidates.operators);
  follow_renamings(imports, {}, candidates.probes);
  return candidates;
}

}  // namespace schemacheck::registration::python

#include "registration/python/callers.hpp"

#include <algorithm>

#include "registration/python/mentions.hpp"
#include "support/parallel.hpp"

namespace schemacheck::registration::python {
namespace {

const Leads& torch_leads() {
  static const Leads leads{{"ops", "Function", "InplaceFunction"},
                           {"__version__", "_dispatch_has_kernel", "_dispatch_find_schema_or_throw",
                            "_dispatch_has_kernel_for_dispatch_key", "_dispatch_get_all_op_names",
                            "_jit_get_operation", "_jit_get_schemas_for_operator"}};
  return leads;
}

}  // namespace

Callers::Callers(const Modules& modules, OperatorNames operator_names)
    : modules_(modules),
      operator_names_(std::move(operator_names)),
      renamings_(modules.snapshot().clock(),
                 [this](FileId file) { return find_renamings(modules_.module(file)); }),
      probes_(modules.snapshot().clock(), [this](FileId file) { return global_probes(file); }),
      rounds_(modules.snapshot().clock(), [this](int round) {
        return round == 0 ? first_leads() : next_leads(rounds_.get(round - 1));
      }) {}

void Callers::prepare(unsigned jobs) const {
  for (int round = 0; round < last_round; ++round) prepare(rounds_.get(round), jobs);
}

void Callers::prepare(const Leads& leads, unsigned jobs) const {
  const std::span<const FileId> files = modules_.files();
  support::parallel_for(files.size(), jobs, [&](std::size_t index) {
    if (!may_call(files[index], leads)) return;
    static_cast<void>(renamings_.get(files[index]));
    static_cast<void>(probes_.get(files[index]));
  });
}

bool Callers::may_call(FileId file, const Leads& leads) const {
  const Sketch& sketch = modules_.sketch(file);
  const auto is_lead = [&](Word word) { return leads.operators.contains(word); };
  return sketch.names_torch || std::ranges::any_of(sketch.names, is_lead) ||
         std::ranges::any_of(sketch.attributes, is_lead);
}

std::vector<Word> Callers::global_probes(FileId file) const {
  if (!modules_.mentions(file, "hasattr") && !modules_.mentions(file, "getattr") &&
      !modules_.mentions(file, "AttributeError"))
    return {};
  return Mentions(modules_.module(file), renamings(file), torch_leads()).global_probes();
}

Leads Callers::first_leads() const {
  Leads leads = torch_leads();
  for (const std::string& name : operator_names_()) leads.operators.insert(word_of(name));
  return leads;
}

Leads Callers::next_leads(const Leads& before) const {
  Leads leads = before;
  std::vector<Renaming> imports;
  for (const FileId file : modules_.files()) {
    const Sketch& sketch = modules_.sketch(file);
    imports.insert(imports.end(), sketch.renamings.begin(), sketch.renamings.end());
    if (!may_call(file, before)) continue;
    Words own;
    follow_renamings(renamings(file), before.operators, own);
    for (const Renaming& renaming : renamings(file)) {
      if (renaming.is_global && own.contains(renaming.name)) leads.operators.insert(renaming.name);
    }
    for (const Word probe : probes_.get(file)) leads.probes.insert(probe);
  }
  follow_renamings(imports, {}, leads.operators);
  follow_renamings(imports, {}, leads.probes);
  return leads;
}

}  // namespace schemacheck::registration::python

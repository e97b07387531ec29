#include "extract/python/callers.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "extract/python/mentions.hpp"
#include "support/parallel.hpp"
#include "support/search.hpp"
#include "syntax/python/lexer.hpp"

namespace schemacheck::extract::python {
namespace {

using syntax::python::is_name_part;

const Leads& torch_leads() {
  static const Leads leads{{"ops", "Function", "InplaceFunction"},
                           {"__version__", "_dispatch_has_kernel", "_dispatch_find_schema_or_throw",
                            "_dispatch_has_kernel_for_dispatch_key", "_dispatch_get_all_op_names",
                            "_jit_get_operation", "_jit_get_schemas_for_operator"}};
  return leads;
}

std::string_view name_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  while (end < text.size() && is_name_part(text[end])) ++end;
  return text.substr(at, end - at);
}

/// Whether `test` holds for the offset of any whole word `name`.
template <typename Test>
bool any_word(std::string_view text, std::string_view name, const Test& test) {
  for (std::size_t at = 0; (at = support::search(text, name, at)) != std::string_view::npos;
       at += name.size()) {
    const std::size_t end = at + name.size();
    const bool is_whole = (at == 0 || !is_name_part(text[at - 1])) &&
                          (end == text.size() || !is_name_part(text[end]));
    if (is_whole && test(at)) return true;
  }
  return false;
}

/// `torch.ops`, also under another name for `torch`, or an `ops` that is imported.
bool names_ops(std::string_view text) {
  std::optional<bool> is_renamed;
  return any_word(text, "ops", [&](std::size_t at) {
    std::string_view before = text.substr(0, at);
    if (before.ends_with("torch.")) return true;
    if (before.ends_with('.')) {
      if (!is_renamed)
        is_renamed = support::search(text, "import torch as") != std::string_view::npos;
      return *is_renamed;
    }
    before = before.substr(0, before.find_last_not_of(" \t\r\n") + 1);
    const bool is_listed =
        before.ends_with("import") || before.ends_with(',') || before.ends_with('(');
    return is_listed && !text.substr(at).starts_with("ops.");
  });
}

bool names_autograd_function(std::string_view text) {
  return support::search(text, "autograd") != std::string_view::npos &&
         support::search(text, "Function") != std::string_view::npos;
}

/// The names in each `module.a.b`.
void add_attributes(std::string_view text, std::string_view module, std::vector<Word>& words) {
  any_word(text, module, [&](std::size_t at) {
    constexpr int longest = 8;
    at += module.size();
    for (int count = 0; count < longest && text.substr(at).starts_with('.'); ++count) {
      const std::string_view name = name_at(text, at + 1);
      words.push_back(word_of(name));
      at += name.size() + 1;
    }
    return false;
  });
}

void add_all_names(std::string_view text, std::vector<Word>& words) {
  Words seen;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view name = name_at(text, at);
    at += name.size();
    if (!name.empty() && seen.insert(word_of(name))) words.push_back(word_of(name));
  }
}

}  // namespace

Callers::Callers(const Modules& modules, OperatorNames operator_names)
    : modules_(modules),
      operator_names_(std::move(operator_names)),
      sketches_(modules.snapshot().clock(), [this](FileId file) { return sketch(file); }),
      renamings_(modules.snapshot().clock(),
                 [this](FileId file) { return find_renamings(modules_.module(file)); }),
      probes_(modules.snapshot().clock(), [this](FileId file) { return global_probes(file); }),
      rounds_(modules.snapshot().clock(), [this](int round) {
        return round == 0 ? first_leads() : next_leads(rounds_.get(round - 1));
      }) {}

void Callers::prepare(unsigned jobs) const {
  const std::span<const FileId> files = modules_.files();
  for (int round = 0; round < last_round; ++round) {
    const Leads& known = rounds_.get(round);
    support::parallel_for(files.size(), jobs, [&](std::size_t index) {
      if (!may_call(files[index], known)) return;
      static_cast<void>(renamings_.get(files[index]));
      static_cast<void>(probes_.get(files[index]));
    });
  }
}

Callers::Sketch Callers::sketch(FileId file) const {
  constexpr std::size_t max_searched_modules = 64;
  const std::string_view text = modules_.snapshot().text(file);
  Sketch found{names_ops(text) || names_autograd_function(text)};
  std::set<std::string_view> modules;
  bool has_star = false;
  for (const ImportedName& imported : modules_.imports(file)) {
    has_star |= imported.name == "*";
    if (imported.name.empty()) modules.insert(imported.local);
    found.borrowed.push_back(word_of(imported.name));
    if (imported.name != imported.local)
      found.imports.push_back({word_of(imported.local), word_of(imported.name), true});
  }
  if (has_star || modules.size() > max_searched_modules) {
    add_all_names(text, found.borrowed);
  } else {
    for (const std::string_view module : modules) add_attributes(text, module, found.borrowed);
  }
  return found;
}

bool Callers::may_call(FileId file, const Leads& leads) const {
  const Sketch& sketch = sketches_.get(file);
  return sketch.names_torch || std::ranges::any_of(sketch.borrowed, [&](Word word) {
           return leads.operators.contains(word);
         });
}

std::vector<Word> Callers::global_probes(FileId file) const {
  if (!modules_.mentions(file, "hasattr") && !modules_.mentions(file, "getattr") &&
      !modules_.mentions(file, "AttributeError"))
    return {};
  return Mentions(modules_.module(file), renamings(file), torch_leads()).global_probes();
}

Leads Callers::first_leads() const {
  Leads leads = torch_leads();
  for (const FileId file : modules_.files()) {
    for (const std::string& name : operator_names_(file)) leads.operators.insert(word_of(name));
  }
  return leads;
}

Leads Callers::next_leads(const Leads& before) const {
  Leads leads = before;
  std::vector<Renaming> imports;
  for (const FileId file : modules_.files()) {
    const Sketch& sketch = sketches_.get(file);
    imports.insert(imports.end(), sketch.imports.begin(), sketch.imports.end());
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

}  // namespace schemacheck::extract::python

#include "index/python/file_index.hpp"

#include <algorithm>
#include <optional>

#include "index/python/import_scan.hpp"
#include "support/search.hpp"
#include "syntax/python/lexer.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::index::python {
namespace {

using syntax::python::last_name;

using syntax::python::is_name_part;

std::string_view name_at(std::string_view text, std::size_t at) {
  return text.substr(at, support::end_of_name(text, at) - at);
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

FileIndex index_file(std::string_view text, const NameTest& is_always_external,
                     const NameTest& may_name_module) {
  FileIndex found{names_ops(text) || names_autograd_function(text),
                  support::search(text, "schemacheck:") != std::string_view::npos};
  std::vector<std::string> locals;  // that may stand for modules
  const auto add_module = [&](std::string_view name, std::string_view local) {
    if (name.empty()) return;  // as after `import a.`
    found.modules.push_back(word_of(name));
    locals.emplace_back(local.empty() ? name : local);
  };
  scan_imports(text, [&](const WrittenImport& import) {
    const std::string_view module = import.module;
    if (import.level == 0 && is_always_external(module)) return;
    for (const auto& [name, local] : import.aliases) {
      if (name.empty()) {
        add_module(last_name(module), local);
        if (local.empty()) add_module(module.substr(0, module.find('.')), "");
        continue;
      }
      found.has_star |= name == "*";
      found.names.push_back(word_of(name));
      if (may_name_module(name)) add_module(name, local);
      if (!local.empty()) found.renamings.push_back({word_of(local), word_of(name), true});
    }
  });

  constexpr std::size_t max_searched_modules = 64;
  std::ranges::sort(locals);
  locals.erase(std::unique(locals.begin(), locals.end()), locals.end());
  if (found.has_star || locals.size() > max_searched_modules) {
    add_all_names(text, found.attributes);
  } else {
    for (const std::string& local : locals) add_attributes(text, local, found.attributes);
  }
  return found;
}

}  // namespace schemacheck::index::python

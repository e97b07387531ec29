#include "registration/cpp/openers.hpp"

#include <algorithm>
#include <iterator>

#include "index/cpp/vocabulary.hpp"
#include "index/switch.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::cpp {
namespace {

constexpr std::size_t most_openers = 64;

}  // namespace

Openers find_openers(const Files& files) {
  Openers openers;
  // One opener may be made of another, in any of the headers.
  for (Openers fresh(std::begin(library_signs), std::end(library_signs)); !fresh.empty();) {
    const auto known = std::ssize(openers);
    const auto may_open = [&](const DirectiveIndex::Define& define) {
      return index::is_off() || support::contains_any(define.rest, fresh);
    };
    for (const FileId file : files.index().files()) {
      if (is_header(files.snapshot().path(file)) &&
          std::ranges::any_of(files.index().directives(file).defines, may_open)) {
        add_openers(files, file, openers);
      }
    }
    fresh.assign(openers.begin() + known, openers.end());
  }
  return openers;
}

void add_openers(const Files& files, FileId file, Openers& openers) {
  const auto is_known = [&](std::string_view name) {
    return is_library_macro(name) || name == module_macro || std::ranges::count(openers, name) > 0;
  };
  const auto opens = [&](const syntax::cpp::Macro& macro) {
    return std::ranges::any_of(macro.body, [&](const syntax::cpp::Token& token) {
      return is_known(token.text) || token.is("RegisterOperators");
    });
  };
  for (const auto& [name, macros] : files.directives(file).macros.by_name.entries()) {
    if (openers.size() < most_openers && !is_known(name) && std::ranges::any_of(macros, opens)) {
      openers.emplace_back(name);
    }
  }
}

}  // namespace schemacheck::registration::cpp

#include "registration/cpp/openers.hpp"

#include <algorithm>
#include <iterator>

#include "index/cpp/vocabulary.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::cpp {
namespace {

constexpr std::size_t most_openers = 64;

/// One opener may be made of another, in any of the headers.
void add_openers_of_all(const Files& files, std::span<const FileId> headers, Openers& openers) {
  std::size_t known = openers.size();
  for (const FileId file : headers) {
    if (files.index_of(file).may_register) add_openers(files, file, openers);
  }
  while (known < openers.size()) {
    const Openers fresh(openers.begin() + std::ptrdiff_t(known), openers.end());
    known = openers.size();
    for (const FileId file : headers) {
      if (mentions_any(files.snapshot().text(file), fresh)) add_openers(files, file, openers);
    }
  }
}

}  // namespace

bool mentions_any(std::string_view text, std::span<const std::string> openers) {
  return std::ranges::any_of(openers, [&](const std::string& word) {
    return support::search(text, word) != std::string_view::npos;
  });
}

Openers find_openers(const Files& files) {
  std::vector<FileId> headers;
  std::ranges::copy_if(files.tree().files(), std::back_inserter(headers),
                       [&](FileId file) { return is_header(files.snapshot().path(file)); });
  Openers openers;
  add_openers_of_all(files, headers, openers);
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

void add_unlisted_openers(const Files& files, FileId file, Openers& openers) {
  const auto is_unlisted = [&](std::optional<FileId> header) {
    return header && !files.tree().has(*header);
  };
  if (std::ranges::none_of(files.includes(file), is_unlisted)) return;
  std::vector<FileId> headers;
  for (const syntax::cpp::Directives* header : files.unit(file).headers)
    headers.push_back(header->source.file);
  add_openers_of_all(files, headers, openers);
}

}  // namespace schemacheck::registration::cpp

#include "semantic/cpp/stubs.hpp"

#include <algorithm>
#include <iterator>

#include "index/cpp/vocabulary.hpp"
#include "syntax/cpp/lexer.hpp"

namespace schemacheck::semantic::cpp {

using syntax::cpp::TokenKind;

Stubs::Stubs(const Files& files)
    : files_(files),
      in_file_(files.snapshot().clock(), [this](FileId file) { return read(file); }),
      all_(files.snapshot().clock(), [this] { return read_all(); }) {}

std::vector<Stubs::Entry> Stubs::read(FileId file) const {
  std::vector<Entry> found;
  if (!files_.index().directives(file).may_fill_stub) return found;
  syntax::cpp::Lexer lexer({file, files_.snapshot().text(file)});
  for (syntax::cpp::Token token; (token = lexer.next()).kind != TokenKind::End;) {
    if (!index::cpp::guess_fills_stub(token.text) || !lexer.next().is("(")) continue;
    Entry entry{std::string(lexer.next().text), {}, file, token.span.begin};
    // The function is the last argument, after the stub and perhaps an architecture.
    while ((token = lexer.next()).kind != TokenKind::End && !token.is_any({")", "(", "<"})) {
      if (token.is(",")) entry.function.clear();
      if (token.is_word() || token.is("::")) entry.function += token.text;
    }
    if (entry.function != "nullptr") found.push_back(std::move(entry));
  }
  return found;
}

std::vector<Stubs::Entry> Stubs::read_all() const {
  std::vector<Entry> all;
  for (const FileId file : files_.tree().files())
    std::ranges::copy(in_file_.get(file), std::back_inserter(all));
  std::ranges::stable_sort(all, {}, &Entry::stub);
  return all;
}

std::vector<Stubs::Registration> Stubs::of(FileId caller, std::string_view stub) const {
  std::vector<Registration> found;
  const std::vector<Entry>& all = all_.get();
  for (auto at = std::ranges::lower_bound(all, stub, std::less(), &Entry::stub);
       at != all.end() && at->stub == stub; ++at) {
    const Entry& entry = *at;
    if (files_.tree().closeness(caller, entry.file) < 0) continue;
    const Context context{.file = entry.file,
                          .scope = files_.outline(entry.file).scope_at(entry.offset)};
    Declarations functions =
        Resolver(files_)
            .resolve(context, syntax::cpp::split_name(entry.function), Resolver::Wanted::Anything)
            .found;
    // One that is not found might do anything, so the others prove no read.
    if (functions.empty()) return {};
    found.push_back({entry.file, std::move(functions)});
  }
  return found;
}

}  // namespace schemacheck::semantic::cpp

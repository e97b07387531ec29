#include "sources/cpp/blocks.hpp"

#include <vector>

#include "sources/cpp/literal.hpp"
#include "support/ascii.hpp"

namespace schemacheck::sources::cpp {
namespace {

/// `TORCH_EXTENSION_NAME`, also with a suffix pasted on, but not `_C`.
bool is_build_setting(const Token& name) {
  constexpr int capitals_in_a_word = 4;
  const auto is_capital = [](char c, char /*unused*/) { return support::is_upper(c); };
  return name.looks_like_macro() ||
         std::search_n(name.text.begin(), name.text.end(), capitals_in_a_word, 'A', is_capital) !=
             name.text.end();
}

LibraryNamespace namespace_of(Tokens tokens) {
  const bool is_literal = tokens.size() == 1 && tokens[0].is_word() && !is_build_setting(tokens[0]);
  return {is_literal ? LibraryNamespace::Kind::Literal : LibraryNamespace::Kind::FromBuild,
          spelling_of(tokens), span_of(tokens)};
}

LibraryBlock::Kind block_kind_in(const Token& name) {
  if (name.mentions("IMPL")) return LibraryBlock::Kind::Impl;
  return name.mentions("FRAGMENT") ? LibraryBlock::Kind::Fragment : LibraryBlock::Kind::Def;
}

}  // namespace

bool is_library_macro(const Token& name) {
  return name.is_word() &&
         (name.text.starts_with("TORCH_LIBRARY") || name.mentions("_TORCH_LIBRARY"));
}

Receiver library_macro_receiver(const Token& name, Tokens arguments) {
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Ignore);
  Receiver receiver{.kind = Receiver::Kind::Library, .block = block_kind_in(name)};
  receiver.is_stable_abi = name.mentions("STABLE");
  receiver.library.span = name.span;
  const bool names_receiver = !name.text.starts_with("MAKE_");
  if (names_receiver && !parts.empty() && parts.back().size() == 1) {
    receiver.name = parts.back()[0].text;
  }
  // A wrapper that takes fewer arguments than PyTorch's macro supplies the namespace itself.
  const bool has_key = receiver.block == LibraryBlock::Kind::Impl;
  if (parts.size() == 1U + unsigned{has_key} + unsigned{names_receiver} && !parts[0].empty()) {
    receiver.library = namespace_of(parts[0]);
  }
  return receiver;
}

Receiver other_macro_receiver(const Token& name, const Token& last) {
  const bool is_binding = name.mentions("MODULE") || name.mentions("BIND");
  return {.name = last.text,
          .kind = is_binding ? Receiver::Kind::LookAlike : Receiver::Kind::Doubtful,
          .library = {.span = name.span}};
}

Receiver constructed_receiver(const Token& name, Tokens arguments) {
  Receiver receiver{.name = name.text, .kind = Receiver::Kind::Library};
  receiver.library.span = name.span;
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Ignore);
  if (parts.size() < 2 || parts[0].empty()) return receiver;
  if (parts[0].back().is_any({"DEF", "IMPL"})) receiver.block = block_kind_in(parts[0].back());
  if (const std::optional<support::MappedText> space = join_literals(parts[1])) {
    receiver.library = {LibraryNamespace::Kind::Literal, space->text(), span_of(parts[1])};
  }
  return receiver;
}

}  // namespace schemacheck::sources::cpp

#include "registration/cpp/receiver.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "registration/cpp/guess.hpp"
#include "support/ascii.hpp"
#include "syntax/cpp/literal.hpp"
#include "syntax/cpp/name.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::registration::cpp {
namespace {

using syntax::cpp::Angles;
using syntax::cpp::Stream;

/// A namespace is copied into every fact of its block, so an absurd one counts as unknown.
constexpr std::size_t longest_namespace = 256;

/// A word with a `{NAME}` for each part that only the build knows.
std::string namespace_part(Tokens tokens, const Stream& stream) {
  const bool is_word = tokens.size() == 1 && tokens[0].is_word();
  return is_word ? stream.pattern_of(tokens[0]) : '{' + spelling_of(tokens) + '}';
}

LibraryNamespace namespace_of(Tokens tokens, const Stream& stream) {
  std::string name;
  if (tokens.size() > 3 && tokens[1].is("(") && guess_role(tokens[0]) == MacroRole::Concatenates) {
    for (const Tokens part :
         split_at_commas(tokens.subspan(2, tokens.size() - 3), Angles::Ignore)) {
      name += namespace_part(part, stream);
    }
  } else {
    name = namespace_part(tokens, stream);
  }
  // A wrapper may paste before it expands, and the block's own macro then expands the result.
  constexpr std::string_view extension = "TORCH_EXTENSION_NAME";
  const std::size_t at = name.find(extension);
  if (at != std::string::npos && name.find('{') == std::string::npos) name = '{' + name + '}';
  if (name.size() > longest_namespace) return {.where = location_of(tokens)};
  const bool is_literal = name.find('{') == std::string::npos;
  return {is_literal ? LibraryNamespace::Kind::Literal : LibraryNamespace::Kind::FromBuild, name,
          location_of(tokens)};
}

Library::Kind block_kind_in(const Token& name) {
  if (name.mentions("IMPL")) return Library::Kind::Impl;
  return name.mentions("FRAGMENT") ? Library::Kind::Fragment : Library::Kind::Def;
}

/// A name that is no key of PyTorch's is a variable, or a macro of the build.
DispatchKey key_named(std::string_view name, Location where) {
  if (name == "CatchAll") return {.where = where};
  if (std::ranges::count(torch::dispatch_keys(), name) == 0)
    return {DispatchKey::Kind::Unknown, "", where};
  return {DispatchKey::Kind::Key, std::string(name), where};
}

}  // namespace

bool is_library_type(const Files& files, const Context& context, Tokens type) {
  Resolver resolver(files);
  const LookupResult lookup =
      resolver.resolve(context, syntax::cpp::name_of_type(type), Resolver::Wanted::Types);
  std::vector<std::string> names = resolver.full_names(context, lookup.external);
  for (const Declaration* one : lookup.found) names.push_back(one->qualified_name());
  return std::ranges::any_of(names, [](std::string_view name) {
    return name == "torch::Library" ||
           (name.starts_with("torch::") && name.ends_with("::StableLibrary"));
  });
}

Receiver library_macro_receiver(const Token& name, Tokens arguments, const Stream& stream) {
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Ignore);
  Receiver receiver{.kind = Receiver::Kind::Library, .block = block_kind_in(name)};
  receiver.is_stable_abi = name.mentions("STABLE");
  receiver.library.where = name.where();
  const bool names_receiver = !name.text.starts_with("MAKE_");
  if (names_receiver && !parts.empty() && parts.back().size() == 1) {
    receiver.name = parts.back()[0].text;
  }
  const bool has_key = receiver.block == Library::Kind::Impl;
  if (has_key) receiver.key.kind = DispatchKey::Kind::Unknown;
  // A wrapper that takes fewer arguments than PyTorch's macro supplies the rest itself.
  if (parts.size() != 1U + unsigned{has_key} + unsigned{names_receiver} || parts[0].empty()) {
    return receiver;
  }
  receiver.library = namespace_of(parts[0], stream);
  if (has_key && parts[1].size() == 1 && !parts[1][0].is_uncertain) {
    receiver.key = key_named(parts[1][0].text, parts[1][0].where());
  }
  return receiver;
}

Receiver module_receiver(Tokens arguments, const Stream& stream) {
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Ignore);
  if (parts.size() < 2 || parts[0].empty() || parts[1].size() != 1) return {};
  return {.name = parts[1][0].text,
          .kind = Receiver::Kind::Module,
          .library = namespace_of(parts[0], stream)};
}

Receiver constructed_receiver(const Token& name, Tokens arguments) {
  Receiver receiver{.name = name.text, .kind = Receiver::Kind::Library};
  receiver.library.where = name.where();
  receiver.key.kind = DispatchKey::Kind::Unknown;
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Ignore);
  if (parts.size() < 2 || parts[0].empty()) return receiver;
  if (parts[0].back().is_any({"DEF", "IMPL"})) receiver.block = block_kind_in(parts[0].back());
  const std::optional<MappedText> space = join_literals(parts[1]);
  if (space && space->text().size() <= longest_namespace) {
    receiver.library = {LibraryNamespace::Kind::Literal, space->text(), location_of(parts[1])};
  }
  if (parts.size() > 2 && !parts[2].empty()) {
    receiver.key =
        parts[2].back().is_any({"nullopt", "}"}) ? DispatchKey{} : read_dispatch_key(parts[2]);
  }
  return receiver;
}

DispatchKey read_dispatch_key(Tokens expression) {
  std::size_t end = 0;
  const syntax::cpp::Path parts = read_name(expression, end).parts;
  if (parts.empty() || end != expression.size() || expression.back().is_uncertain) {
    return key_named("", location_of(expression));
  }
  std::string_view name = parts.back();
  const bool is_enumerator =
      parts.size() > 1 && (parts.end()[-2] == "DispatchKey" || parts.end()[-2] == "DeviceType");
  if (!is_enumerator) name = name.starts_with('k') ? name.substr(1) : "";
  return key_named(name, location_of(expression));
}

}  // namespace schemacheck::registration::cpp

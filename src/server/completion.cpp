#include "server/completion.hpp"

#include <algorithm>
#include <optional>

#include <schemacheck/parse.hpp>

#include "grammar/words.hpp"
#include "server/navigation.hpp"
#include "server/open_call.hpp"
#include "support/ascii.hpp"
#include "syntax/list/reader.hpp"
#include "workspace/language.hpp"

namespace schemacheck::server {
namespace {

using Completions = std::map<std::string, Completion>;
using Kind = Completion::Kind;

/// The namespaces, operators or overloads that follow `path`: nothing, `ns.` or `ns.op.`.
Completions names_after(const project::Project& project, std::string_view path) {
  Completions found;
  for (const project::Operator& op : project.operators()) {
    const auto& [space, base, overload] = op.name;
    if (space.kind != project::Namespace::Kind::Literal) continue;
    if (path.empty()) {
      found.try_emplace(space.name, Completion{Kind::Module});
    } else if (path == space.name + '.') {
      found.try_emplace(base, Completion{Kind::Function, op.text()});
    } else if (path == space.name + '.' + base + '.') {
      found.try_emplace(overload.empty() ? "default" : overload,
                        Completion{Kind::Function, op.text()});
    }
  }
  return found;
}

/// The text of the schema around `offset`, up to there. It need not parse.
std::optional<std::string_view> schema_before(const View& view, std::uint32_t offset) {
  using support::Language;
  const std::string_view text = view.text();
  if (workspace::language_of(view.run.files[view.file].path).value_or(Language::List) ==
      Language::List) {
    const std::uint32_t line = syntax::list::line_around(text, offset).begin;
    syntax::list::Reader reader(text);
    for (std::optional<Span> entry; (entry = reader.next()) && entry->begin <= offset;) {
      if (entry->end > line) return Span{entry->begin, offset}.in(text);
    }
  }
  for (const auto& unit : view.run.project->units()) {
    for (const registration::Definition& definition : unit->definitions) {
      if (unit.unit != view.file || definition.origin != registration::Origin::Written) continue;
      const std::string_view schema = definition.schema.text();
      for (std::uint32_t at = 0; at < schema.size(); ++at) {
        const Location spelt = definition.schema.locate(Span{at, at + 1});
        if (spelt.file != view.file) continue;
        if (spelt.span.begin == offset) return schema.substr(0, at);
        if (spelt.span.end == offset) return schema.substr(0, at + 1);
      }
    }
  }
  return std::nullopt;
}

/// The parser itself says whether a type comes next, and which ones the chosen releases have.
Completions types_after(std::string_view before, const ParseOptions& options) {
  const auto error_in = [&](std::string_view word) {
    const ParseResult parsed = parse(std::string(before).append(word), options);
    for (const Diagnostic& error : parsed.diagnostics()) {
      if (error.span.begin == before.size()) return error.code;
    }
    return std::string_view();
  };
  Completions found;
  if (error_in("NoSuchType x") != "unknown-type") return found;
  for (const grammar::Word& word : grammar::known_words) {
    using enum grammar::Role;
    const bool takes_types = word.role == Wrapper || word.role == Dict || word.role == Union;
    const bool is_type = takes_types || word.role == Type || word.role == VersionedType;
    if (is_type && !word.is_reserved &&
        error_in(std::string(word.text) + (takes_types ? "(" : " x")).empty())
      found.try_emplace(std::string(word.text), Completion{Kind::Class});
  }
  for (const std::string& name : options.opaque_types)
    found.try_emplace(name, Completion{Kind::Class});
  return found;
}

}  // namespace

std::map<std::string, Completion> completions_at(const View& view, std::uint32_t offset) {
  constexpr std::string_view ops = "torch.ops.";
  const std::string_view text = view.text();
  while (offset > 0 && support::is_word_part(text[offset - 1])) --offset;
  const std::string_view dotted = Span{dotted_name_at(text, offset).begin, offset}.in(text);
  if (dotted.starts_with(ops)) return names_after(*view.run.project, dotted.substr(ops.size()));
  const std::optional<std::string_view> before = schema_before(view, offset);
  if (!before) return {};
  return types_after(
      *before, checker::parse_options_for(view.run.files[view.file].path, view.project.settings()));
}

}  // namespace schemacheck::server

#include "registration/cpp/fact_builder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "registration/api_use.hpp"
#include "registration/cpp/expression.hpp"
#include "registration/cpp/guess.hpp"
#include "registration/cpp/inference.hpp"
#include "registration/cpp/kernel.hpp"
#include "registration/cpp/tags.hpp"
#include "semantic/cpp/types.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::cpp {
namespace {

std::vector<Tokens> arguments_in(Tokens list) {
  return split_at_commas(list, syntax::cpp::Angles::Nest);
}

bool is_operator_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return support::is_word_part(c) || c == ':' || c == '.';
  });
}

bool is_shaped_like_schema(std::string_view text) {
  return text.find("->", text.find('(')) != std::string_view::npos;
}

bool is_template_text(std::string_view text) {
  return support::contains(text, "{{") || support::contains(text, "{%");
}

/// A macro that makes a schema out of bare words gets the operator's name from one of them.
std::vector<std::string> guess_name_parts(Tokens expression) {
  const std::optional<Reference> call = as_reference(unwrap_text(expression));
  if (!call || !call->arguments || !call->last().looks_like_macro()) return {};
  std::vector<std::string> words;
  for (const Tokens argument : arguments_in(*call->arguments)) {
    // A word in capitals may be a macro too.
    if (argument.size() != 1 || !argument[0].is_word() || argument[0].looks_like_macro()) return {};
    words.emplace_back(argument[0].text);
  }
  return words;
}

/// The name at the start of a schema.
MappedText name_in(const MappedText& schema) {
  const std::string_view start = std::string_view(schema.text()).substr(0, schema.text().find('('));
  std::string name;
  for (const char c : start) {
    if (!support::is_blank(c) && c != '\n') name += c;
  }
  const Location where = schema.locate(Span{0, static_cast<std::uint32_t>(name.size())});
  MappedText mapped(where.file);
  mapped.append_decoded(name, where.span, support::Quoting::ReadOnly);
  return mapped;
}

/// The arguments of the first `.method(...)` among the tokens.
std::optional<Tokens> arguments_of_method(Tokens tokens, std::string_view method) {
  for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (tokens[i].is(".") && tokens[i + 1].is(method) && tokens[i + 2].is("(")) {
      return tokens.subspan(i + 3, after_group(tokens, i + 2) - i - 4);
    }
  }
  return std::nullopt;
}

}  // namespace

void FactBuilder::check_api_name(const Token& word, std::string_view prefix) {
  const std::string name = std::string(prefix).append(word.text);
  if (word.is_uncertain || is_doubtful() || !is_lacking(name, walk_.torch)) return;
  torch::ReleaseGuard guard = walk_.release_guards.at(walk_.symbols.files(), call_.statement);
  guard &= walk_.release_guards.at(walk_.symbols.files(), word.where());
  // An `#if` may keep an old release away, but it cannot mend a name that no release has.
  guard.is_doubtful = guard.is_doubtful && torch::releases_with(name);
  if (auto refusal = refuse_api_use(name, word.where(), walk_.torch, guard)) {
    refusal->statement = call_.statement;
    facts_.refusals.push_back(*std::move(refusal));
  }
}

torch::ReleaseGuard FactBuilder::release_guard() {
  if (call_.branches.empty()) return {};
  return walk_.release_guards.at(walk_.symbols.files(), call_.statement, false);
}

void FactBuilder::def(Tokens arguments) {
  const std::vector<Tokens> parts = arguments_in(arguments);
  if (parts.empty()) return;
  for (std::size_t at = 4; at < arguments.size(); ++at) {
    if (arguments[at - 2].is("Tag") && arguments[at - 4].is_any({"at", "torch", "c10"}))
      check_api_name(arguments[at], "Tag.");
  }
  std::optional<MappedText> text = static_schema(parts[0]);
  if (!text) return;
  const bool has_kernel = parts.size() > 1 && !guess_is_tag_list(parts[1]);
  Definition* definition =
      has_kernel ? define_with_kernel(std::move(*text), parts[1]) : &define(std::move(*text));
  if (definition == nullptr) return;
  if (const std::size_t tags = has_kernel ? 2 : 1; tags < parts.size())
    read_tags(parts[tags], *definition);
  // `torch::schema` parses the text itself, and strictly unless it is told otherwise.
  const std::optional<Reference> call = as_reference(parts[0]);
  if (call && call->last().is("schema")) definition->is_lenient = parts[0].last(2)[0].is("true");
}

void FactBuilder::impl(Tokens arguments) {
  const std::vector<Tokens> parts = arguments_in(arguments);
  if (parts.size() < 2 || is_doubtful()) return;
  std::optional<MappedText> name = text_of(walk_.symbols.files(), call_.context, parts[0]);
  if (!name || is_template_text(name->text())) {
    skip("a kernel is bound to a name that is not known");
    Skipped& skipped = facts_.skipped.back();
    skipped.only_binds = true;
    skipped.may_bind_kernel = receiver_.key.name != "Meta";
    skipped.may_bind_fake =
        receiver_.key.kind != DispatchKey::Kind::Key || !skipped.may_bind_kernel;
    return;
  }
  // `impl` also takes a whole schema, and uses only its name.
  if (!is_operator_name(name->text())) name = name_in(*name);
  const bool has_key = parts.size() > 2 && (parts[2].empty() || !guess_is_tag_list(parts[2]));
  Binding& binding = bind(std::move(*name), parts[has_key ? 2 : 1]);
  if (has_key) binding.key = read_dispatch_key(parts[1]);
}

void FactBuilder::op(Tokens arguments) {
  const std::vector<Tokens> parts = arguments_in(arguments);
  if (parts.empty()) return;
  std::optional<MappedText> text =
      static_schema(arguments_of_method(parts[0], "schema").value_or(parts[0]));
  if (!text) return;
  const Tokens kernel = parts.size() > 1 ? parts[1] : Tokens();
  const std::size_t first_binding = facts_.bindings.size();
  define_with_kernel(std::move(*text), kernel);
  // Options may give any kernel, for any key.
  Binding& binding = facts_.bindings[first_binding];
  if (binding.functions.empty()) binding.key.kind = DispatchKey::Kind::Unknown;
  if (kernel.empty()) binding.function_where = call_.statement;
}

void FactBuilder::export_function(Tokens arguments) {
  const std::vector<Tokens> parts = arguments_in(arguments);
  const std::optional<MappedText> name =
      parts.size() > 1 ? text_of(walk_.symbols.files(), call_.context, parts[0]) : std::nullopt;
  if (!name) return;
  Binding binding;
  read_kernel(walk_.symbols, call_.context, parts[1], binding, facts_);
  facts_.exports.push_back({receiver_.library, name->text(), std::move(binding.functions)});
}

void FactBuilder::selective_schema(Tokens arguments) {
  std::optional<MappedText> text = static_schema(arguments);
  if (text && !is_operator_name(text->text())) define(std::move(*text)).is_lenient = true;
}

void FactBuilder::unknown_macro(const Token& name, Tokens arguments) {
  const MacroRole role = guess_role(name);
  if (role == MacroRole::Checks) return;
  const std::vector<Tokens> parts = arguments_in(arguments);
  const auto first_text =
      std::ranges::find_if(parts, [](Tokens part) { return static_text(part).has_value(); });
  const std::optional<MappedText> text =
      first_text == parts.end() ? std::nullopt : static_text(*first_text);
  const bool can_define = receiver_.block != Library::Kind::Impl;
  const bool binds = !can_define || role == MacroRole::Binds || role == MacroRole::Adapts;
  if (text && can_define && is_shaped_like_schema(text->text())) {
    def(arguments.subspan(first_text->data() - arguments.data()));
  } else if (text && binds && is_operator_name(text->text()) && parts.end() - first_text == 2) {
    Binding& binding = bind(*text, parts.back());
    if (binding.key.kind == DispatchKey::Kind::None) binding.key.kind = DispatchKey::Kind::Unknown;
    if (role != MacroRole::Binds) binding.convention = Binding::Convention::Adapted;
    binding.is_guessed = true;
  } else if (!binds) {
    skip(fmt::format("the macro {} is not in the project", support::quote(name.text)),
         text ? '*' + name_pattern_of(*first_text) + '*' : "*");
  }
}

void FactBuilder::custom_class(Tokens tokens) {
  const std::size_t open = after_group(tokens, 0);
  if (open + 1 >= tokens.size()) return;
  std::vector<std::string> parts;
  if (receiver_.library.kind == LibraryNamespace::Kind::Literal)
    parts.push_back(receiver_.library.name);
  for (const Tokens argument : arguments_in(tokens.subspan(open + 1))) {
    if (const std::optional<MappedText> text = static_text(argument)) parts.push_back(text->text());
  }
  if (parts.size() < 2) return;
  const DeclaredType type =
      declared_type(walk_.symbols.files(), call_.context, tokens.subspan(1, open - 2));
  walk_.found.classes.push_back({type.resolved, parts[0] + '.' + parts[1], call_.context.file});
}

void FactBuilder::skip(std::string reason, std::string name_pattern) {
  if (is_doubtful()) return;
  facts_.skipped.push_back(
      {call_.statement, std::move(reason), receiver_.library, std::move(name_pattern)});
}

/// The text of a static string. Any other expression is recorded as skipped.
std::optional<MappedText> FactBuilder::static_schema(Tokens expression) {
  std::optional<MappedText> text = text_of(walk_.symbols.files(), call_.context, expression);
  if (is_doubtful()) return text && is_shaped_like_schema(text->text()) ? text : std::nullopt;
  if (text && !is_template_text(text->text())) return text;
  const auto has = [&](auto test) { return std::ranges::any_of(expression, test); };
  const char* reason = "not a literal";
  if (has([](const Token& token) { return token.is_uncertain || token.is_edge(); })) {
    reason = "its text depends on the build";
  }
  if (text || has([](const Token& token) { return token.kind == TokenKind::Template; })) {
    reason = "part of a template";
  }
  skip(reason, name_pattern_of(expression));
  facts_.skipped.back().name_parts = guess_name_parts(expression);
  return std::nullopt;
}

Binding& FactBuilder::bind(MappedText name, Tokens kernel) {
  Binding binding;
  binding.op = {std::move(name), receiver_.library};
  binding.key = receiver_.key;
  binding.statement = call_.statement;
  binding.branches = call_.branches;
  binding.guard = release_guard();
  if (!kernel.empty() && kernel[0].is("TORCH_BOX")) check_api_name(kernel[0]);
  if (receiver_.is_stable_abi) binding.convention = Binding::Convention::Stack;
  read_kernel(walk_.symbols, call_.context, kernel, binding, facts_);
  return facts_.bindings.emplace_back(std::move(binding));
}

Definition& FactBuilder::define(MappedText schema) {
  return facts_.definitions.emplace_back(Definition{.schema = std::move(schema),
                                                    .library = receiver_.library,
                                                    .branches = call_.branches,
                                                    .statement = call_.statement,
                                                    .guard = release_guard()});
}

/// Null if the text is a bare name, and the kernel does not show the schema.
Definition* FactBuilder::define_with_kernel(MappedText text, Tokens kernel) {
  const bool is_bare = is_operator_name(text.text());
  Binding& binding = bind(is_bare ? text : name_in(text), kernel);
  binding.is_part_of_definition = true;
  if (!is_bare) {
    Definition& definition = define(std::move(text));
    definition.is_lenient = true;
    return &definition;
  }
  Inference inference = infer_schema(binding, walk_.class_names);
  if (!inference.schema) {
    skip("inferred from a kernel " + inference.obstacle, text.text());
    return nullptr;
  }
  Definition& definition = define(std::move(*inference.schema));
  definition.origin = Origin::Kernel;
  return &definition;
}

}  // namespace schemacheck::registration::cpp

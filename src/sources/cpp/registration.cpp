#include "sources/cpp/registration.hpp"

#include <optional>
#include <utility>

#include "sources/cpp/literal.hpp"
#include "support/ascii.hpp"

namespace schemacheck::sources::cpp {
namespace {

constexpr unsigned most_wrappers = 8;

/// An expression of the form `a::b::name<...>(arguments)`, where only the name is required.
struct Reference {
  Tokens path;
  std::optional<Tokens> arguments{};

  [[nodiscard]] const Token& name() const { return path.back(); }
};

std::optional<Reference> as_reference(Tokens tokens) {
  if (!tokens.empty() && tokens[0].is("::")) tokens = tokens.subspan(1);
  if (tokens.empty() || !tokens[0].is_word()) return std::nullopt;
  std::size_t end = 1;
  while (end + 1 < tokens.size() && tokens[end].is("::") && tokens[end + 1].is_word()) end += 2;
  Reference reference{tokens.first(end)};
  if (end < tokens.size() && tokens[end].is("<")) end = after_group(tokens, end);
  if (end == tokens.size()) return reference;
  if (!tokens[end].is("(") || !tokens.back().is(")") || after_group(tokens, end) != tokens.size()) {
    return std::nullopt;
  }
  reference.arguments = tokens.subspan(end + 1, tokens.size() - end - 2);
  return reference;
}

/// Looks through `torch::schema(text, ...)`, `TORCH_SELECTIVE_SCHEMA(text)` and parentheses.
Tokens unwrap_text(Tokens tokens) {
  for (unsigned i = 0; i < most_wrappers; ++i) {
    const std::optional<Reference> call = as_reference(tokens);
    if (call && call->arguments && !call->arguments->empty() &&
        call->name().is_any({"schema", "TORCH_SELECTIVE_SCHEMA", "TORCH_SELECTIVE_NAME"})) {
      tokens = split_at_commas(*call->arguments, Angles::Ignore).front();
    } else if (tokens.size() > 2 && tokens[0].is("(") && tokens.back().is(")") &&
               after_group(tokens, 0) == tokens.size()) {
      tokens = tokens.subspan(1, tokens.size() - 2);
    } else {
      break;
    }
  }
  return tokens;
}

/// Fills in what a kernel expression shows. An adaptor that may change the signature hides it.
void read_kernel(Tokens tokens, KernelBinding& binding) {
  binding.kernel_span = span_of(tokens);
  for (unsigned i = 0; i < most_wrappers && !tokens.empty(); ++i) {
    if (tokens[0].is_any({"&", "+"})) tokens = tokens.subspan(1);
    if (!tokens.empty() && tokens[0].is("[")) {
      const auto is_in_macro = [](const Token& token) { return token.is_in_macro; };
      binding.is_lambda = std::none_of(tokens.begin(), tokens.end(), is_in_macro);
      binding.kernel_span = span_of(tokens);
      return;
    }
    const std::optional<Reference> reference = as_reference(tokens);
    if (!reference) return;
    if (!reference->arguments) {
      for (const Token& part : reference->path) binding.kernel += part.text;
      binding.kernel_span = span_of(reference->path);
      return;
    }
    const Token& wrapper = reference->name();
    binding.is_boxed = binding.is_boxed || wrapper.is("TORCH_BOX") || wrapper.mentions("makeF");
    if (reference->arguments->empty() ||
        !wrapper.is_any({"TORCH_FN", "TORCH_BOX", "dispatch", "static_cast", "CppFunction"})) {
      return;
    }
    tokens = split_at_commas(*reference->arguments, Angles::Nest).back();
  }
}

KernelBinding& add_binding(support::MappedText name, Tokens kernel, const Site& site,
                           SourceFacts& facts) {
  KernelBinding binding{std::move(name), site.library, site.branches};
  binding.statement = site.statement;
  binding.is_boxed = site.is_stable_abi;
  read_kernel(kernel, binding);
  facts.bindings.push_back(std::move(binding));
  return facts.bindings.back();
}

bool is_operator_name(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return support::is_word_part(c) || c == ':' || c == '.';
  });
}

bool is_shaped_like_schema(std::string_view text) {
  return text.find("->", text.find('(')) != std::string_view::npos;
}

bool is_template_text(std::string_view text) {
  return text.find("{{") != std::string_view::npos || text.find("{%") != std::string_view::npos;
}

bool is_tag_list(Tokens argument) {
  if (argument.empty() || argument[0].is("{")) return true;
  if (argument[0].is("[")) return false;
  return std::any_of(argument.begin(), argument.end(), [](const Token& token) {
    const std::string_view text = token.text;
    return token.is_any({"Tag", "tag", "tags", "_RegisterOrVerify"}) || text.ends_with("_tags") ||
           text.ends_with("Tags") || text.ends_with("_TAG") || text.ends_with("_TAGS");
  });
}

std::optional<Span> find_tag(Tokens tokens, std::string_view tag) {
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    if (tokens[i].is(tag) && tokens[i - 2].is("Tag")) return span_of(tokens.subspan(i - 2, 3));
  }
  return std::nullopt;
}

/// The name at the start of a schema, without its place in the file.
support::MappedText name_in(const support::MappedText& schema) {
  std::string name;
  for (const char c : std::string_view(schema.text()).substr(0, schema.text().find('('))) {
    if (!support::is_blank(c) && c != '\n') name += c;
  }
  support::MappedText mapped;
  const auto length = static_cast<std::uint32_t>(name.size());
  mapped.append_decoded(name, schema.to_file(Span{0, length}), support::Quoting::ReadOnly);
  return mapped;
}

/// The text of a static string. Any other expression is recorded as skipped.
std::optional<support::MappedText> static_schema(Tokens expression, const Site& site,
                                                 SourceFacts& facts) {
  const Tokens tokens = unwrap_text(expression);
  std::optional<support::MappedText> text = join_literals(tokens);
  if (site.is_doubtful) return text && is_shaped_like_schema(text->text()) ? text : std::nullopt;
  if (text && !is_template_text(text->text())) return text;
  const auto is_template = [](const Token& token) { return token.kind == TokenKind::Template; };
  const bool is_generated = text || std::any_of(tokens.begin(), tokens.end(), is_template);
  facts.skipped.push_back({site.statement, is_generated ? "part of a template" : "not a literal",
                           site.library, name_pattern_of(tokens)});
  return std::nullopt;
}

}  // namespace

void record_def(Tokens arguments, const Site& site, SourceFacts& facts) {
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Nest);
  if (parts.empty()) return;
  std::optional<support::MappedText> text = static_schema(parts[0], site, facts);
  if (!text) return;
  const bool has_kernel = parts.size() > 1 && !is_tag_list(parts[1]);
  if (has_kernel && is_operator_name(text->text())) {
    facts.skipped.push_back(
        {site.statement, "inferred from the kernel", site.library, text->text()});
    add_binding(std::move(*text), parts[1], site, facts).infers_schema = true;
    return;
  }
  if (has_kernel) add_binding(name_in(*text), parts[1], site, facts).is_part_of_def = true;
  Definition definition{std::move(*text), site.library, site.branches, site.statement};
  if (parts.size() > (has_kernel ? 2 : 1)) {
    const Tokens tags = parts[has_kernel ? 2 : 1];
    definition.out_tag = find_tag(tags, "out");
    definition.inplace_tag = find_tag(tags, "inplace");
  }
  // `torch::schema` parses the text itself, and strictly unless it is told otherwise.
  const std::optional<Reference> call = as_reference(parts[0]);
  const bool is_parsed_first = call && call->name().is("schema");
  definition.is_lenient = is_parsed_first ? parts[0].last(2)[0].is("true") : has_kernel;
  facts.definitions.push_back(std::move(definition));
}

void record_impl(Tokens arguments, const Site& site, SourceFacts& facts) {
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Nest);
  if (parts.size() < 2 || site.is_doubtful) return;
  std::optional<support::MappedText> name = join_literals(unwrap_text(parts[0]));
  if (!name || is_template_text(name->text())) return;
  // `impl` also takes a whole schema, and uses only its name.
  if (!is_operator_name(name->text())) name = name_in(*name);
  const bool has_key = parts.size() > 2 && (parts[2].empty() || !is_tag_list(parts[2]));
  add_binding(std::move(*name), parts[has_key ? 2 : 1], site, facts);
}

void record_selective_schema(Tokens arguments, const Site& site, SourceFacts& facts) {
  std::optional<support::MappedText> text = static_schema(arguments, site, facts);
  if (!text || is_operator_name(text->text())) return;
  facts.definitions.push_back({std::move(*text), site.library, site.branches, site.statement});
  facts.definitions.back().is_lenient = true;
}

void record_unknown_macro(const Token& name, Tokens arguments, const Site& site, bool can_define,
                          SourceFacts& facts) {
  const auto mentions = [&](std::initializer_list<std::string_view> parts) {
    return std::any_of(parts.begin(), parts.end(), [&](auto part) { return name.mentions(part); });
  };
  if (site.is_doubtful || mentions({"CHECK", "ASSERT", "LOG", "WARN", "DIAGNOSTIC", "PRAGMA"})) {
    return;
  }
  const std::vector<Tokens> parts = split_at_commas(arguments, Angles::Nest);
  const auto first_text = std::find_if(parts.begin(), parts.end(), [](Tokens part) {
    return join_literals(unwrap_text(part)).has_value();
  });
  const std::optional<support::MappedText> text =
      first_text == parts.end() ? std::nullopt : join_literals(unwrap_text(*first_text));
  const bool binds = !can_define || mentions({"DISPATCH", "IMPL"});
  if (text && can_define && is_shaped_like_schema(text->text())) {
    record_def(arguments.subspan(first_text->data() - arguments.data()), site, facts);
  } else if (text && binds && is_operator_name(text->text()) && parts.end() - first_text == 2) {
    KernelBinding& binding = add_binding(*text, parts.back(), site, facts);
    if (!mentions({"DISPATCH", "IMPL"}) || mentions({"BOX", "WRAP"})) binding.kernel.clear();
  } else if (!binds) {
    facts.skipped.push_back({site.statement, "a macro from another file", site.library,
                             text ? '*' + name_pattern_of(*first_text) + '*' : "*"});
  }
}

void record_unreadable(const Site& site, SourceFacts& facts) {
  if (site.is_doubtful) return;
  facts.skipped.push_back({site.statement, "cut short, or too large to expand", site.library});
}

}  // namespace schemacheck::sources::cpp

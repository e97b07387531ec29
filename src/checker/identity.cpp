#include "checker/identity.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::checker {
namespace {

/// A formatter changes blanks, line breaks, quotes, brackets and commas, but not words.
std::string words_of(std::string_view text, std::string_view separator) {
  constexpr std::size_t most_words = 12;
  constexpr std::size_t longest_word = 100;
  std::string words;
  for (std::size_t at = 0, count = 0; at < text.size() && count < most_words; ++at) {
    if (!support::is_word_part(text[at])) continue;
    const std::size_t end = support::end_of_run(text, at, support::word_parts);
    words.append(count++ > 0 ? separator : "").append(text.substr(at, end - at), 0, longest_word);
    at = end;
  }
  return words;
}

/// Finds where each argument ends, and its name. Only brackets and commas are read, since the
/// schema may not parse or may span several literals.
auto arguments_in(std::string_view text, Span schema) {
  std::vector<std::pair<std::uint32_t, std::string_view>> arguments;
  std::string_view name;
  bool is_in_default = false;
  int depth = 0;
  for (std::uint32_t at = schema.begin; at < schema.end; ++at) {
    const char c = text[at];
    if (support::is_word_part(c)) {
      const auto end =
          static_cast<std::uint32_t>(support::end_of_run(text, at, support::word_parts));
      if (depth == 1 && !is_in_default) name = text.substr(at, end - at);
      at = end - 1;
    } else if (c == '(' || c == '[') {
      if (depth++ == 0) arguments.emplace_back(at, "");
    } else if (depth == 1 && (c == ',' || c == ')')) {
      arguments.emplace_back(at + 1, std::exchange(name, {}));
      is_in_default = false;
    }
    is_in_default = is_in_default || (c == '=' && depth == 1);
    if ((c == ')' || c == ']') && --depth == 0) break;
  }
  return arguments;
}

}  // namespace

Identity Identities::of(const support::Finding& finding) {
  Identity identity{finding.op, std::string(finding.kind)};
  const Subject* subject = identity.op.empty() ? subject_of(finding) : nullptr;
  if (subject != nullptr) identity.op = subject->op;
  std::set<std::string_view> names{argument_at(finding)};
  for (const std::string_view name : support::quoted_parts(finding.diagnostic.message)) {
    if (is_argument(name, identity.op, finding)) names.insert(name);
  }
  names.erase("");
  identity.arguments = fmt::to_string(fmt::join(names, " "));
  identity.words =
      words_of(finding.diagnostic.span.in(run_.files[finding.file].source.text()), " ");
  return identity;
}

Identity Identities::in_version_1(const support::Finding& finding) {
  const Subject* subject = subject_of(finding);
  return {.op = subject != nullptr ? words_of(subject->name, ".") : "", .words = of(finding).words};
}

const Subject* Identities::subject_of(const support::Finding& finding) {
  const Subject* subject = subjects_.around(finding.file, finding.diagnostic.span);
  for (const support::Related& related : finding.related) {
    if (subject == nullptr) subject = subjects_.around(related.file, related.span);
  }
  return subject;
}

bool Identities::is_argument(std::string_view name, std::string_view op,
                             const support::Finding& finding) {
  if (!std::ranges::all_of(name, support::is_word_part)) return false;
  if (declared_.empty()) {
    for (const project::Operator& known : run_.project->operators()) {
      declared_.emplace(known.name.base, "");
      for (const Argument argument : known.schema->arguments()) {
        declared_.emplace(known.name.base, argument.name());
      }
    }
  }
  op.remove_prefix(op.rfind(':') + 1);
  op = op.substr(0, op.find('.'));
  if (declared_.contains({op, ""})) return declared_.contains({op, name});
  // The operator's schema is not known. Outside a schema's text, any other name then counts as an
  // argument.
  const Subject* subject = subjects_.around(finding.file, finding.diagnostic.span);
  return name != op && (subject == nullptr || !subject->is_text);
}

std::string_view Identities::argument_at(const support::Finding& finding) {
  const Subject* subject = subjects_.around(finding.file, finding.diagnostic.span);
  if (subject == nullptr || !subject->is_text) return {};
  const auto [entry, is_new] = arguments_.try_emplace(subject);
  if (is_new) entry->second = arguments_in(run_.files[finding.file].source.text(), subject->span);
  const auto found = std::ranges::upper_bound(entry->second, finding.diagnostic.span.begin, {},
                                              &Arguments::value_type::first);
  return found != entry->second.end() ? found->second : std::string_view();
}

}  // namespace schemacheck::checker

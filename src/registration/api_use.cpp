#include "registration/api_use.hpp"

#include <string>

#include <fmt/format.h>

#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::registration {
namespace {

/// A name of the table in its parts: `Tag.` and `out`, or `library.define(` and `tags`.
struct ApiName {
  explicit ApiName(std::string_view name)
      : is_keyword(name.ends_with("=)")),
        owner(name.substr(0, name.find_last_of(".(") + 1)),
        own(name.substr(owner.size(), name.size() - owner.size() - (is_keyword ? 2 : 0))) {}

  [[nodiscard]] std::string_view function() const { return owner.substr(0, owner.size() - 1); }

  bool is_keyword;
  std::string_view owner;
  std::string_view own;
};

std::string shown_name(std::string_view name) {
  return support::quote(std::string(name.starts_with("library.") ? "torch." : "").append(name));
}

std::string advice_on_unknown(const ApiName& name) {
  support::Suggester suggester(name.own);
  for (const std::string_view known : torch::api_names(name.owner))
    suggester.consider(known.substr(0, known.find_first_of("=!")));
  if (const auto meant = suggester.best()) return fmt::format("did you mean `{}`?", *meant);
  return name.is_keyword ? "pass the argument by position, or remove it"
                         : "see `torch.Tag` for the names";
}

}  // namespace

bool is_lacking(std::string_view name, TorchRange supported) {
  const std::optional<TorchRange> having = torch::releases_with(name);
  if (having) return !schema::covers(*having, supported);
  return name.ends_with("=)") || (name.starts_with("Tag.") && !name.starts_with("Tag._"));
}

std::optional<Refusal> refuse_api_use(std::string_view name, Location where, TorchRange supported,
                                      const torch::ReleaseGuard& guard) {
  const ApiName parts(name);
  const std::optional<TorchRange> having = torch::releases_with(name);
  torch::ReleaseGuard reaching = guard;
  // A release that lacks the function never gets as far as its keyword or its result.
  if (parts.is_keyword) reaching &= {torch::releases_with(parts.function()).value_or(supported)};
  if (name.starts_with("CustomOpDef."))
    reaching &= {torch::releases_with("library.custom_op").value_or(supported)};
  if (!reaching.admits_any(supported) || (guard.is_doubtful && (having || !parts.is_keyword)))
    return std::nullopt;
  const TorchRange releases = reaching.narrow(supported);
  if (!is_lacking(name, releases)) return std::nullopt;

  const std::string what =
      parts.is_keyword
          ? fmt::format("keyword {} of {}", support::quote(parts.own), shown_name(parts.function()))
          : shown_name(name);
  Refusal refusal{Refusal::Kind::Api, {.file = where.file, .diagnostic = {.span = where.span}}};
  Diagnostic& diagnostic = refusal.finding.diagnostic;
  diagnostic.message = fmt::format(
      "PyTorch{} has no {}", having ? ' ' + schema::describe_lacking(*having, releases) : "", what);
  diagnostic.notes.push_back(
      {Note::Kind::Help,
       having ? fmt::format("require PyTorch {}, or use it only after a test of the release",
                            schema::describe(having->oldest))
              : advice_on_unknown(parts)});
  refusal.finding.is_of_older_releases = having.has_value();
  return refusal;
}

}  // namespace schemacheck::registration

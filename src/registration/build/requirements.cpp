#include "registration/build/requirements.hpp"

#include <algorithm>
#include <string>

#include "support/text.hpp"
#include "syntax/toml.hpp"
#include "torch/api.hpp"

namespace schemacheck::registration::build {
namespace {

/// The lower bound in a list of specifiers such as `>=2.4,<3`. Poetry also has `^`, `~` and a bare
/// version.
std::optional<TorchVersion> lower_bound_in(std::string_view specifiers) {
  for (const std::string_view specifier : support::split(specifiers, ",|()")) {
    const std::size_t digit = specifier.find_first_of("0123456789");
    const std::string_view sign =
        specifier.substr(0, std::min(digit, specifier.find_first_of(" \tv")));
    if (digit != std::string_view::npos &&
        support::is_one_of(sign, {">=", "==", "===", "~=", ">", "^", "~", ""}))
      return torch::leading_release(specifier.substr(digit));
  }
  return std::nullopt;
}

/// The lower bound of a requirement such as `torch[opt] >= 2.4 --hash=...`. A sentence that starts
/// so, as in an error message, is no requirement.
std::optional<TorchVersion> lower_bound_of_torch(std::string_view requirement) {
  // In `setup.cfg`, the first requirement may share the line of its key.
  if (requirement.starts_with("install_requires")) support::take_until(requirement, '=');
  requirement = support::trimmed(requirement.substr(0, requirement.find(" --")));
  constexpr std::string_view name = "torch";
  if (support::lower_case(requirement.substr(0, name.size())) != name) return std::nullopt;
  requirement.remove_prefix(name.size());
  if (requirement.starts_with('[')) support::take_until(requirement, ']');

  const std::vector<std::string_view> words = support::split(requirement, " \t\\()");
  if (words.empty() || words.front().find_first_of("<>=~!") != 0 ||
      std::ranges::none_of(words.back(), support::is_digit))
    return std::nullopt;
  return lower_bound_in(requirement);
}

/// Each string and each line may hold a requirement, which ends at its marker or a comment.
std::optional<TorchVersion> strictest_in(std::string_view text) {
  std::optional<TorchVersion> strictest;
  for (const std::string_view line : support::split(text, "\r\n")) {
    if (line.starts_with(';')) continue;  // a comment in `setup.cfg`
    for (const std::string_view piece : support::split(line.substr(0, line.find('#')), "\"';"))
      strictest = std::max(strictest, lower_bound_of_torch(piece));
  }
  return strictest;
}

/// Poetry takes a constraint, a table with a `version`, or an array of such tables.
std::optional<TorchVersion> required_by_poetry(toml::node_view<const toml::node> entry) {
  std::optional<TorchVersion> strictest =
      lower_bound_in(entry.value_or(entry["version"].value_or(std::string())));
  for (std::size_t at = 0; entry[at]; ++at)
    strictest = std::max(strictest, lower_bound_in(entry[at]["version"].value_or(std::string())));
  return strictest;
}

std::optional<TorchVersion> required_by_pyproject(const toml::table& document) {
  if (const auto found = required_by_poetry(document["tool"]["poetry"]["dependencies"]["torch"]))
    return found;
  for (const auto part :
       {document["project"]["dependencies"], document["build-system"]["requires"]}) {
    std::string lines;
    for (std::size_t at = 0; part[at]; ++at) lines += part[at].value_or(std::string()) + '\n';
    if (const auto found = strictest_in(lines)) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<TorchVersion> oldest_required(std::string_view name, std::string_view text) {
  try {
    const auto found = name.ends_with(".toml") ? required_by_pyproject(syntax::parse_toml(text))
                                               : strictest_in(text);
    return found ? std::optional(std::clamp(*found, oldest_torch, newest_torch)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // other tools may read a newer TOML
  }
}

}  // namespace schemacheck::registration::build

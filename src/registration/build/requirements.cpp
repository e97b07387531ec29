#include "registration/build/requirements.hpp"

#include <algorithm>
#include <string>

#include "syntax/toml.hpp"
#include "torch/api.hpp"

namespace schemacheck::registration::build {
namespace {

/// The lower bound in a list of specifiers such as `>=2.4,<3`.
std::optional<TorchVersion> lower_bound_in(std::string specifiers) {
  std::erase_if(specifiers,
                [](char c) { return std::string_view(" \t()").find(c) != std::string_view::npos; });
  for (const std::string_view sign : {">=", "==", "~=", ">", "^"}) {
    const std::size_t at = specifiers.find(sign);
    if (at != std::string::npos) return torch::leading_release(specifiers.substr(at + sign.size()));
  }
  return std::nullopt;
}

/// A requirement fills a string or a line, up to its marker. A sentence that starts so is none.
std::optional<TorchVersion> strictest_in(std::string_view text) {
  std::optional<TorchVersion> strictest;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\"'\r\n;#", begin), text.size());
    std::string_view piece = text.substr(begin, end - begin);
    begin =
        (text.substr(end).starts_with('#') ? std::min(text.find('\n', end), text.size()) : end) + 1;
    piece.remove_prefix(std::min(piece.find_first_not_of(" \t"), piece.size()));
    if (!piece.starts_with("torch")) continue;
    piece.remove_prefix(piece.starts_with("torch[") ? piece.find(']') + 1
                                                    : std::string_view("torch").size());
    const std::size_t sign = piece.find_first_not_of(" \t(");
    const std::size_t last_word = piece.find_last_of(" \t", piece.find_last_not_of(" \t\\"));
    if (sign == std::string_view::npos || piece.find_first_of("<>=~!") != sign ||
        piece.find_first_of("0123456789", last_word + 1) == std::string_view::npos)
      continue;
    strictest = std::max(strictest, lower_bound_in(std::string(piece)));
  }
  return strictest;
}

std::optional<TorchVersion> required_by_pyproject(const toml::table& document) {
  if (const auto poetry = document["tool"]["poetry"]["dependencies"]["torch"])
    return lower_bound_in(poetry.value_or(poetry["version"].value_or(std::string())));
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

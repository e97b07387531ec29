#include "torch/api.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace schemacheck::torch {
namespace {

struct ApiRow {
  TorchRange releases;
  std::string_view names;  // each with a space after it
};

constexpr ApiRow api_rows[] = {
#include "torch/api_table.inc"
};

const std::map<std::string_view, TorchRange>& api_table() {
  static const auto table = [] {
    std::map<std::string_view, TorchRange> all;
    for (auto [releases, names] : api_rows) {
      for (; !names.empty(); names.remove_prefix(names.find(' ') + 1))
        all.emplace(names.substr(0, names.find(' ')), releases);
    }
    return all;
  }();
  return table;
}

}  // namespace

std::optional<TorchRange> releases_with(std::string_view name) {
  const auto found = api_table().find(name);
  return found == api_table().end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> api_names(std::string_view prefix) {
  std::vector<std::string_view> names;
  for (auto at = api_table().lower_bound(prefix);
       at != api_table().end() && at->first.starts_with(prefix); ++at)
    names.push_back(at->first.substr(prefix.size()));
  return names;
}

std::string_view api_name(std::string_view dotted) {
  for (const std::string_view owner : {"torch.library.", "torch.Tag.", "torch._C.Tag."}) {
    if (dotted.starts_with(owner) &&
        dotted.find_first_of(".(", owner.size()) == std::string_view::npos)
      return dotted.substr(owner.rfind('.', owner.size() - 2) + 1);
  }
  return {};
}

std::optional<TorchVersion> leading_release(std::string_view version) {
  TorchVersion release;
  const char* const end = version.data() + version.size();
  const auto [dot, error] = std::from_chars(version.data(), end, release.major_number);
  if (error != std::errc() || release.major_number < 1 || release.major_number > 3)
    return std::nullopt;
  if (dot != end &&
      (*dot != '.' || std::from_chars(dot + 1, end, release.minor_number).ec != std::errc()))
    return std::nullopt;
  return release;
}

ReleaseGuard& ReleaseGuard::operator&=(const ReleaseGuard& other) {
  releases = {std::max(releases.oldest, other.releases.oldest),
              std::min(releases.newest, other.releases.newest)};
  is_doubtful = is_doubtful || other.is_doubtful;
  return *this;
}

bool ReleaseGuard::admits_any(TorchRange supported) const {
  return releases.oldest <= releases.newest && schema::overlaps(releases, supported);
}

TorchRange ReleaseGuard::narrow(TorchRange supported) const {
  if (!admits_any(schema::all_releases)) return {supported.newest, supported.newest};
  const TorchVersion newest = std::clamp(supported.newest, releases.oldest, releases.newest);
  return {is_doubtful ? newest : std::clamp(supported.oldest, releases.oldest, releases.newest),
          newest};
}

}  // namespace schemacheck::torch

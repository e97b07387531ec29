#include "registration/cpp/release_guard.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace schemacheck::registration::cpp {
namespace {

std::string version_macros(TorchVersion release) {
  std::string text = fmt::format(
      "#define TORCH_VERSION_MAJOR {0}\n#define TORCH_VERSION_MINOR {1}\n#define "
      "TORCH_FEATURE_VERSION {0}{1:02}\n",
      release.major_number, release.minor_number);
  for (unsigned minor = 0; minor <= newest_torch.minor_number; ++minor)
    text += fmt::format("#define TORCH_VERSION_2_{0}_0 2{0:02}\n", minor);
  return text;
}

}  // namespace

torch::ReleaseGuard ReleaseGuards::at(const Files& files, support::Location place,
                                      bool doubts_any_if) {
  const syntax::cpp::Directives& own = files.directives(place.file);
  if (own.arm_at(place.span.begin) == 0) return {};
  const auto [entry, is_new] = readings_.try_emplace(place.file);
  if (is_new && own.source.text.find("TORCH_VERSION") != std::string_view::npos) {
    for (TorchVersion release = oldest_torch; release <= newest_torch;
         release = torch::next_release(release)) {
      const std::string macros = version_macros(release);
      const std::string text = macros + std::string(own.source.text);
      entry->second.push_back({release, static_cast<std::uint32_t>(macros.size()),
                               syntax::cpp::read_directives(place.file, text, [](std::string_view) {
                                 return false;
                               }).lines});
    }
  }
  if (entry->second.empty()) return {.is_doubtful = doubts_any_if};
  torch::ReleaseGuard guard{{newest_torch, oldest_torch}};
  for (const auto& [release, shift, lines] : entry->second) {
    const std::uint32_t offset = place.span.begin + shift;
    const syntax::cpp::Directive& last = *std::prev(std::ranges::partition_point(
        lines, [&](const syntax::cpp::Directive& line) { return line.span.begin < offset; }));
    if (last.resume > offset) continue;
    guard.releases = {std::min(guard.releases.oldest, release), release};
    guard.is_doubtful = guard.is_doubtful || last.arm != 0;
  }
  return guard;
}

}  // namespace schemacheck::registration::cpp

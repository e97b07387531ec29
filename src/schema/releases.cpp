#include "schema/releases.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "support/ascii.hpp"

namespace schemacheck {
namespace {

bool take_number(std::string_view& text, std::uint8_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

bool take_dot(std::string_view& text) {
  if (!text.starts_with('.')) return false;
  text.remove_prefix(1);
  return true;
}

/// What PyTorch's builds put after the number: `a0`, `rc1`, `.post1`, `.dev20260101`, `+cu128`.
bool is_build_suffix(std::string_view text) {
  for (const std::string_view stage : {"a", "b", "rc", ".post", ".dev"}) {
    if (!text.starts_with(stage)) continue;
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789", stage.size()), text.size());
    if (end > stage.size()) text.remove_prefix(end);
  }
  const auto is_label = [](char c) { return support::is_word_part(c) || c == '.' || c == '-'; };
  return text.empty() ||
         (text.size() > 1 && text[0] == '+' && std::ranges::all_of(text.substr(1), is_label) &&
          text.find("..") == std::string_view::npos);
}

std::optional<TorchVersion> parse_release(std::string_view text) {
  TorchVersion version;
  std::uint8_t patch = 0;
  const bool is_well_formed = take_number(text, version.major_number) && take_dot(text) &&
                              take_number(text, version.minor_number) &&
                              (!take_dot(text) || take_number(text, patch)) &&
                              is_build_suffix(text);
  const bool is_known = version == oldest_torch ||
                        (version >= schema::next_release(oldest_torch) && version <= newest_torch);
  if (!is_well_formed || !is_known) return std::nullopt;
  return version;
}

}  // namespace

std::optional<TorchRange> parse_torch_range(std::string_view text) noexcept {
  const std::size_t dots = text.find("..");
  const auto oldest = parse_release(text.substr(0, dots));
  const auto newest =
      dots == std::string_view::npos ? oldest : parse_release(text.substr(dots + 2));
  if (!oldest || !newest || *newest < *oldest) return std::nullopt;
  return TorchRange{*oldest, *newest};
}

std::string schema::describe(TorchVersion release) {
  return fmt::format("{}.{}", release.major_number, release.minor_number);
}

std::string schema::describe(TorchRange range) {
  if (range.oldest == range.newest) return describe(range.oldest);
  return fmt::format("{} to {}", describe(range.oldest), describe(range.newest));
}

std::string schema::describe_lacking(TorchRange feature, TorchRange wanted) {
  std::string text;
  if (wanted.oldest < feature.oldest) {
    text = describe(
        TorchRange{wanted.oldest, std::min(wanted.newest, previous_release(feature.oldest))});
  }
  if (wanted.newest > feature.newest) {
    if (!text.empty()) text += " and ";
    text +=
        describe(TorchRange{std::max(wanted.oldest, next_release(feature.newest)), wanted.newest});
  }
  return text;
}

}  // namespace schemacheck

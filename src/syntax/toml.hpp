#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

// toml++ asserts that a key such as `[!K]` is well formed just before it reports that it is not,
// and under NDEBUG it lets the optimiser assume so. It must do neither.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace schemacheck::syntax {

struct TomlTooDeep : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws `toml::parse_error` or `TomlTooDeep`. Positions name `path`.
inline toml::table parse_toml(std::string_view text, std::string_view path = {}) {
  // toml++ recurses once for each part of a dotted key, and has no limit of its own for that.
  constexpr std::ptrdiff_t max_dots = 10'000;
  if (std::ranges::count(text, '.') > max_dots) {
    throw TomlTooDeep(fmt::format("it has more than {} dots", max_dots));
  }
  return toml::parse(text, path);
}

// These throw `std::runtime_error` with the position of a mistake.

[[noreturn]] void fail_at(const toml::source_region& where, std::string_view message);

/// `what` is the kind of key, such as `setting`.
void require_known_keys(const toml::table& table, std::span<const std::string_view> known,
                        std::string_view what);

/// The items of an array of strings.
std::vector<std::string> strings_of(const toml::node& node, std::string_view key);

}  // namespace schemacheck::syntax

#include "workspace/language.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::workspace {

std::optional<Language> language_of(std::string_view path) {
  using enum Language;
  static constexpr auto endings = std::to_array<std::pair<std::string_view, Language>>({
      {"py", Python}, {"cpp", Cpp}, {"h", Cpp},    {"cu", Cpp},   {"cuh", Cpp},   {"cc", Cpp},
      {"cxx", Cpp},   {"c++", Cpp}, {"hpp", Cpp},  {"hh", Cpp},   {"hxx", Cpp},   {"inl", Cpp},
      {"inc", Cpp},   {"ipp", Cpp}, {"tpp", Cpp},  {"hip", Cpp},  {"mm", Cpp},    {"sycl", Cpp},
      {"mu", Cpp},    {"asc", Cpp}, {"txt", List}, {"yml", Yaml}, {"yaml", Yaml}, {"cmake", Build},
  });
  const std::string_view name = path.substr(path.rfind('/') + 1);
  for (const char* script :
       {"build.toml", "pyproject.toml", "CMakeLists.txt", "requirements.txt", "setup.cfg"}) {
    if (name == script) return Build;
  }
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  std::string written(name.substr(dot + 1));
  std::ranges::transform(written, written.begin(), support::to_lower);
  for (const auto& [ending, language] : endings) {
    if (ending == written) return language;
  }
  return std::nullopt;
}

}  // namespace schemacheck::workspace

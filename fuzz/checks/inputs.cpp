#include "fuzz/checks/inputs.hpp"

#include <fmt/format.h>

namespace schemacheck::fuzz {
namespace {

workspace::FoundFile file_for(char letter, std::size_t position) {
  using workspace::Language;
  const auto path = [&](std::string_view name) { return fmt::format("{}/{}", position, name); };
  switch (letter) {
    case 'c': return {path("ops.cpp"), Language::Cpp};
    case 'p': return {path("ops.py"), Language::Python};
    case 'y': return {path("ops.yaml"), Language::Yaml};
    case 'n': return {path("native_functions.yaml"), Language::Yaml};
    case 't': return {path("notes.txt"), Language::List};
    default: return {path("ops.txt"), Language::List, true};
  }
}

}  // namespace

ParseOptions parse_options_of(unsigned variant) {
  switch (variant) {
    case 1: return {.dialect = Dialect::Script};
    case 2: return {.dialect = Dialect::Native};
    case 3: return {.torch = {oldest_torch, oldest_torch}};
    case 4: return {.dialect = Dialect::Script, .torch = {oldest_torch, newest_torch}};
    case 5: return {.torch = {{2, 4}, {2, 12}}};
    case 6: return {.torch = {{2, 9}, {2, 11}}, .opaque_types = {"Box", "a.b", "Stream"}};
    case 7: return {.max_bytes = 96, .max_depth = 2, .max_repeat = 2, .max_union_members = 2};
    case 8: return {.opaque_types = {"Box", "a.b", "Stream"}};
    default: return {};
  }
}

settings::Settings settings_of(unsigned variant) {
  settings::Settings settings;
  settings.parse = parse_options_of(variant);
  if (settings.parse.dialect != Dialect::Library) settings.dialect = settings.parse.dialect;
  if (variant > 0) settings.rules.enable("all");
  settings.models = {models::entry_of({.function = "declare", .schema = "*"})};
  settings.unsafe_fixes = variant % 2 == 1;
  settings.output.color = variant == 3;
  if (variant == 7) settings.output.max_findings = 2;
  return settings;
}

std::vector<checker::Input> files_of(std::string_view text) {
  constexpr std::size_t most_files = 4;
  std::vector<checker::Input> inputs;
  while (!text.empty()) {
    char letter = 'l';
    if (text.size() >= 2 && text[0] == '\f') {
      letter = text[1];
      text.remove_prefix(2);
    }
    const bool is_last = inputs.size() + 1 == most_files || text == "\f";
    const std::string_view bytes = is_last ? text : text.substr(0, text.find('\f'));
    inputs.push_back({file_for(letter, inputs.size()), std::string(bytes)});
    text.remove_prefix(bytes.size());
  }
  return inputs;
}

}  // namespace schemacheck::fuzz

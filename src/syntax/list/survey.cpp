#include "syntax/list/survey.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "syntax/list/reader.hpp"
#include "syntax/list/shape.hpp"

namespace schemacheck::syntax::list {
namespace {

/// The shapes of the first entries in each of a few parts of a text.
struct Survey {
  std::size_t schemas = 0;
  std::size_t fragments = 0;
  std::size_t embedded = 0;
  std::size_t others = 0;
  std::size_t titles = 0;  // those of the others that stand above all the rest
  std::optional<Span> first_stray;

  explicit Survey(std::string_view text) {
    constexpr std::uint32_t most_parts = 16;
    constexpr std::uint32_t least_part_bytes = 4096;
    constexpr int entries_of_part = 64;
    const auto part_bytes = static_cast<std::uint32_t>(text.size() / most_parts);
    for (const Span part : split(text, std::max(part_bytes, least_part_bytes))) {
      Reader reader(text, part);
      std::optional<Span> entry;
      for (int i = 0; i < entries_of_part && (entry = reader.next()); ++i) add(text, *entry);
    }
  }

  [[nodiscard]] std::size_t entries() const { return schemas + fragments + embedded + others; }

  void add(std::string_view text, Span entry) {
    constexpr std::size_t most_titles = 3;
    const Shape shape = shape_of_entry(entry.in(text));
    if (shape == Shape::Other && titles == entries() && titles < most_titles) ++titles;
    if (shape != Shape::Schema && !first_stray) first_stray = entry;
    switch (shape) {
      case Shape::Schema: ++schemas; break;
      case Shape::Fragment: ++fragments; break;
      case Shape::Embedded: ++embedded; break;
      case Shape::Other: ++others; break;
    }
  }
};

/// Whether the name is that of a document, a template, a script or a build file.
bool names_other_format(std::string_view path) {
  static constexpr auto endings = std::to_array<std::string_view>(
      {".md",  ".rst",   ".html", ".tex", ".json", ".toml",  ".ini", ".cfg",  ".xml",   ".in",
       ".pyi", ".ipynb", ".c",    ".sh",  ".bzl",  ".cmake", ".j2",  ".diff", ".patch", ".lock"});
  std::string name(path.substr(path.rfind('/') + 1));
  std::transform(name.begin(), name.end(), name.begin(), support::to_lower);
  return name.starts_with('.') || name == "cmakelists.txt" || name.starts_with("requirements") ||
         std::any_of(endings.begin(), endings.end(),
                     [&](std::string_view ending) { return name.ends_with(ending); });
}

bool is_list(const Survey& survey, std::string_view path, std::string_view stray) {
  if (names_other_format(path)) return false;
  // Whatever one line holds, the parser says best what is wrong with it.
  if (survey.entries() == 1) return !stray.ends_with('}') && stray.find('\n') == std::string::npos;
  if (survey.schemas == 0) return survey.fragments >= survey.others + survey.embedded;
  return survey.schemas + survey.fragments + survey.embedded >= survey.others - survey.titles;
}

}  // namespace

std::optional<std::string> why_not_a_list(std::string_view path, std::string_view text) {
  const Survey survey(text);
  if (!survey.first_stray || is_list(survey, path, survey.first_stray->in(text))) return {};
  const Span stray = *survey.first_stray;
  return fmt::format("it is not a schema list (line {} is {}), and {}",
                     std::count(text.begin(), text.begin() + stray.begin, '\n') + 1,
                     support::quote(trimmed(text, line_around(text, stray.begin)).in(text)),
                     path == "-" ? "no `--stdin-filename` says that it is C++, Python or YAML"
                                 : "its name does not say that it is C++, Python or YAML");
}

bool has_plain_schema(std::string_view text) { return Survey(text).schemas > 0; }

}  // namespace schemacheck::syntax::list

#include "fixture.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "checker/run.hpp"
#include "report/render.hpp"
#include "settings/options.hpp"

namespace schemacheck::test {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

bool is_marked(std::string_view line) {
  return line.ends_with("# here") || line.ends_with("// here");
}

struct SmallProject {
  std::vector<std::string> heading;  // the name, what is expected, and the options
  std::vector<std::string> lines{};
};

std::vector<SmallProject> projects_in(std::string_view text) {
  std::vector<SmallProject> projects;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("=== ")) {
      projects.push_back({split(line.substr(4), ' ')});
    } else if (!projects.empty()) {
      projects.back().lines.push_back(line);
    }
  }
  return projects;
}

using Files = std::map<std::string, std::vector<std::string>>;

/// `side` is `-|` or `+|`.
Files files_of(const SmallProject& project, std::string_view side) {
  Files files;
  std::vector<std::string>* file = nullptr;
  for (const std::string& line : project.lines) {
    const bool has_side = line.starts_with("-|") || line.starts_with("+|");
    if (line.starts_with("--- ")) {
      file = &files[line.substr(4)];
    } else if (file != nullptr && (!has_side || line.starts_with(side))) {
      file->push_back(line.substr(has_side ? side.size() : 0));
    }
  }
  return files;
}

std::vector<checker::Input> inputs_of(const Files& files) {
  std::vector<checker::Input> inputs;
  for (const auto& [path, lines] : files) {
    std::string text;
    for (std::string_view line : lines) {
      if (is_marked(line)) line = line.substr(0, line.find_last_not_of("#/ ", line.size() - 5) + 1);
      text.append(line) += '\n';
    }
    if (const auto language = workspace::language_of(path))
      inputs.push_back({{path, *language}, text});
  }
  return inputs;
}

settings::Settings settings_of(const SmallProject& project) {
  settings::Settings chosen = settings::default_settings();
  for (const std::string& flag : std::span(project.heading).subspan(2)) {
    const std::size_t equals = flag.find('=');
    std::string value = flag.substr(equals + 1);
    if (value == "{torch}") value = rules_folder() / "registry.txt";
    const auto options = settings::options();
    const auto option =
        std::ranges::find(options, flag.substr(2, equals - 2), &settings::Option::key);
    if (option == options.end()) throw std::invalid_argument("unknown option " + flag);
    if (option->prepare != nullptr) option->prepare(chosen);
    option->apply(chosen, value);
  }
  return chosen;
}

struct Verdict {
  std::vector<std::string> codes{};         // of the warnings and errors
  std::vector<std::string> marked_codes{};  // of those on a marked line
  std::vector<std::string> all_codes{};     // with the notes, each after a `~`
  std::string printed{};
};

Verdict check_side(const SmallProject& project, std::string_view side) {
  const Files files = files_of(project, side);
  const checker::Run run = checker::check(inputs_of(files), settings_of(project));
  EXPECT_EQ(run.failures, std::vector<std::string>{});
  report::Places places(run.files);
  report::Output output;
  report::write_text(output, places, report::list_of(run.findings), {});
  Verdict verdict{.printed = output.text()};
  for (const support::Finding& finding : run.findings) {
    verdict.all_codes.push_back(fmt::format("~{}", finding.diagnostic.code));
    if (finding.diagnostic.severity == Severity::Note) continue;
    const report::Place place = places.locate(finding.file, finding.diagnostic.span);
    verdict.codes.emplace_back(finding.diagnostic.code);
    const std::vector<std::string>& lines = files.at(std::string(place.path));
    if (place.begin.line <= lines.size() && is_marked(lines[place.begin.line - 1])) {
      verdict.marked_codes.emplace_back(finding.diagnostic.code);
    }
  }
  return verdict;
}

void expect_fault(const SmallProject& project, const Verdict& verdict) {
  const std::vector<std::string> expected = split(project.heading[1], '|');
  const auto is_expected = [&](const std::string& code) {
    return expected.front() == "any" || std::ranges::find(expected, code) != expected.end();
  };
  const bool has_mark = std::ranges::any_of(project.lines, is_marked);
  EXPECT_TRUE(std::ranges::any_of(has_mark ? verdict.marked_codes : verdict.codes, is_expected) ||
              std::ranges::count(verdict.all_codes, project.heading[1]) > 0)
      << "expected " << project.heading[1] << ", got:\n"
      << verdict.printed;
  if (files_of(project, "+|") != files_of(project, "-|")) {
    const Verdict repaired = check_side(project, "+|");
    EXPECT_TRUE(repaired.codes.empty()) << "once repaired:\n" << repaired.printed;
  }
}

}  // namespace

std::filesystem::path rules_folder() {
  const char* const root = std::getenv("SCHEMACHECK_SOURCE_DIR");  // NOLINT(concurrency-mt-unsafe)
  return std::filesystem::path(root != nullptr ? root : ".") / "tests" / "rules";
}

std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string run_fixture(std::string_view text) {
  const std::vector<SmallProject> projects = projects_in(text);
  EXPECT_FALSE(projects.empty()) << "the fixture is missing or empty";
  std::string printed;
  for (const SmallProject& project : projects) {
    SCOPED_TRACE(project.heading.at(0));
    const Verdict verdict = check_side(project, "-|");
    if (project.heading.at(1) == "quiet") {
      EXPECT_TRUE(verdict.codes.empty()) << verdict.printed;
    } else {
      expect_fault(project, verdict);
    }
    printed += fmt::format("=== {}\n{}", project.heading[0], verdict.printed);
  }
  return printed;
}

}  // namespace schemacheck::test

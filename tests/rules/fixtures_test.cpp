#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <schemacheck/rules.hpp>

#include "fixture.hpp"
#include "rules/file_rows.hpp"

namespace schemacheck::test {
namespace {

std::vector<std::string> codes_with_a_file() {
  std::vector<std::string> codes;
  for (const Rule& rule : detail::rules::file_rules) codes.emplace_back(rule.code);
  return codes;
}

std::string as_test_name(const testing::TestParamInfo<std::string>& file) {
  std::string name = file.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

using RuleFixture = testing::TestWithParam<std::string>;

TEST_P(RuleFixture, MatchesItsSnapshot) {
  const std::filesystem::path stem = rules_folder() / "fixtures" / GetParam();
  const std::string printed = run_fixture(read_text(stem.string() + ".txt"));
  ASSERT_NE(printed.find("[" + GetParam() + "]"), std::string::npos) << "it never fires";
  const std::string snapshot = stem.string() + ".snap";
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (std::getenv("SCHEMACHECK_UPDATE_SNAPSHOTS") != nullptr) std::ofstream(snapshot) << printed;
  EXPECT_EQ(read_text(snapshot), printed)
      << "if the change is right, run the test with SCHEMACHECK_UPDATE_SNAPSHOTS=1";
}

INSTANTIATE_TEST_SUITE_P(Each, RuleFixture, testing::ValuesIn(codes_with_a_file()), as_test_name);

/// Cases that span several rules, which have no snapshot.
using ProjectCases = testing::TestWithParam<std::string>;

TEST_P(ProjectCases, GetTheirVerdicts) {
  run_fixture(read_text(rules_folder() / "projects" / (GetParam() + ".txt")));
}

INSTANTIATE_TEST_SUITE_P(Each, ProjectCases,
                         testing::Values("bindings", "contract", "cpp-names", "definitions",
                                         "effects", "files", "results", "writes"),
                         as_test_name);

}  // namespace
}  // namespace schemacheck::test

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "marked.hpp"

namespace schemacheck::test {
namespace {

std::string pick(const std::vector<std::string>& choices) { return *rc::gen::elementOf(choices); }

std::string random_slot() {
  return pick({"Tensor", "Tensor", "int", "int", "float", "bool", "Scalar", "SymInt"}) +
         pick({"", "", "", "!", "(a!)", " (a)", "(a!->b)"}) +
         pick({"", "", "", "?", "[]", "[2]", "[ 0x2 ]", "[1e3]?", "[010]"});
}

std::string random_schema() {
  std::string text = "f(";
  for (int left = *rc::gen::inRange(1, 3); left > 0; --left) {
    text += fmt::format(
        "{} {}{}{}", random_slot(), pick({"x", " size", "out"}),
        pick({"", "", "=None", " = 1", "=0x1e", "=- 1E3", "=1E-3", "=2.0", "=010", "=[1, 0x2]"}),
        left > 1 ? pick({",", ", ", ", *, "}) : "");
  }
  return text + pick({") -> ", ")->"}) + pick({"()", "None", "( Tensor )", random_slot()});
}

using Faults = std::multiset<std::string_view>;

Faults faults_in(const std::vector<Diagnostic>& found) {
  Faults codes;
  for (const Diagnostic& one : found) {
    if (one.severity != Severity::Note) codes.insert(one.code);
  }
  return codes;
}

TEST(Fixes, ReparseSettleAndAddNoFault) {
  ValidateOptions options;
  options.rules.enable("all");
  EXPECT_TRUE(rc::check([&] {
    const Dialect dialect = *rc::gen::element(Dialect::Library, Dialect::Native);
    std::string text =
        *rc::gen::suchThat(rc::gen::resize(rc::kNominalSize, rc::gen::exec(random_schema)),
                           [](const std::string& t) { return parse(t).has_value(); });
    std::optional<Faults> before;
    for (int round = 0; round < 30; ++round) {
      const ParseResult parsed = parse(text, {.dialect = dialect});
      RC_ASSERT(parsed.has_value());
      const std::vector<Diagnostic> found = validate(*parsed, options);
      for (const Diagnostic& diagnostic : found) RC_ASSERT(diagnostic.span.end <= text.size());
      const Faults faults = faults_in(found);
      RC_LOG() << text << '\n';
      // As in torchgen, one fault of the native dialect may hide the next.
      RC_ASSERT(dialect == Dialect::Native ||
                std::ranges::includes(before.value_or(faults), faults));
      before = faults;
      const auto fixable =
          std::find_if(found.begin(), found.end(), [](const Diagnostic& d) { return d.fix; });
      if (fixable == found.end()) return;
      text = with_fix(text, fixable->fix.value_or(Fix{}));
    }
    RC_FAIL("the fixes do not settle");
  }));
}

}  // namespace
}  // namespace schemacheck::test

#include <cstdlib>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "fixes/fixes.hpp"
#include "fixes/formatting.hpp"

namespace schemacheck::fixes {
namespace {

/// Lines of prose, build scripts and code, put together from parts. None is a schema, since no
/// part is a schema's type, and no arrow follows a call but as C++ writes it.
rc::Gen<std::string> other_text() {
  const auto part = rc::gen::element<std::string>(
      "if", "NOT", "A", "project", "see", "x", "torch", "def", "pip", "2.4", "é", "(", "(", ")",
      ")", " ", " ", " ", ", ", ": ", ";", ".", "=", ">=", "[", "]", "{", "}", "\"", "'", "#", "*",
      "!", "\t", "https://a.invalid/b", " // why", "/* c */", "${X}", "p->q", "true", "=>", "\\",
      "\n", "\n", "\r\n", "\n  ", "if(A AND NOT B)\n", "foo(a b)\n", "call(p)->next();\n",
      "\ndef f(x: Tensor, n: int) -> Tensor: ...\n");
  return rc::gen::map(rc::gen::container<std::vector<std::string>>(part), [](const auto& parts) {
    std::string text;
    for (const std::string& one : parts) text += one;
    return text;
  });
}

/// The text after `--fix --unsafe-fixes` and then `fmt`.
std::string rewritten(const std::string& path, std::string text) {
  settings::Settings settings;
  settings.unsafe_fixes = true;
  checker::Job job({{{{path, workspace::Language::List, true}, text}}}, settings);
  checker::Outcome outcome = job.check();
  Refusals refusals;
  for (const Change& change : settle(job, outcome, refusals)) text = change.after;
  for (const Change& change : format_files(job.load().run, settings)) text = change.after;
  return text;
}

bool holds_over_text(void (*property)()) {
  ::setenv("RC_PARAMS", "seed=1 max_success=500 max_size=400", 0);
  return rc::check(property);
}

TEST(OtherText, IsNeverRewritten) {
  EXPECT_TRUE(holds_over_text([] {
    const auto path = *rc::gen::element<std::string>("-", "notes.txt", "CMakeLists.txt", "a.in");
    const std::string text =
        *rc::gen::scale(0.1, rc::gen::oneOf(other_text(), rc::gen::arbitrary<std::string>()));
    RC_ASSERT(rewritten(path, text) == text);
  }));
}

TEST(OtherText, StaysAsItIsInAListThatIsRepaired) {
  EXPECT_TRUE(holds_over_text([] {
    const std::string text = *rc::gen::scale(0.05, other_text());
    std::string broken;
    std::string repaired;
    for (int i = 0; i < 30; ++i) {
      broken += "f" + std::to_string(i) + "(int64_t n)->int\n";
      repaired += "f" + std::to_string(i) + "(int n) -> int\n";
    }
    RC_ASSERT(rewritten("ops.txt", broken + text) == repaired + text);
  }));
}

}  // namespace
}  // namespace schemacheck::fixes

#include <stdexcept>

#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

namespace schemacheck {
namespace {

TEST(Display, AColumnCountsCodePoints) {
  constexpr std::string_view text = "é\t漢x\r\n\xFFy";
  EXPECT_EQ(locate(text, 6), (LineColumn{1, 4}));
  EXPECT_EQ(locate(text, 4), (LineColumn{1, 3}));
  EXPECT_EQ(locate(text, 10), (LineColumn{2, 2}));
  EXPECT_EQ(locate(text, 999), (LineColumn{2, 3}));
  EXPECT_EQ(locate("", 0), (LineColumn{1, 1}));
}

TEST(Display, CaretsStandUnderTheMistake) {
  constexpr std::string_view text = "f(str s='漢e\u0301\u202E', long n=1) -> ()";
  const Diagnostic error = parse(text).diagnostics().at(0);
  EXPECT_EQ(render(text, error),
            "error[unknown-type]: unknown type `long`\n"
            " --> 1:17\n"
            "  |\n"
            "1 | f(str s='漢e\u0301\\u{202E}', long n=1) -> ()\n"
            "  |                        ^^^^\n"
            "  = help: write `int`\n"
            "fix: the text becomes\n"
            "  |\n"
            "1 | f(str s='漢e\u0301\\u{202E}', int n=1) -> ()\n"
            "  |                        ~~~\n");
  EXPECT_NE(render(text, error, {.file = "a\nb"}).find("--> a\\x0Ab:1:17"), std::string::npos);
  EXPECT_TRUE(parse(apply_fix(text, *error.fix)));
}

TEST(Display, ADiagnosticOfAnotherTextIsNeverReadOutOfBounds) {
  const Diagnostic error = parse("f(Tensor x, long n) -> ()").diagnostics().at(0);
  for (const std::size_t width : {0, 1, 140}) {
    const std::string shown = render("f(", error, {.width = width});
    EXPECT_TRUE(shown.starts_with("error[unknown-type]") && !shown.ends_with("~\n")) << shown;
  }
  EXPECT_THROW((void)apply_fix("f(", *error.fix), std::invalid_argument);
  EXPECT_THROW((void)apply_fix("abc", {true, {{{1, 3}, ""}, {{2, 3}, ""}}}), std::invalid_argument);
}

TEST(Version, TheMacrosAgree) {
  EXPECT_EQ(fmt::format("{}.{}.{}", SCHEMACHECK_VERSION_MAJOR, SCHEMACHECK_VERSION_MINOR,
                        SCHEMACHECK_VERSION_PATCH),
            SCHEMACHECK_VERSION);
}

}  // namespace
}  // namespace schemacheck

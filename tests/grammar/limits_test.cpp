#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

#include "tests/grammar/cases.hpp"

namespace schemacheck {
namespace {

using cases::repeated;

void expect_one(const std::string& text, std::string_view code, Span span,
                const ParseOptions& options = {}) {
  const std::vector<Diagnostic> errors = parse(text, options).diagnostics();
  ASSERT_EQ(errors.size(), 1U) << text.substr(0, 80);
  EXPECT_EQ(errors[0].code, code);
  EXPECT_EQ(std::pair(errors[0].span.begin, errors[0].span.end), std::pair(span.begin, span.end));
}

std::string taking(const std::string& type) { return "f(" + type + " x) -> ()"; }

std::string nested(std::string_view open, std::size_t depth) {
  return repeated(open, depth) + "int" + repeated(")", depth);
}

TEST(Limits, Length) {
  std::string text = "f() -> ()";
  text.resize(65536, '\n');
  EXPECT_TRUE(parse(text));
  expect_one(text + ' ', "schema-too-long", {65536, 65537});
  expect_one("f() -> () # é", "schema-too-long", {12, 14}, {.max_bytes = 13});
  expect_one("f() -> () # é\xAB\x8A\x9A", "schema-too-long", {16, 17}, {.max_bytes = 16});
  expect_one("f() -> () # é\xAB", "schema-too-long", {12, 14}, {.max_bytes = 12});
}

TEST(Limits, NestingCountsContainersAndSuffixes) {
  EXPECT_TRUE(parse(taking(nested("(", 64))));
  expect_one(taking(nested("(", 65)), "nesting-too-deep", {66, 67});
  EXPECT_TRUE(parse(taking(nested("Future(", 64))));
  expect_one(taking(nested("Future(", 65)), "nesting-too-deep", {456, 457});
  EXPECT_TRUE(parse(taking("int" + repeated("[]", 64))));
  expect_one(taking("int" + repeated("[]", 65)), "nesting-too-deep", {133, 135});
  EXPECT_TRUE(parse(taking("int" + repeated("?", 64))));
  expect_one(taking("int" + repeated("?", 65)), "nesting-too-deep", {69, 70});
  EXPECT_TRUE(parse(taking("(int[])[2]"), {.max_depth = 3}));
  expect_one(taking("(int[])[2]?"), "nesting-too-deep", {12, 13}, {.max_depth = 3});
}

TEST(Limits, NoOptionLetsNestingExhaustTheStack) {
  expect_one("f(" + repeated("(", 1'000'000), "nesting-too-deep", {258, 259},
             {.max_bytes = UINT32_MAX, .max_depth = UINT32_MAX});
}

TEST(Limits, RepeatedDefault) {
  EXPECT_EQ(parse("f(int[1024] x=1) -> ()")->arguments()[0].default_value()->elements().size(),
            1024U);
  expect_one("f(int[1025] x=1) -> ()", "repeat-too-large", {6, 10});
  expect_one("f(int[2147483648] x=1) -> ()", "repeat-too-large", {6, 16},
             {.max_repeat = UINT32_MAX});
  EXPECT_TRUE(parse("f(int[2147483647] x) -> ()"));
}

TEST(Limits, UnionMembers) {
  const auto union_of = [](int count) {
    std::string type = "Union(int";
    for (int i = 1; i < count; ++i) type += fmt::format(", __torch__.torch.classes.n.C{}", i);
    return type + ")";
  };
  EXPECT_TRUE(parse(taking(union_of(128))));
  const auto size = static_cast<std::uint32_t>(union_of(129).size());
  expect_one(taking(union_of(129)), "union-too-large", {2, 2 + size});
  // Each `?` merges the members again, and a schema of this length has room for eight rounds.
  EXPECT_TRUE(parse(taking(union_of(127) + repeated("?", 7))));
  expect_one(taking(union_of(127) + repeated("?", 8)), "union-too-large",
             {2, static_cast<std::uint32_t>(2 + union_of(127).size() + 8)});
  EXPECT_TRUE(parse(taking("Union(str" + repeated(", int", 10'000) + ")")));
}

}  // namespace
}  // namespace schemacheck

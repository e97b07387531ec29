#include <optional>
#include <string_view>

#include <gtest/gtest.h>

#include <schemacheck/call.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/registry.hpp>

namespace schemacheck {
namespace {

TEST(BindCall, FillsInDefaults) {
  const auto schema = parse("blur(Tensor x, int radius=2, *, bool wrap=False) -> Tensor");
  const BindResult result = bind_call(*schema, {.arguments = {{"wrap", "bool"}, {}}});
  ASSERT_TRUE(result);
  const auto bound = result.binding.value_or(Binding{}).arguments;
  ASSERT_EQ(bound.size(), 3U);
  EXPECT_EQ(bound[0].argument, 1U);
  EXPECT_EQ(bound[1].argument, std::nullopt);
  EXPECT_EQ(bound[1].parameter.name(), "radius");
  EXPECT_EQ(bound[2].argument, 0U);
}

TEST(BindCall, NamesTheArgumentAtFault) {
  using Kind = CallMismatch::Kind;
  struct Row {
    std::string_view schema;
    Call call;
    Kind kind;
    std::optional<std::size_t> argument;
    std::optional<std::size_t> parameter;
    std::string_view message;
  };
  const Row rows[] = {
      {"f(int a) -> ()",
       {{{}, {}}},
       Kind::TooManyArguments,
       1,
       {},
       "`f` takes at most 1 argument, but the call passes 2"},
      {"f(int a, *, int b) -> ()",
       {{{}, {}}},
       Kind::KeywordOnly,
       1,
       1,
       "`f` takes `b` by keyword only, but it is passed by position"},
      {"f(int radius) -> ()",
       {{{"raduis"}}},
       Kind::UnknownKeyword,
       0,
       {},
       "`f` has no argument `raduis`; did you mean `radius`?"},
      {"f(int a, int b=1) -> ()", {{{}, {"a"}}}, Kind::GivenTwice, 1, 0, "`f` gets `a` twice"},
      {"f.x(int a, int b) -> ()",
       {{{}}},
       Kind::MissingArgument,
       {},
       1,
       "`f.x` needs `b`, which the call does not pass"},
      {"f(int[] a) -> ()",
       {{{"", "int"}}},
       Kind::WrongType,
       0,
       0,
       "`f` takes `a` as `int[]`, but the call passes `int`"},
      {"f(int a) -> ()",
       {{{"", "int?"}}},
       Kind::WrongType,
       0,
       0,
       "`f` takes `a` as `int`, but the call passes `int?`"},
      {"f(int a) -> ()",
       {{{"", "int, int"}}},
       Kind::InvalidType,
       0,
       0,
       "`f` takes `a` as `int`, but the call passes `int, int`, which is not a type"},
      {"f() -> (Tensor, Tensor, Tensor)",
       {{}, 4},
       Kind::ResultCount,
       {},
       {},
       "`f` returns 3 values, but the call expects 4"},
      {"f() -> (int, ...)",
       {{}, 0},
       Kind::ResultCount,
       {},
       {},
       "`f` returns at least 1 value, but the call expects 0"},
  };
  for (const Row& row : rows) {
    const auto schema = parse(row.schema);
    const BindResult result = bind_call(*schema, row.call);
    EXPECT_FALSE(result);
    ASSERT_EQ(result.mismatches.size(), 1U) << row.schema;
    EXPECT_EQ(result.mismatches[0].kind, row.kind) << row.message;
    EXPECT_EQ(result.mismatches[0].argument, row.argument) << row.message;
    EXPECT_EQ(result.mismatches[0].parameter, row.parameter) << row.message;
    EXPECT_EQ(result.mismatches[0].message, row.message);
  }
}

TEST(Registry, FindsOverloadsAndPicksTheFirstThatFits) {
  Registry registry;
  EXPECT_TRUE(registry.add(*parse("gain.by(Tensor x, Tensor by) -> Tensor"), "lab"));
  EXPECT_TRUE(registry.add(*parse("lab::gain(Tensor x, float by) -> Tensor"), "other"));
  EXPECT_FALSE(registry.add(*parse("lab::gain.by() -> ()")));
  EXPECT_EQ(registry.size(), 2U);
  EXPECT_EQ(registry.find("lab::gain", "default"), registry.find("lab::gain"));
  EXPECT_EQ(registry.find("gain"), nullptr);
  EXPECT_TRUE(registry.overloads("lab::loss").empty());

  const auto overloads = registry.overloads("lab::gain");
  const BindResult picked = bind_call(overloads, {.arguments = {{}, {"", "int"}}});
  ASSERT_TRUE(picked);
  EXPECT_EQ(picked.binding.value_or(Binding{}).schema, registry.find("lab::gain"));

  const BindResult refused = bind_call(overloads, {.arguments = {{}, {"", "str"}}});
  EXPECT_FALSE(refused);
  ASSERT_EQ(refused.mismatches.size(), 2U);
  EXPECT_EQ(refused.mismatches[0].schema, registry.find("lab::gain", "by"));
}

}  // namespace
}  // namespace schemacheck

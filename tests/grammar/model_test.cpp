#include <unordered_set>

#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

#include "tests/grammar/cases.hpp"

namespace schemacheck {
namespace {

Schema script(std::string_view text) { return *parse(text, {.dialect = Dialect::Script}); }

TEST(Model, EveryPartHasItsSpanAndOutlivesTheText) {
  const Schema schema = *parse(std::string(
      " lab::pool.out(Tensor(a|b!)[]? xs , *, int[ 2 ] hw=[0x10, - 3]) -> (int n, Tensor) "));
  const auto at = [&](Span span) { return span.in(schema.text()); };
  EXPECT_EQ(at(schema.name_span()), "lab::pool");
  EXPECT_EQ(schema.namespace_name(), "lab");
  EXPECT_EQ(schema.base_name(), "pool");
  EXPECT_EQ(at(schema.overload_span()), "out");
  EXPECT_EQ(at(schema.returns_span()), "(int n, Tensor)");
  EXPECT_EQ(schema.span(), (Span{1, static_cast<std::uint32_t>(schema.text().size() - 1)}));
  EXPECT_TRUE(schema.is_mutable());

  const Argument xs = schema.arguments()[0];
  EXPECT_EQ(at(xs.span()), "Tensor(a|b!)[]? xs");
  EXPECT_EQ(xs.type().spelling(), "Tensor(a|b!)[]?");
  EXPECT_EQ(xs.type().elements()[0].elements()[0].spelling(), "Tensor(a|b!)");
  EXPECT_TRUE(xs.is_write() && !xs.is_out() && xs.alias()->before().empty());
  EXPECT_EQ(at(xs.alias()->element()->span()), "(a|b!)");
  EXPECT_EQ(at(xs.alias()->element()->before()[1].span()), "b");

  const Argument hw = schema.arguments()[1];
  EXPECT_TRUE(hw.is_kwarg_only());
  EXPECT_EQ(at(hw.list_size_span()), "2");
  const Range<Value> values = hw.default_value()->elements();
  EXPECT_EQ(std::pair(values[0].spelling(), values[0].integer()),
            std::pair(std::string_view("0x10"), 0L));
  EXPECT_EQ(std::pair(values[1].spelling(), values[1].integer()),
            std::pair(std::string_view("- 3"), -3L));
  EXPECT_EQ(schema.returns()[0].name(), "n");
  EXPECT_EQ(at(schema.returns()[1].span()), "Tensor");
}

TEST(Model, DroppedAnnotationsAreListedInOrder) {
  const Schema schema = script("f((Tensor(a!), Tensor![]) x) -> Future(Tensor(b))");
  std::string dropped;
  for (const Alias alias : schema.dropped_aliases()) dropped += alias.span().in(schema.text());
  EXPECT_EQ(dropped, "(a!)!(b)");
  EXPECT_FALSE(schema.is_mutable());
}

TEST(Model, ViewsSurviveAMoveAndCopiesAreIndependent) {
  std::optional<Schema> original = script("f(str s=\"a\\tb\") -> ()");
  const Argument argument = original->arguments()[0];
  const Schema copy = *original;
  std::optional<Schema> moved = std::move(*original);
  original.reset();
  EXPECT_EQ(argument.default_value()->string(), "a\tb");
  moved.reset();
  EXPECT_EQ(copy.arguments()[0].default_value()->string(), "a\tb");
}

TEST(Model, EqualityIsPyTorchs) {
  const auto distinct = [](const std::string& left, const std::string& right) {
    return std::unordered_set<Schema>{script("f(" + left + ") -> ()"),
                                      script("f(" + right + ") -> ()")}
               .size() == 2;
  };
  EXPECT_FALSE(distinct("SymInt[] x", "int[] x"));
  EXPECT_FALSE(distinct("t x", "u x"));
  EXPECT_FALSE(distinct("Tensor(a|b|c) x", "Tensor(c|a|b|a) x"));
  EXPECT_FALSE(distinct("int[2] x=1", "int[2] x=[Mean, 1]"));
  EXPECT_FALSE(distinct("Scalar x", "Union(complex, int, float) x"));
  EXPECT_TRUE(distinct("Tensor(a) x", "Tensor(b) x"));
  EXPECT_TRUE(distinct("Scalar x=1", "Scalar x=1.0"));
  EXPECT_TRUE(distinct("int x", "*, int x"));
  EXPECT_TRUE(distinct("int[2] x", "int[] x"));
  EXPECT_TRUE(distinct("int x", "int x, ..."));
}

TEST(Model, FormatKeepsSpellingAndOnlyMendsSpacing) {
  const Schema schema =
      script("a :: b( Tensor !x,int[ ]r = [ Mean,-  1 ] ,*,Tensor( a->* )y,float e=1e-5 )->( t )");
  EXPECT_EQ(fmt::format("{}", schema),
            "a::b(Tensor! x, int[] r=[Mean, -1], *, Tensor(a -> *) y, float e=1e-5) -> (t)");
}

TEST(Model, NonAsciiStringsAreNotGarbled) {
  EXPECT_EQ(torch_string(script("f(str s=\"é\\377\") -> ()")), "f(str s=\"é\\377\") -> ()");
}

TEST(Model, AReusedParserGivesTheSameResultsWhateverCameBefore) {
  const std::string large = "f(" + cases::repeated("Tensor(a!)[]? x, ", 2000) + "int y=1) -> ()";
  Parser parser;
  const Schema kept = *parser.parse("g(Tensor! x) -> int");
  for (const std::string& text :
       {large, std::string("f(int a b"), std::string("h(Tensor! x) -> ()"), large}) {
    const ParseResult& reused = parser.parse(text);
    const ParseResult fresh = parse(text);
    ASSERT_EQ(reused.has_value(), fresh.has_value());
    EXPECT_EQ(reused.diagnostics().size(), fresh.diagnostics().size());
    EXPECT_TRUE(!fresh || *reused == *fresh);
  }
  EXPECT_EQ(format(*parser.parse(parser.parse("  k(\nint a) -> ()")->text().substr(1))),
            "k(int a) -> ()");
  EXPECT_EQ(format(kept), "g(Tensor! x) -> int");
}

}  // namespace
}  // namespace schemacheck

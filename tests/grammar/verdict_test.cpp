#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

#include "tests/grammar/cases.hpp"

namespace schemacheck {
namespace {

TEST(Accepted, PrintsAsPyTorchAndFormatsToAnEqualSchema) {
  const auto rows = cases::read_table("accepted.tsv");
  ASSERT_GT(rows.size(), 30U);
  for (const auto& row : rows) {
    SCOPED_TRACE(row[0]);
    const ParseResult parsed = parse(row[0]);
    ASSERT_TRUE(parsed) << parsed.diagnostics()[0].message;
    EXPECT_EQ(torch_string(*parsed), row.back());
    const std::string formatted = format(*parsed);
    EXPECT_EQ(formatted.find('\n'), std::string::npos);
    const ParseResult again = parse(formatted);
    ASSERT_TRUE(again) << formatted;
    EXPECT_TRUE(*again == *parsed);
    EXPECT_EQ(again->hash(), parsed->hash());
    EXPECT_EQ(format(*again), formatted);
  }
}

TEST(Refused, EachMistakeGivesOneErrorAtItsPlaceWithItsRepair) {
  const auto rows = cases::read_table("refused.tsv");
  ASSERT_GT(rows.size(), 200U);
  for (const auto& row : rows) {
    const std::string text = cases::unmarked(row[1]);
    const std::vector<Diagnostic> errors = parse(text).diagnostics();
    std::vector<std::string> actual{"accepted", cases::marked(text, errors)};
    if (!errors.empty()) actual[0] = errors[0].code;
    // Closing a list that is cut short is a guess, and does not yet give a whole schema.
    if (!errors.empty() && errors[0].fix && !row[1].ends_with("a«»")) {
      actual.emplace_back(errors[0].fix->safe ? "safe" : "guess");
      actual.push_back(cases::fixed(text, *errors[0].fix));
      EXPECT_TRUE(parse(actual.back())) << actual.back();
    }
    EXPECT_EQ(actual, row);
  }
}

TEST(Refused, ForeignTypesAreRepairedWhereTypeVariablesAreAllowedToo) {
  for (const auto& [written, repaired] : std::vector<std::pair<std::string, std::string>>{
           {"f(«list[int]» a) -> ()", "f(int[] a) -> ()"},
           {"f(«std::vector<double>» a) -> ()", "f(float[] a) -> ()"},
           {"f(«const Tensor&» a) -> ()", "f(Tensor a) -> ()"},
           {"f(«a: int») -> ()", "f(int a) -> ()"}}) {
    const std::string text = cases::unmarked(written);
    const auto errors = parse(text, {.dialect = Dialect::Script}).diagnostics();
    ASSERT_EQ(cases::marked(text, errors), written);
    EXPECT_EQ(cases::fixed(text, errors[0].fix.value()), repaired);
  }
}

TEST(Recovery, ReportsEachIndependentMistakeOnce) {
  for (const char* written : {
           "f.«default»(«double» a=1.0«f», Tensor «in», bool b=«true») -> «void»",
           "f(Tensor a «Tensor» b, Tensor?«!» c, int[] d=[«x», «1.5»]«,») «=>» int«;»",
           "f(Dict(«Foo», «Bar») a, (int «x») b, int c=«=»1) -> («Baz», int«»",
           "f(«List[int]» a«，» str s=«“»x”, int n=«@») «→» «Tensr»",
           "f(int a=1, «@», int b) -> ()",
           "f(Union(«Foo», int) a, «Foo»? b=[1]) -> ()",
       }) {
    const std::string text = cases::unmarked(written);
    EXPECT_EQ(cases::marked(text, parse(text).diagnostics()), written);
  }
}

TEST(Recovery, MessagesSayWhatWasExpectedAndWhatWasFound) {
  EXPECT_EQ(parse("f(int a int b) -> ()").diagnostics().at(0).message,
            "expected `,` or `)`, found `int`");
  EXPECT_EQ(parse("f(int a)").diagnostics().at(0).message,
            "expected `->` and the returns, found the end of the schema");
  EXPECT_EQ(parse("f(int a\xFF) -> ()").diagnostics().at(0).message,
            "expected ASCII, found `\\xFF`");
}

TEST(Recovery, EveryErrorOfALongSchemaIsReported) {
  EXPECT_EQ(parse("f(" + cases::repeated("double a, ", 5000) + "int b) -> ()").diagnostics().size(),
            5000U);
}

TEST(Names, BareOperatorNames) {
  EXPECT_EQ(*parse_name("lab :: blur.out"), (OperatorName{"lab::blur", "out"}));
  EXPECT_EQ(*parse_name("blur"), (OperatorName{"blur", ""}));
  for (const char* written : {"blur«(»)", "blur.«default»", "«if»", "«»", "a::b«:»:c"}) {
    const std::string text = cases::unmarked(written);
    EXPECT_EQ(cases::marked(text, parse_name(text).diagnostics()), written);
  }
}

TEST(Dialects, TypeVariablesNeedScriptOrPyTorchsOwnPrefix) {
  EXPECT_TRUE(parse("lab::f(t a) -> t", {.dialect = Dialect::Script}));
  EXPECT_TRUE(parse("prim::f(t a) -> t"));
  for (const char* written : {" aten::f(«t» a) -> ()", "prims::f(«t» a) -> ()"}) {
    const std::string text = cases::unmarked(written);
    EXPECT_EQ(cases::marked(text, parse(text).diagnostics()), written);
  }
}

TEST(Dialects, OpaqueTypesComeFromTheOptionsAndShadowBuiltInOnes) {
  const ParseResult parsed =
      parse("f(lab . Queue(a!)[] q, Stream s) -> ()", {.opaque_types = {"lab.Queue", "Stream"}});
  ASSERT_TRUE(parsed);
  EXPECT_EQ(torch_string(*parsed), "f(PyObject(a!)[] q, PyObject s) -> ()");
  EXPECT_EQ(parsed->arguments()[0].type().elements()[0].name(), "lab.Queue");
}

TEST(Releases, AMessageNamesTheReleasesThatRefuse) {
  const auto message = [](std::string_view text, std::string_view releases) {
    const auto errors = parse(text, {.torch = parse_torch_range(releases).value()}).diagnostics();
    return errors.empty() ? ""
                          : cases::marked(std::string(text), errors) + ": " + errors[0].message;
  };
  EXPECT_EQ(message("f(SymBool b) -> ()", "2.9..2.14"), "");
  EXPECT_EQ(message("f(SymBool b) -> ()", "2.4..2.14"),
            "f(«SymBool» b) -> (): the type `SymBool` is refused by PyTorch 2.4 to 2.8");
  EXPECT_EQ(message("f(Await(int) a) -> ()", "1.13..2.1"),
            "f(«Await»(int) a) -> (): the type `Await` is refused by PyTorch 1.13");
  EXPECT_EQ(
      message("f(PyObject o) -> ()", "2.10..2.14"),
      "f(«PyObject» o) -> (): the type `PyObject` is refused by PyTorch 2.10 and 2.13 to 2.14");
  EXPECT_EQ(message("f(double x) -> ()", "2.1..2.5"),
            "f(«double» x) -> (): unknown type `double` in PyTorch 2.4 to 2.5");
}

TEST(Releases, OnlyKnownRangesAreRead) {
  EXPECT_EQ(parse_torch_range("2.8.1"), (TorchRange{{2, 8}, {2, 8}}));
  EXPECT_EQ(parse_torch_range("1.13..2.10"), (TorchRange{{1, 13}, {2, 10}}));
  for (const char* text : {"2.8.0+cu128", "2.8.0a0+git1f2e3d4.nv25.06", "2.8.0.dev20250101+rocm6.4",
                           "2.8.0rc1", "2.8.0.post100", "2.8+cpu", "2.8.0+cpu..2.8.1+cpu"}) {
    EXPECT_EQ(parse_torch_range(text), (TorchRange{{2, 8}, {2, 8}})) << text;
  }
  for (const char* text : {"2.8.0+", "2.8.0a", "2.8.0.1", "2.8.0+cpu 2.9", "", "2", "2.", "1.12",
                           "1.14", "2.15", "2.8..2.4", "2.4..", "2.8x", "-2.8"}) {
    EXPECT_FALSE(parse_torch_range(text)) << text;
  }
}

}  // namespace
}  // namespace schemacheck

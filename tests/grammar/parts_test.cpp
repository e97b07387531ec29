#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

#include "tests/grammar/cases.hpp"

namespace schemacheck {
namespace {

/// The schema's text, or the parts' text with each mistake marked.
std::string built(const SchemaParts& parts) {
  const ParseResult result = build(parts);
  return result ? std::string(result->text()) : cases::marked(parts.text(), result.diagnostics());
}

TEST(Parts, MakeASchema) {
  const SchemaParts parts{
      .name = "lab::pool",
      .overload = "out",
      .arguments = {{.type = "Tensor?", .name = "out", .alias = "a!", .kwarg_only = true},
                    {.type = "Tensor[]", .name = "xs", .alias = "!"},
                    {.type = " int [2] ", .name = "size", .default_value = "3"}},
      .returns = {{.type = "(int,int)"}}};
  EXPECT_EQ(built(parts),
            "lab::pool.out(Tensor![] xs, int[2] size=3, *, Tensor(a!)? out) -> ((int, int))");
  EXPECT_EQ(built({.name = "f"}), "f() -> ()");
  EXPECT_EQ(built({.name = "f", .is_vararg = true, .is_varret = true}), "f(...) -> ...");
}

TEST(Parts, EditASchema) {
  SchemaParts parts = parts_of(*parse("f(Tensor(a) x, Tensor y, int n=Mean, *, bool b) -> Tensor"));
  parts.find("x")->type = "Tensor[]";
  parts.find("y")->alias = "b!";
  parts.find("n")->name = "reduction";
  parts.arguments.push_back({.type = "float", .name = "eps", .default_value = "1e-5"});
  EXPECT_EQ(parts.find("n"), nullptr);
  EXPECT_EQ(
      built(parts),
      "f(Tensor(a)[] x, Tensor(b!) y, int reduction=Mean, float eps=1e-5, *, bool b) -> Tensor");
}

TEST(Parts, OfEverySchemaOfTheTableGiveItBack) {
  for (const auto& row : cases::read_table("accepted.tsv")) {
    const Schema schema = *parse(row[0]);
    const ParseResult again = build(parts_of(schema));
    ASSERT_TRUE(again) << row[0];
    EXPECT_TRUE(*again == schema) << row[0];
    EXPECT_EQ(torch_string(*again), torch_string(schema));
  }
}

TEST(Parts, ThatAreWrongOrSpillAreDiagnostics) {
  const auto with = [](const ArgumentParts& argument) {
    return built({.name = "f", .arguments = {argument}});
  };
  EXPECT_EQ(with({"Tensr", "x"}), "f(«Tensr» x) -> ()");
  EXPECT_EQ(with({"int", "x", "true"}), "f(int x=«true») -> ()");
  EXPECT_EQ(with({"int", "x, int y"}), "f(«int x, int y») -> ()");
  EXPECT_EQ(with({"int", "x=1"}), "f(«int x=1») -> ()");
  EXPECT_EQ(with({"int x", ""}), "f(«int x») -> ()");
  EXPECT_EQ(with({"*, int", "x"}), "f(«*, int x») -> ()");
  EXPECT_EQ(with({"...", ""}), "f(«...») -> ()");
  EXPECT_EQ(with({"int", "x", "1) -> int #"}), "f(«int x=1) -> int #») -> ()");
  EXPECT_EQ(with({"Tensor", "x", {}, "a)[](b"}), "f(«Tensor(a)[](b) x») -> ()");
  EXPECT_EQ(built({.name = "f.out"}), "«f.out»() -> ()");
  EXPECT_EQ(built({.name = "f", .returns = {{"int, int"}, {"int"}}}), "f() -> («int, int», int)");
}

}  // namespace
}  // namespace schemacheck

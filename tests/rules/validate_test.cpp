#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "marked.hpp"

namespace schemacheck::test {
namespace {

// Each case is one argument of an operator that is otherwise clean.
void expect_arguments(const std::vector<Case>& cases) {
  for (const Case& argument : cases) {
    const std::string marked = fmt::format("f({}) -> int", argument.marked);
    const std::size_t cut = argument.repair.find(' ') + 1;
    const std::string repair = argument.repair.empty()
                                   ? ""
                                   : fmt::format("{}f({}) -> int", argument.repair.substr(0, cut),
                                                 argument.repair.substr(cut));
    expect_cases({{argument.code, marked, repair}});
  }
}

TEST(Rules, MisreadNumber) {
  const char* code = "misread-number";
  expect_arguments({
      {code, "int n=«0x2A»", "safe int n=42"},
      {code, "int n=«- 0X10»", "safe int n=-16"},
      {code, "int n=«0x1e»", "safe int n=30"},
      {code, "int n=«-0x8000000000000000»", "safe int n=-9223372036854775808"},
      {code, "int n=«0x8000000000000000»"},
      {code, "int n=«2E3»", "safe int n=2000"},
      {code, "int n=«2E-3»"},
      {code, "float? eps=«1E-6»", "safe float? eps=1e-6"},
      {code, "Scalar s=«1E999»"},
      {code, "int mode=«0644»", "guess int mode=420"},
      {code, "int[] n=[1, «0x10»]", "safe int[] n=[1, 16]"},
      {code, "int[3] n=«0x10»", "safe int[3] n=16"},
      {code, "complex z=«25»"},
      {code, "complex[] z=[1j, «2.5»]"},
      {code, "Device d=«\"cuda:300\"»"},
      {code, "Device d=«'cuda:255'»"},
      {code, "int[«0x2»] n=1", "safe int[2] n=1"},
      {code, "int[«0x2»] n=\"a\""},
      {code, "int[«1e4»] n=1"},
      {code, "int[«2.5»] n"},
      {code, "int[«4294967299»] n"},
      {"", "int a=007, int b=09, int c=0x0, int d=1E0, int e=Mean, int f=-9223372036854775808"},
      {"", "float a=0x10, float b=1E3, complex c=2j, complex d=0.0, Device e=\"cuda:127\""},
  });
  expect_cases({{code, "f() -> int[«0x3»]", "safe f() -> int[3]"}});
}

TEST(Rules, DefaultType) {
  const char* code = "default-type";
  expect_arguments({
      {code, "int n=«2.5»"},
      {code, "SymInt? n=«1e3»", "safe SymInt? n=1000"},
      {code, "bool b=«0»", "safe bool b=False"},
      {code, "bool b=«2»"},
      {code, "int n=«True»"},
      {code, "str s=«None»", "guess str? s=None"},
      {code, "Generator g=«None»", "guess Generator? g=None"},
      {code, "Scalar s=«\"one\"»"},
      {code, "Tensor? t=«0»"},
      {code, "int[2]? n=«1»"},
      {code, "Device? d=«\"cpu\"»"},
      {code, "Union(int, str)? u=«0.5»"},
      {code, "ScalarType? t=«strided»"},
      {code, "ScalarType t=«47»"},
      {code, "Layout l=«long»"},
      {code, "Layout l=«8»"},
      {code, "MemoryFormat[] m=[0, «Mean»]"},
      {code, "MemoryFormat m=«-1»"},
      {"", "ScalarType t=46, Layout? l=strided, MemoryFormat m=3, int dtype=long"},
      {"",
       "float a=1, Scalar b=1, Scalar c=True, Any? d=1, Union(int, str)? e=\"\", ScalarType "
       "t=long"},
  });
}

TEST(Rules, NamesAndOrder) {
  expect_cases({
      {"duplicate-argument", "f(int a, int b, *, float «a») -> int"},
      {"duplicate-argument", "f(int a) -> (int a, int, int, int «a»)"},
      {"required-after-default", "f(int a=1, Tensor?[] «b», int[] c) -> int"},
      {"", "f(int a=1, *, int[] b) -> int"},
      {"python-keyword", "f(Tensor! x, *, int «yield») -> ()"},
      {"python-keyword", "f(Tensor x, int «from») -> Tensor"},
      {"python-keyword", "f(Tensor «self», Tensor input) -> Tensor"},
      {"", "f(Tensor self, Tensor inputs, int from_) -> Tensor"},
  });
}

TEST(Rules, Aliases) {
  expect_cases({
      {"dropped-annotation", "f((Tensor«!», int) pair) -> ()"},
      {"dropped-annotation", "f(Future(Tensor«(a)»[]) x) -> Tensor(a)"},
      {"dropped-annotation", "f(Tensor«(a!)»[](b) xs) -> ()"},
      {"dropped-annotation", "f(Tensor«(a!)»[][](b) xs) -> ()"},
      {"unbound-alias", "f(Tensor(a!) x) -> Tensor(«b»!)"},
      {"", "aten::f(Tensor(a) x) -> Tensor(a|b)"},
      {"", "aten::f(...) -> Tensor(a)"},
      {"", "aten::f(int[](a!) x, int[](a!) y) -> ()"},
      {"unbound-alias", "f(Tensor! x) -> Tensor«!»"},
      {"unbound-alias", "f(Tensor x) -> Tensor(«a»)[]"},
      {"", "aten::f(Tensor(a -> b) x, Tensor(c)[] y) -> (Tensor(b), Tensor(c), Tensor(*))"},
      {"shared-alias", "f(Tensor(a!)[] x, Tensor(b) y, Tensor(«a»!)? z) -> ()",
       "guess f(Tensor(a!)[] x, Tensor(b) y, Tensor(c!)? z) -> ()"},
      {"shared-alias", "aten::f(Tensor(a!) x, Tensor(«a»!) y) -> Tensor(a!)"},
      {"", "f(Tensor! x, Tensor! y, Tensor(a!)[](a!) z, Tensor(a) w) -> ()"},
  });
}

TEST(Rules, Effects) {
  expect_cases({
      {"no-effect", "f(Dict(str, Tensor?[]) x) -> «()»"},
      {"", "f(int seed) -> ()"},
      {"", "f(Tensor x) -> ..."},
      {"", "f(__torch__.torch.classes.c10d.ProcessGroup group, Tensor x) -> ()"},
      {"none-return", "f(int seed) -> («NoneType»)", "safe f(int seed) -> ()"},
      {"aliased-return", "f(Tensor(a) x) -> Tensor«(a)»[]"},
      {"aliased-return", "f(Tensor«(a)» x) -> Tensor"},
      {"aliased-return", "f(*, Tensor(a!) y) -> Tensor«(a!)»"},
      {"", "f.out(Tensor x, *, Tensor(a!) y) -> Tensor(a!)"},
      {"unsupported-mutation", "f(Tensor«(a!)»[][] x) -> ()"},
      {"unsupported-mutation", "f(Tensor! x) -> (Tensor, «Tensor?», int)"},
      {"", "f(Tensor! handle) -> str"},
      {"", "f(Tensor(a!)?[]? x, Tensor[](b!) y) -> (Tensor, Tensor)"},
  });
}

TEST(Rules, CustomOperatorWarningsAreQuietInPyTorchsOwnNamespaces) {
  const std::string text = "f(int! from, Tensor(a) x) -> Tensor(a)";
  EXPECT_EQ(findings(text).size(), 3);
  for (const std::string name : {"aten", "prim", "prims"}) {
    EXPECT_TRUE(findings(fmt::format("{}::{}", name, text)).empty());
    EXPECT_TRUE(findings(text, {.library_namespace = name}).empty());
  }
}

TEST(Rules, Namespace) {
  expect_cases(
      {{"namespace-mismatch", "«labs»::f() -> int", "guess f() -> int"}, {"", "lab::f() -> int"}},
      {.library_namespace = "lab"});
}

TEST(Rules, Tags) {
  const char* code = "tag-mismatch";
  expect_cases({{"", "f(*, Tensor(a!) p, Tensor(b!) q) -> (Tensor(a!), Tensor(b!))"},
                {code, "f«(Tensor x)» -> Tensor"},
                {code, "f(Tensor(a!) «x») -> Tensor(a!)"},
                {code, "f(*, «Tensor(a!)?» x) -> Tensor(a!)"},
                {code, "f(*, Tensor(a!) x) -> «()»"},
                {code, "f(*, Tensor(a!) p, Tensor(b!) q) -> («Tensor(b!)», Tensor(a!))"}},
               {.has_out_tag = true});
  expect_cases({{"", "f(Tensor(a!) x, int n) -> Tensor(a!)"},
                {code, "f(«int n», Tensor(a!) x) -> Tensor(a!)"},
                {code, "f(Tensor(a!) x, Tensor«(b!)» y) -> Tensor(a!)"},
                {code, "f(Tensor! x) -> «Tensor!»"}},
               {.has_inplace_tag = true});
  expect_cases({{code, "«f»(Tensor(a!) x) -> Tensor(a!)"}},
               {.torch = {{2, 12}, {2, 14}}, .has_inplace_tag = true});
}

TEST(Rules, StyleIsOffUntilChosen) {
  EXPECT_TRUE(findings("f(int size, Tensor out) -> int").empty());
  ValidateOptions options;
  ASSERT_TRUE(options.rules.enable("style"));
  expect_cases(
      {{"prefer-symint", "f(«int»[]? out_shape) -> int", "guess f(SymInt[]? out_shape) -> int"},
       {"output-name", "f(Tensor(a!) x, Tensor? «dst») -> ()",
        "guess f(Tensor(a!) x, Tensor(b!)? dst) -> ()"},
       {"", "f(int dim, SymInt size, Tensor attention_out) -> int"},
       {"", "f_backward(Tensor out) -> Tensor"}},
      options);
}

TEST(Rules, ARuleStandsInForADisabledOneThatItDefersTo) {
  ValidateOptions options;
  ASSERT_TRUE(options.rules.disable("unbound-alias"));
  expect_cases({{"aliased-return", "f(Tensor x) -> Tensor«(a)»"}}, options);
}

TEST(Rules, ADefaultYieldsOnlyToItsOwnMisreading) {
  const std::vector<Diagnostic> found = findings("f(int a=0x1e, int b=2.5) -> int");
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].code, "misread-number");
  EXPECT_EQ(found[1].code, "default-type");
}

TEST(Rules, FindEveryRepeatInAWideSchema) {
  std::string text = "f(";
  for (int i = 0; i < 1000; ++i) text += fmt::format("Tensor(s{0}!) x{0}, ", i % 900);
  EXPECT_EQ(findings(text + "int n) -> ()").size(), 200);
}

TEST(Registry, SaysWhichSchemaEachDiagnosticBelongsTo) {
  std::vector<Schema> schemas;
  for (const char* text :
       {"lab::f.a() -> int", "f.b(int n, int n) -> int", "f.a(int n=0x1) -> int"}) {
    schemas.push_back(*parse(text));
  }
  const std::vector<RegistryDiagnostic> found = validate(schemas, {.library_namespace = "lab"});
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(found[0].schema, 1);
  EXPECT_EQ(found[1].schema, 2);
  EXPECT_EQ(found[1].diagnostic.code, "duplicate-operator");
  EXPECT_EQ(found[1].diagnostic.span, (Span{0, 3}));
  EXPECT_EQ(found[1].first_definition, 0);
  EXPECT_EQ(found[2].diagnostic.code, "misread-number");
  EXPECT_TRUE(validate(schemas, {.rules = RuleSet()}).empty());
}

TEST(RuleTable, FindsAndSelectsEveryRule) {
  for (const Rule& rule : rules()) {
    EXPECT_EQ(find_rule(rule.code), &rule);
    EXPECT_EQ(RuleSet::defaults().contains(rule.code), rule.on_by_default);
    RuleSet set;
    EXPECT_TRUE(set.enable(rule.group) && set.contains(rule.code));
    EXPECT_TRUE(set.disable(rule.code) && !set.contains(rule.code));
  }
  EXPECT_EQ(find_rule("misread"), nullptr);
  EXPECT_FALSE(RuleSet().enable("misread"));
}

}  // namespace
}  // namespace schemacheck::test

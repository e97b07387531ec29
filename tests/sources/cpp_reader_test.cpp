#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "sources/cpp/functions.hpp"
#include "sources/cpp/reader.hpp"

namespace schemacheck::sources::cpp {
namespace {

struct ReadCase {
  std::string source;
  const char* facts;
};

/// `ns:schema;` for a definition, `skip ns:pattern;` and `ns:operator=kernel;`.
std::string summary_of(std::string_view source) {
  const SourceFacts facts = read(source);
  const auto prefix = [](const LibraryNamespace& library) {
    return (library.kind == LibraryNamespace::Kind::FromBuild ? "$" : "") + library.name;
  };
  std::string summary;
  for (const Definition& d : facts.definitions) {
    summary += fmt::format("{}:{}{}{};", prefix(d.library), d.schema.text(),
                           d.is_lenient ? " lenient" : "", d.out_tag ? " out" : "");
  }
  for (const Skipped& s : facts.skipped) {
    summary += fmt::format("skip {}:{};", prefix(s.library), s.name_pattern);
  }
  for (const KernelBinding& b : facts.bindings) {
    summary += fmt::format("{}:{}={}{};", prefix(b.library), b.operator_name.text(),
                           b.is_lambda ? "lambda" : b.kernel, b.is_boxed ? " boxed" : "");
  }
  return summary;
}

std::string in_block(std::string_view body) {
  return fmt::format("TORCH_LIBRARY(n, m) {{\n{}\n}}\n", body);
}

void expect_facts(std::initializer_list<ReadCase> cases) {
  for (const ReadCase& c : cases) EXPECT_EQ(summary_of(c.source), c.facts) << c.source;
}

TEST(CppReader, FindsLibraries) {
  expect_facts({
      {R"~(STABLE_TORCH_LIBRARY_FRAGMENT(n, ops) /**/ { ops.def("f()"); m.def("g()"); })~",
       "n:f();"},
      {R"~(TORCH_LIBRARY_EXPAND(EXT_NAME, m) { m.def("f()"); })~", "$EXT_NAME:f();"},
      {R"~(TORCH_LIBRARY_EXPAND(JOIN(a, b), m) { m.def("f()"); })~", "$JOIN(a, b):f();"},
      {"#define NS n\n#define OPEN(l) TORCH_LIBRARY(NS, l)\nOPEN(m) { m.def(\"f()\"); }", "n:f();"},
      {R"~(MY_OPS(n, m) { m.def("f() -> ()"); m.def("g", &g); })~", ":f() -> ();"},
      {R"~(void add(torch::Library& l) { l.def("f()"); } void b() { l.def("g()"); })~", ":f();"},
      {R"~(void add(torch::Library* l) { l->def("f()"); })~" + in_block("add(&m);"), "n:f();"},
      {R"~(auto x = run([](torch::Library& l) { l.impl("f", g); });)~", ":f=g;"},
      {R"~(void t() { auto l = MAKE_TORCH_LIBRARY(n); l.def("f()"); })~", "n:f();"},
      {R"~(torch::Library l(torch::Library::DEF, "n", {}); void t() { l.def("f()"); })~", "n:f();"},
      {R"~(Op op(TORCH_SELECTIVE_SCHEMA("a::f()"), run);)~", ":a::f() lenient;"},
  });
}

TEST(CppReader, IgnoresLookAlikes) {
  expect_facts({
      {in_block("") + R"~(PYBIND11_MODULE(x, m) { m.def("f() -> ()", &f); })~", ""},
      {R"~(void bind(py::module_& m) { m.def("f() -> ()", &f); })~", ""},
      {R"~(void bind(other::Library& m) { m.def("f()"); })~", ""},
      {in_block(R"~(m.class_<C>("C").def("f", &C::f).def(init<>()); c.m.def("g()");)~"), ""},
      {in_block("// m.def(\"f()\"); \\\nm.def(\"g()\");\nx = R\"(m.def(\"h()\");)\";"), ""},
      {in_block("#if 0\nit's m.def(\"f()\");\n#if A\n#else\nm.def(\"g()\");\n#endif\n#endif"), ""},
  });
}

TEST(CppReader, ReadsCalls) {
  expect_facts({
      {in_block(R"~(m.def("f(" /**/ u8"\x61\"" R"x()")x").def("g()");)~"), "n:f(a\")\";n:g();"},
      {in_block(R"~(x = '"' + 1'0; m.def(TORCH_SELECTIVE_SCHEMA("f()\0g"));)~"), "n:f();"},
      {in_block(R"~(m.def(torch::schema("f()", kind), f);)~"), "n:f();n:f=f;"},
      {in_block(R"~(m.def("f()", {at::Tag::core, at::Tag::out});)~"), "n:f() out;"},
      {in_block(R"~(m.def("f.a()", &x::f<1, 2>, {at::Tag::out});)~"),
       "n:f.a() lenient out;n:f.a=x::f;"},
      {in_block(R"~(m.def("f", [](int a) { return a; });)~"), "skip n:f;n:f=lambda;"},
      {in_block(R"~(m.def(("f_" + x + "(int a)").c_str()); m.def(s);)~"), "skip n:*f_*;skip n:*;"},
      {in_block(R"~(m.def("f_{{ x }}()"); m.def("g(" {% if x %} "a" {% endif %} ")");)~"),
       "skip n:f_*;skip n:g;"},
      {in_block(
           R"~(m.impl("f", kCPU, TORCH_FN(g)); m.impl("f", TORCH_BOX(&g)); m.impl("f", SHIM(g));)~"),
       "n:f=g;n:f=g boxed;n:f=;"},
      {in_block(R"~(DISPATCH_TO_CPU("f", g); ADD_OP("g() -> ()"); MORE(3); TORCH_CHECK(a, "b");)~"),
       "n:g() -> ();skip n:*;n:f=g;"},
  });
}

TEST(CppReader, ExpandsMacrosOfTheFile) {
  const std::string str = "#define S_(x) #x\n#define S(x) S_(x)\n";
  const std::string use = in_block(R"~(m.def("f(int a=" S(SIZE) ")");)~");
  expect_facts({
      {"#define OP(k) m.def(\"f\" #k \\\n\"()\"); m.impl(\"f\" #k, f##k)\n" +
           in_block("OP(1); OP(2);"),
       "n:f1();n:f2();n:f1=f1;n:f2=f2;"},
      {"#define DEF(...) m.def(__VA_ARGS__)\n" + in_block("DEF(\"f()\", g);"),
       "n:f() lenient;n:f=g;"},
      {str + "#define SIZE 4\n" + use, "n:f(int a=4);"},
      {str + use, "skip n:f;"},
      {str + "#define SIZE 4\n#undef SIZE\n" + use, "skip n:f;"},
      {str + "#if A\n#define SIZE 4\n#else\n#define SIZE 8\n#endif\n" + use, "skip n:f;"},
      {"#define AA BB\n#define BB AA\n" + in_block("AA; m.def(AA);"), "skip n:*;"},
  });
}

TEST(CppReader, ReadsEveryArm) {
  expect_facts({
      {"#if A\nTORCH_LIBRARY(n, m) {\n#else\nTORCH_LIBRARY_FRAGMENT(n, m) "
       "{\nm.def(\"f()\");\n#endif\n"
       "m.def(\"g()\"); }\nvoid x() { m.def(\"h()\"); }",
       "n:f();n:g();"},
      {"#if A\nTORCH_LIBRARY(a, m) {\n#else\nTORCH_LIBRARY(b, m) {\n#endif\nm.def(\"f()\"); }",
       ":f();"},
      {in_block("m.def(\"f(a\"\n#if A\n\"b\"\n#endif\n\")\");"), "n:f(ab);n:f(a);"},
      {in_block("#if A\nm.def(\"f()\",\n#else\nm.def(\"g()\",\n#endif\n{});"), "n:f();n:g();"},
      {in_block("#if 1\nm.def(\"f()\");\n#else\nm.def(\"g()\");\n#endif"), "n:f();"},
      {"TORCH_LIBRARY(n, m) {\r#if A\rm.def(\"f(\\\r\n)\"); // x\rm.def(\"g(", "n:f();skip n:*;"},
  });
}

std::string repeat_source(std::string_view part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

TEST(CppReader, SkimsCodeWithoutLosingItsPlace) {
  const std::string code = repeat_source(
      "void g() { a = 1'0 / '{'; b = R\"(\"{)\"; // {\n#if 0\n}\n#endif\n  #define NS n\n}\n", 40);
  EXPECT_EQ(summary_of(code + "TORCH_LIBRARY(NS, m) { m.def(\"f()\"); }"), "n:f();");
  FunctionNames names;
  names.add("f");
  const std::vector<Function> found = find_functions(code + "at::Tensor f();", names);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].returned.type_spelling, "at::Tensor");
}

TEST(CppReader, SketchesTheNamesThatAFileMayDeclare) {
  FunctionNames names;
  names.add("blur");
  EXPECT_TRUE(names.may_be_in(NameSketch("Tensor ns::blur\n(Tensor x);")));
  EXPECT_FALSE(names.may_be_in(NameSketch("int unblur(); int f() { return blur(1); }")));
  EXPECT_TRUE(names.may_be_in(NameSketch(repeat_source("int f();", 70'000) + "int blur();")));
}

TEST(CppReader, BoundsDepthAndExpansion) {
  const SourceFacts deep = read(in_block(repeat_source("#if A\nm.def(\"f()\");\n", 5000)));
  ASSERT_EQ(deep.definitions.size(), 5000U);
  EXPECT_EQ(deep.definitions.back().branches.size(), max_branches);

  std::string doubling = "#define M0 \"a\"\n";
  for (int i = 1; i < 40; ++i) doubling += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
  EXPECT_EQ(summary_of(doubling + in_block("m.def(M39); m.def(\"f()\");")), "n:f();skip n:*;");
  EXPECT_EQ(summary_of(in_block("m.def(" + repeat_source("(", 100000))), "skip n:*;");
}

TEST(CppReader, KeepsSpansInsideAnyText) {
  const auto pieces = rc::gen::element<std::string>(
      "TORCH_LIBRARY(n, m) {", "m.def(", "m.impl(", "\"f(\\x\"", "\"f\"", "R\"(", ")\"", "\"", "(",
      ")", "{", "}", ",", ";", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define XY(a) ",
      "\n#define XY ", "XY", "a", "#", "##", "\n", "\\", "{%", "%}", "[](", "torch::Library& m",
      "\xFF", "Tensor f(", "Tensor a", "a.add_(", "at::a_out(", "::", "<", ">", "[", "=",
      "namespace ", " ");
  EXPECT_TRUE(rc::check([&] {
    std::string text = "TORCH_LIBRARY(n, m) {";
    for (const auto& piece : *rc::gen::container<std::vector<std::string>>(pieces)) text += piece;
    const auto is_inside = [&](Span span) {
      return span.begin <= span.end && span.end <= text.size();
    };
    const SourceFacts facts = read(text);
    for (const Definition& d : facts.definitions) {
      RC_ASSERT(is_inside(d.schema.span_in_file()) && is_inside(d.statement));
    }
    for (const KernelBinding& b : facts.bindings) RC_ASSERT(is_inside(b.kernel_span));
    FunctionNames names;
    names.add("f");
    for (const Function& f : find_functions("}" + text.substr(21), names)) {
      RC_ASSERT(is_inside(f.name_span) && is_inside(f.returned.span));
    }
  }));
}

}  // namespace
}  // namespace schemacheck::sources::cpp

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "cpp_tree.hpp"

namespace schemacheck::registration::cpp {
namespace {

std::string summary_of(const Binding& binding) {
  constexpr const char* conventions[] = {"",           " box",       " stack",
                                         " converted", " flattened", " adapted"};
  const DispatchKey& key = binding.key;
  return fmt::format("{}:{}={}{}{};", binding.op.library.name, binding.op.written.text(),
                     binding.functions.empty() ? "" : binding.functions[0]->name,
                     key.kind == DispatchKey::Kind::None      ? ""
                     : key.kind == DispatchKey::Kind::Unknown ? "@?"
                                                              : '@' + key.name,
                     conventions[static_cast<int>(binding.convention)]);
}

/// `ns:schema;` for a definition, `skip ns:pattern;`, `ns:operator=kernel@key;` and
/// `module.name=f;`.
std::string summary_of(const TreeFiles& files) {
  const CppTree tree(files);
  std::string summary;
  for (FileId file = 0; file < files.size(); ++file) {
    const Facts& facts = tree.facts(file);
    for (const Definition& d : facts.definitions) {
      summary += fmt::format("{}:{}{}{};", d.library.name, d.schema.text(),
                             d.is_lenient ? " lenient" : "", d.out_tag ? " out" : "");
    }
    for (const Skipped& s : facts.skipped) {
      summary += fmt::format("skip {}:{};", s.library.name, s.name_pattern);
    }
    for (const Binding& binding : facts.bindings) summary += summary_of(binding);
    for (const Export& e : facts.exports) {
      summary += fmt::format("{}.{}={};", e.module.name, e.name,
                             e.functions.empty() ? "" : e.functions[0]->name);
    }
  }
  return summary;
}

struct CppCase {
  std::string source;
  const char* facts;
  TreeFiles others{};
};

void expect_cpp_facts(std::initializer_list<CppCase> cases) {
  for (const CppCase& c : cases) {
    TreeFiles files{{"src/ops.cpp", c.source}};
    files.insert(files.end(), c.others.begin(), c.others.end());
    EXPECT_EQ(summary_of(files), c.facts) << c.source;
  }
}

std::string repeat_source(std::string_view part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

TEST(CppReader, FindsLibraries) {
  expect_cpp_facts({
      {R"~(STABLE_TORCH_LIBRARY_FRAGMENT(n, ops) /**/ { ops.def("f()"); m.def("g()"); })~",
       "n:f();"},
      {"#define NS n\n#define OPEN(l) TORCH_LIBRARY(NS, l)\nOPEN(m) { m.def(\"f()\"); }", "n:f();"},
      {R"~(MY_OPS(n, m) { m.def("f() -> ()"); m.def("g", &g); })~", ":f() -> ();"},
      {R"~(void add(torch::Library& l) { l.def("f()"); } void b() { l.def("g()"); })~", ":f();"},
      {R"~(auto x = run([](torch::Library& l) { l.impl("f", g); });)~", ":f=@?;"},
      {R"~(void t() { auto l = MAKE_TORCH_LIBRARY(n); l.def("f()"); })~", "n:f();"},
      {R"~(torch::Library l(torch::Library::DEF, "n", {}); void t() { l.def("f()"); })~", "n:f();"},
      {R"~(Op op(TORCH_SELECTIVE_SCHEMA("a::f()"), run);)~", ":a::f() lenient;"},
      {in_block(R"~(auto& l = m; torch::Library& k = l; k.def("f()");)~"), "n:f();"},
      {R"~(void g(); auto r = torch::RegisterOperators().op("a::f()", &g).op("a::g", g);)~",
       ":a::f() lenient;:a::g() -> ();:a::f=g;:a::g=g;"},
      {R"~(c10::RegisterOperators r; void t() { r.op(options().schema("a::f()").kernel<K>(k)); })~",
       ":a::f() lenient;:a::f=@?;"},
  });
}

TEST(CppReader, TakesNamespacesFromTheBuild) {
  const TreeFiles header{{"include/core/reg.h",
                          "#define J_(A, B) A##B\n#define JOIN(A, B) J_(A, B)\n"
                          "#define TORCH_LIBRARY_EXPAND(N, M) TORCH_LIBRARY(N, M)\n"}};
  const auto block = [](std::string_view space) {
    return fmt::format("#include \"core/reg.h\"\nTORCH_LIBRARY_EXPAND({}, m) {{ m.def(\"f()\"); }}",
                       space);
  };
  expect_cpp_facts({
      {block("EXT_NAME"), "{EXT_NAME}:f();"},
      {block("EXT_NAME"), "{EXT_NAME}:f();", header},
      {block("JOIN(EXT_NAME, _cache)"), "{EXT_NAME}_cache:f();", header},
      {block("JOIN(_C, _ascend)"), "_C_ascend:f();", header},
      {block("JOIN(a, b)"), "{JOIN(a, b)}:f();"},
      {block("CONCAT(EXT_NAME, _cache)"), "{EXT_NAME}_cache:f();"},
      {"#ifndef NS\n#define NS n\n#endif\n" + block("NS"), "{NS}:f();"},
  });
}

TEST(CppReader, IgnoresLookAlikes) {
  expect_cpp_facts({
      {R"~(void bind(py::module_& m) { m.def("f() -> ()", &f); })~", ""},
      {R"~(void bind(other::Library& m) { m.def("f()"); })~", ""},
      {in_block(R"~(m.class_<C>("C").def("f", &C::f).def(init<>()); c.m.def("g()");)~"), ""},
      {in_block("// m.def(\"f()\"); \\\nm.def(\"g()\");\nx = R\"(m.def(\"h()\");)\";"), ""},
      {in_block("#if 0\nit's m.def(\"f()\");\n#if A\n#else\nm.def(\"g()\");\n#endif\n#endif"), ""},
  });
}

TEST(CppReader, ReadsCalls) {
  expect_cpp_facts({
      {in_block(R"~(m.def("f(" /**/ u8"\x61\"" R"x()")x").def("g()");)~"), "n:f(a\")\";n:g();"},
      {in_block(R"~(x = '"' + 1'0; m.def(TORCH_SELECTIVE_SCHEMA("f()\0g"));)~"), "n:f();"},
      {in_block(R"~(m.def(torch::schema("f()", kind), f);)~"), "n:f();n:f=;"},
      {in_block(R"~(m.def("f()", {at::Tag::core, at::Tag::out});)~"), "n:f() out;"},
      {"namespace x { template <int, int> void g(); }" +
           in_block(R"~(m.def("f.a()", &x::g<1, 2>, {at::Tag::out});)~"),
       "n:f.a() lenient out;n:f.a=g;"},
      {in_block(R"~(m.def(("f_" + x + "(int a)").c_str()); m.def(s);)~"), "skip n:*f_*;skip n:*;"},
      {in_block(R"~(m.def("f_{{ x }}()"); m.def("g(" {% if x %} "a" {% endif %} ")");)~"),
       "skip n:f_*;skip n:g;"},
      {in_block(R"~(DISPATCH_TO_CPU("f", g); ADD_OP("g() -> ()"); MORE(3); TORCH_CHECK(a, "b");)~"),
       "n:g() -> ();skip n:*;n:f=@?;"},
  });
}

TEST(CppReader, ReadsKeysAndConventions) {
  const auto bound = [](const std::string& arguments) {
    return "void g(); void boxed(StableIValue*, uint64_t, uint64_t);\n"
           "template <class F> F same(F f) { return f; }\n"
           "template <class R, class... A> auto shim(R (*f)(A...)) {\n"
           "  return [f](wide<A>... a) { return f(a...); }; }\n" +
           in_block("m.impl(\"f\", " + arguments + ");");
  };
  expect_cpp_facts({
      {bound("torch::kCPU, TORCH_FN(g)"), "n:f=g@CPU;"},
      {bound("torch::dispatch(c10::DispatchKey::Meta, (void (*)()) &g)"), "n:f=g@Meta;"},
      {bound("key, static_cast<void (*)()>(g)"), "n:f=g@?;"},
      {bound("TORCH_BOX(&g)"), "n:f=g box;"},
      {bound("&boxed"), "n:f=boxed stack;"},
      {bound("torch::CppFunction::makeFallthrough()"), "n:f= stack;"},
      {bound("same(&g)"), "n:f=g;"},
      {bound("shim(&g)"), "n:f=g converted;"},
      {bound("SHIM(g)"), "n:f=g adapted;"},
      {bound("wrap<&g>"), "n:f=g flattened;"},
      {bound("Wrap<&g>::call"), "n:f=g adapted;"},
      {R"~(TORCH_LIBRARY_IMPL(n, CUDA, m) { m.impl("f", g); })~", "n:f=@CUDA;"},
      {R"~(TORCH_LIBRARY_IMPL(n, BUILD_KEY, m) { m.impl("f", g); })~", "n:f=@?;"},
      {R"~(TORCH_LIBRARY_IMPL(n, CatchAll, m) { m.impl("f", g); })~", "n:f=;"},
  });
}

TEST(CppReader, InfersTheSchemaOfABareName) {
  const std::string def = in_block(R"~(m.def("f", &g);)~");
  expect_cpp_facts({
      {"using Id = int64_t; std::tuple<at::Tensor, Id> g(const std::optional<at::Tensor>& a, Id);" +
           def,
       "n:f(Tensor? _0, int _1) -> (Tensor _0, int _1);n:f=g;"},
      {"struct C {}; struct D {}; c10::intrusive_ptr<D> g(c10::intrusive_ptr<C>);\n"
       "auto d = torch::class_<D>(\"k\", \"E\");" +
           in_block("m.class_<C>(\"B\");") + def,
       "n:f(__torch__.torch.classes.n.B _0) -> __torch__.torch.classes.k.E _0;n:f=g;"},
      {"namespace a { bool g(); } namespace b { void g(); }" +
           in_block("using a::g; m.def(\"f\", g);"),
       "n:f() -> bool _0;n:f=g;"},
      {"void g(Handle h);" + def, "skip n:f;n:f=g;"},
      {"void g(double); void g(bool);" + def, "skip n:f;n:f=g;"},
      {def, "skip n:f;n:f=;"},
      {"bool g();" +
           in_block(R"~(m.def("f", [] { return g(); }); m.def("h", [](double a) { return a; });)~"),
       "n:f() -> bool _0;skip n:h;n:f=lambda;n:h=lambda;"},
  });
}

TEST(CppReader, ExpandsMacros) {
  const std::string str = "#define S_(x) #x\n#define S(x) S_(x)\n";
  const std::string use = in_block(R"~(m.def("f(int a=" S(SIZE) ")");)~");
  expect_cpp_facts({
      {"void f1();\n#define OP(k) m.def(\"f\" #k \\\n\"()\"); m.impl(\"f\" #k, f##k)\n" +
           in_block("OP(1); OP(2);"),
       "n:f1();n:f2();n:f1=f1;n:f2=;"},
      {"#define DEF(s, ...) m.def(s __VA_OPT__(,) __VA_ARGS__)\n#define D DEF\n" +
           in_block("D(\"f()\", g); D(\"h()\");"),
       "n:f() lenient;n:h();n:f=;"},
      {str + "#define SIZE 4\n" + use, "n:f(int a=4);"},
      {str + "#include <size.h>\n" + use,
       "n:f(int a=4);",
       {{"size.h", "#ifndef G\n#define G\n#define SIZE 4\n#endif"}}},
      {str + use, "skip n:f;"},
      {str + "#define SIZE 4\n#undef SIZE\n" + use, "skip n:f;"},
      {str + "#if A\n#define SIZE 4\n#else\n#define SIZE 8\n#endif\n" + use, "skip n:f;"},
      {str + "#ifdef A\n#define SIZE 4\n#else\n#define SIZE 8\n#endif\n#if defined(A)\n" + use,
       "n:f(int a=4);"},
      {"#define AA BB\n#define BB AA\n" + in_block("AA; m.def(AA);"), "skip n:*;"},
      {"#include \"outer.h\"\nvoid g();\nBIND_CPU(\"f\", g);",
       "n:f=g@CPU;",
       {{"src/outer.h", "#include \"inner.h\"\n#define BIND_CPU(N, F) BIND(CPU, N, F)"},
        {"src/inner.h", "#define BIND(K, N, F) TORCH_LIBRARY_IMPL(n, K, m) { m.impl(N, F); }"}}},
  });
}

TEST(CppReader, FindsTheClosestHeaderOfItsOwnSubProject) {
  const std::string source = "#include \"s.h\"\n" + in_block("m.def(SCHEMA);");
  const auto header = [](const char* path, const char* name) {
    return std::pair<std::string, std::string>(path, fmt::format("#define SCHEMA \"{}()\"", name));
  };
  expect_cpp_facts({
      {source, "n:near();", {header("a/s.h", "far"), header("src/include/s.h", "near")}},
      {source, "n:beside();", {header("src/a/s.h", "below"), header("src/s.h", "beside")}},
      {source,
       "skip n:*;",
       {header("a/s.h", "foreign"), {"a/build.toml", ""}, {"src/build.toml", ""}}},
  });
}

TEST(CppReader, ReadsIncludedFilesInsideBlocks) {
  const std::string block = in_block("#include \"ops.inc\"");
  expect_cpp_facts({
      {"#define OP(s) m.def(s);\n" + block, "n:f();", {{"src/ops.inc", "OP(\"f()\")"}}},
      {block, "skip n:*;"},
      {block, "n:f();skip n:*;", {{"src/ops.inc", "m.def(\"f()\");\n#include \"ops.inc\""}}},
  });
}

TEST(CppReader, ReadsAnIncludedListOfBlocks) {
  const std::string source =
      "#define OP(s) TORCH_LIBRARY_FRAGMENT(n, m) { m.def(s); }\n#include \"ops.inc\"\n#include "
      "\"unseen.h\"";
  expect_cpp_facts({
      {source, "n:f();n:g();", {{"src/ops.inc", "OP(\"f()\")\nvoid h() { a; }\nOP(\"g()\")"}}},
      {source, "skip :*;"},
  });
}

TEST(CppReader, FollowsALibraryIntoFunctions) {
  expect_cpp_facts({
      {R"~(void add(torch::Library* l) { l->def("f()"); })~" + in_block("add(&m);"), "n:f();"},
      {R"~(template <class M> void add(int, M& l) { l.def("f()"); })~" +
           in_block("add(g(1, 2), m);"),
       "n:f();"},
      {"TORCH_LIBRARY_IMPL(n, CPU, m) { a::add(m); } TORCH_LIBRARY_IMPL(k, Meta, m) { a::add(m); }",
       "n:f=g@CPU;k:f=g@Meta;",
       {{"src/add.cpp",
         R"~(namespace a { void g(); void add(torch::Library& l) { l.impl("f", g); } })~"}}},
      {in_block("add(m);"), "skip n:*;"},
      {"void add(torch::Library& l) { add(l); }" + in_block("add(m);"), "skip n:*;"},
  });
}

TEST(CppReader, FindsExports) {
  expect_cpp_facts({
      {in_block("") + R"~(void g(); PYBIND11_MODULE(x, m) { m.def("f", &g, "f() -> ()"); })~",
       "x.f=g;"},
      {"#define ALL m.def(\"f\", g);\nvoid g(); void more(py::module_& k) { k.def(\"h\", g); }\n"
       "PYBIND11_MODULE(EXT_NAME, m) { ALL more(m); py::class_<C>(m, \"C\").def(\"i\", g); }",
       "{EXT_NAME}.f=g;{EXT_NAME}.h=g;"},
  });
}

TEST(CppReader, ReadsEveryLiveArm) {
  expect_cpp_facts({
      {"#if A\nTORCH_LIBRARY(n, m) {\n#else\nTORCH_LIBRARY_FRAGMENT(n, m) "
       "{\nm.def(\"f()\");\n#endif\n"
       "m.def(\"g()\"); }\nvoid x() { m.def(\"h()\"); }",
       "n:f();n:g();"},
      {"#if A\nTORCH_LIBRARY(a, m) {\n#else\nTORCH_LIBRARY(b, m) {\n#endif\nm.def(\"f()\"); }",
       ":f();"},
      {in_block("m.def(\"f(a\"\n#if A\n\"b\"\n#endif\n\")\");"), "n:f(ab);n:f(a);"},
      {in_block("m.def(\"f(a\"\n#if A\n\"b\"\n#else\n#error no\n#endif\n\")\");"), "n:f(ab);"},
      {in_block("#if A\nm.def(\"f()\",\n#else\nm.def(\"g()\",\n#endif\n{});"), "n:f();n:g();"},
      {in_block("#if A || (1)\nm.def(\"f()\");\n#else\nm.def(\"g()\");\n#endif"), "n:f();"},
      {in_block("#if !1 && A\nm.def(\"f()\");\n#elif 0 || A\nm.def(\"g()\");\n#endif"), "n:g();"},
      {"TORCH_LIBRARY(n, m) {\r#if A\rm.def(\"f(\\\r\n)\"); // x\rm.def(\"g(", "n:f();skip n:*;"},
      {"\xEF\xBB\xBF#define NS n\r\nTORCH_LIBRARY(NS, m) { m.def(\"f()\"); }", "n:f();"},
  });
}

TEST(CppReader, SkimsCodeWithoutLosingItsPlace) {
  const std::string code = repeat_source(
      "void h() { a = 1'0 / '{'; b = R\"(\"{)\"; // {\n#if 0\n}\n#endif\n  #define NS n\n}\n", 40);
  expect_cpp_facts(
      {{code + "bool g(); TORCH_LIBRARY(NS, m) { m.def(\"f\", g); }", "n:f() -> bool _0;n:f=g;"}});
}

TEST(CppReader, BoundsDepthAndExpansion) {
  const CppTree deep({{"ops.cpp", in_block(repeat_source("#if A\nm.def(\"f()\");\n", 5000))}});
  ASSERT_EQ(deep.facts().definitions.size(), 5000U);
  EXPECT_EQ(deep.facts().definitions.back().branches.size(), 16U);

  std::string doubling = "#define M0 \"a\"\n";
  for (int i = 1; i < 40; ++i) doubling += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
  expect_cpp_facts({
      {doubling + in_block("m.def(M39); m.def(\"f()\");"), "n:f();skip n:*;"},
      {doubling + in_block("M39; m.def(\"f()\");"), "n:f();skip n:*;"},
      {in_block("m.def(" + repeat_source("(", 100000)), "skip n:*;"},
      {repeat_source("namespace a {", 100000) + in_block("m.def(\"f()\");"), "n:f();"},
  });
}

TEST(CppReader, RedoesWhatAChangedHeaderAffects) {
  CppTree tree({{"ops.cpp", "#include \"g.h\"\n" + in_block("m.def(\"f\", g);")},
                {"g.h", "void g(bool);"},
                {"other.cpp", in_block("m.def(\"h()\");")}});
  const Definition* other = tree.facts(2).definitions.data();
  EXPECT_EQ(tree.facts().definitions.at(0).schema.text(), "f(bool _0) -> ()");
  tree.workspace.replace(1, "using T = double; void g(T);");
  EXPECT_EQ(tree.facts().definitions.at(0).schema.text(), "f(float _0) -> ()");
  EXPECT_EQ(tree.facts(2).definitions.data(), other);
}

TEST(CppReader, KeepsSpansInsideAnyText) {
  const auto pieces = rc::gen::element<std::string>(
      "TORCH_LIBRARY(n, m) {", "m.def(", "m.impl(", "\"f(\\x\"", "\"f\"", "R\"(", ")\"", "\"", "(",
      ")", "{", "}", ",", ";", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define XY(a) ",
      "\n#define XY ", "XY", "a", "#", "##", "\n", "\\", "{% ", "%}", "[](", "torch::Library& m",
      "\xFF", "Tensor f(", "Tensor a", "m.def(\"f\", f);", "struct ", "::", "<", ">", "[", "=",
      "namespace ", "using ", "template ", "operator", ":", "f", " ");
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const auto& piece : *rc::gen::container<std::vector<std::string>>(pieces)) text += piece;
    text = in_block("m.impl(\"f\", f);") + text + in_block(text);
    const auto is_inside = [&](Location where) {
      return where.span.begin <= where.span.end && where.span.end <= text.size();
    };
    const CppTree tree({{"ops.cpp", text}});
    for (const Definition& d : tree.facts().definitions) {
      RC_ASSERT(is_inside(d.schema.location()) && is_inside(d.statement));
    }
    for (const Binding& binding : tree.facts().bindings) {
      RC_ASSERT(is_inside(binding.function_where));
      for (const semantic::Function* f : binding.functions)
        RC_ASSERT(is_inside(f->where) && is_inside(f->result.where));
    }
  }));
}

}  // namespace
}  // namespace schemacheck::registration::cpp

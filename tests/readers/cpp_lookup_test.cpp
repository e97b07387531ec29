#include <fmt/format.h>
#include <gtest/gtest.h>

#include "cpp_tree.hpp"
#include "registration/cpp/names.hpp"

namespace schemacheck::registration::cpp {
namespace {

/// A project whose first file defines the kernel `a::run`.
struct KernelTree : CppTree {
  explicit KernelTree(const std::string& source, const TreeFiles& others = {})
      : CppTree(with_binding(source, others)) {}

  static TreeFiles with_binding(const std::string& source, TreeFiles files) {
    files.emplace(files.begin(), "src/ops.cpp", source + '\n' + in_block("m.impl(\"f\", a::run);"));
    return files;
  }

  [[nodiscard]] const Function& kernel() const {
    return static_cast<const Function&>(*facts().bindings.at(0).functions.at(0));
  }

  [[nodiscard]] Found look_up(const syntax::cpp::Path& parts) const {
    return kernel().look_up({parts});
  }

  /// `path:name(parameter,...)` for each function, with `;` after a declaration.
  [[nodiscard]] std::string describe(const std::vector<const Function*>& functions) const {
    std::string text;
    for (const Function* function : functions) {
      text += fmt::format("{}:{}(", workspace.path(function->where.file), function->name);
      for (const Parameter& parameter : function->parameters) text += parameter.name + ',';
      text += function->is_definition ? ")" : ");";
    }
    return text;
  }
};

std::string body_of(const Function& function) {
  std::string text;
  const syntax::cpp::Expansion body = function.body_tokens().value_or(syntax::cpp::Expansion{});
  for (const Token& token : body.tokens) text.append(token.is_edge() ? "#" : token.text) += ' ';
  return text;
}

const std::string plain_kernel = "namespace a { void run() {} }\n";

TEST(CppLookup, FindsAFunctionWhateverSurroundsIt) {
  for (const char* source : {
           "template <int N = (1 > 2)> __global__ void __launch_bounds__(128, 2) k(T* p) {}",
           "template <class T> __global__ void k(T* __restrict__ p) {}",
           "extern \"C\" { [[nodiscard]] static inline API int k(float p[4]) noexcept(true) {} }",
           "PUSH_WARNINGS(\"x\") INSTANTIATE(float)\nvoid k(int p = {}) UNUSED_MACRO(x) {}",
           "#if A\nvoid k(int p) {\n#else\nvoid k(long q) {\n#endif\n}",
           "void j() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }\nvoid k(int p) {}",
           "#if A\n__device__\n#else\n__host__\n#endif\nauto k(int p) -> decltype(j(p)) {}",
           "namespace b {\n#if A\n}\n#else\nvoid k(long q) {} } void k(int p) {}\n#endif",
           "#define MAKE(N) void N(int p) {}\nMAKE(k)",
           "int t[] = {1, 2}; enum E { x }; struct S { int i{0}; } s; void k(void (*p)(int)) {}",
           "{% if x %}\nvoid j_{{ y }}() { {{ z }}; }\n{% endif %}\nvoid k(int p) {}",
           "namespace { inline namespace v1 { void k(int p) {} } }",
           "namespace b { void k(int p) {} } using b::k;",
           "namespace b::c { void k(int p) {} } using namespace b::c;",
           "namespace b { void k(long q) {} } namespace a { void k(int p) {} } void k(char r) {}",
       }) {
    const KernelTree tree(source + ('\n' + plain_kernel));
    EXPECT_EQ(tree.describe(tree.look_up({"k"}).functions), "src/ops.cpp:k(p,)") << source;
  }
}

TEST(CppLookup, LinksADeclarationToTheClosestDefinitions) {
  const KernelTree tree(
      "#include \"k.h\"\n" + plain_kernel,
      {{"include/k.h", "namespace a { template <class T> void k(P& p); void j(int); }"},
       {"src/half.cu", "namespace a { template <> void k<half>(P& h) {} }"},
       {"src/int.cu", "template <> void a::k<int>(P& i) {}"},
       {"src/own.cu", "namespace a { static void k(P& s) {} } void k(P& g) {}"},
       {"far/k.cu", "namespace a { template <> void k<char>(P& c) {} }"}});
  EXPECT_EQ(tree.describe(tree.look_up({"k"}).functions), "src/half.cu:k(h,)src/int.cu:k(i,)");
  EXPECT_EQ(tree.describe(tree.look_up({"j"}).functions), "include/k.h:j(,);");
}

TEST(CppLookup, WalksOutwardButNotIntoASubProjectBesideItsOwn) {
  const KernelTree tree("#include \"k.h\"\n" + plain_kernel,
                        {{"a/build.toml", ""},
                         {"a/k.h", "void k(int beside);"},
                         {"b/c/k.h", "void k(int deep);"},
                         {"b/k.h", "void k(int shallow); void j(int);"},
                         {"b/ok.h", "void k(int other);"},
                         {"src/build.toml", ""},
                         {"src/inner/build.toml", ""},
                         {"src/inner/j.cu", "void j(int inner) {}"},
                         {"top.cu", "void j(int outer) {}"}});
  EXPECT_EQ(tree.describe(tree.look_up({"k"}).functions), "b/k.h:k(shallow,);");
  EXPECT_EQ(tree.describe(tree.look_up({"j"}).functions), "src/inner/j.cu:j(inner,)");
}

TEST(CppLookup, FindsClassesThroughAliases) {
  const KernelTree tree(
      "#include \"s.h\"\nnamespace n = b; using Alias = n::S<int>; using Out = at::Tensor;\n" +
          plain_kernel,
      {{"src/s.h",
        "namespace b { struct Base { static void go(int i) {} };\n"
        "template <class T> class alignas(8) S final : public Base { public: S(T t) : x{t}, y(t) "
        "{}\n"
        "  void operator()(int j) const; static int count; T *x, y[2]; union { int z; }; };\n"
        "typedef struct { void* p; } Params; }"},
       {"src/s.cpp",
        "#include \"s.h\"\ntemplate <class T> void b::S<T>::operator()(int k) const {}"}});
  const Class& type = *tree.look_up({"Alias"}).classes.at(0);
  std::string fields;
  for (const Field& field : type.fields()) fields += field.name;
  EXPECT_EQ(fields, "xyz");
  EXPECT_EQ(type.bases().at(0)->name(), "Base");
  EXPECT_EQ(tree.describe(type.constructors()), "src/s.h:S(this,t,)");
  EXPECT_EQ(body_of(*type.constructors().at(0)), ": x { t } , y ( t ) { } ");
  EXPECT_EQ(tree.describe(type.methods("operator()")), "src/s.cpp:operator()(this,k,)");
  EXPECT_EQ(type.methods("operator()").at(0)->owner(), &type);
  EXPECT_EQ(tree.describe(tree.look_up({"Alias", "go"}).functions), "src/s.h:go(i,)");
  EXPECT_EQ(tree.describe(tree.kernel().any_methods("go")), "src/s.h:go(i,)");
  EXPECT_EQ(tree.look_up({"b", "Params"}).classes.at(0)->fields().at(0).name, "p");
  EXPECT_EQ(tree.look_up({"Out"}).external, "at::Tensor");
}

TEST(CppLookup, NamesOperatorsAndDestructors) {
  const KernelTree tree(
      "struct S { float& operator[](int i) {} S& operator=(const S& o) {} void operator<<=(int s) "
      "{}"
      "  bool operator<(S l) const {} operator float*() const {} S& operator+=(int p); ~S(); };\n"
      "S& S::operator+=(int q) {} S::~S() {} S operator<<(S a, int b) {}\n" +
      plain_kernel);
  const Class& type = *tree.look_up({"S"}).classes.at(0);
  std::string all;
  for (const std::string_view name : type.method_names()) all += tree.describe(type.methods(name));
  EXPECT_EQ(all,
            "src/ops.cpp:operator cast(this,)src/ops.cpp:operator+=(this,q,)"
            "src/ops.cpp:operator<(this,l,)src/ops.cpp:operator<<=(this,s,)"
            "src/ops.cpp:operator=(this,o,)src/ops.cpp:operator[](this,i,)src/ops.cpp:~(this,)");
  EXPECT_EQ(tree.describe(tree.look_up({"operator<<"}).functions), "src/ops.cpp:operator<<(a,b,)");
}

TEST(CppLookup, FindsConstantsAndEnumerators) {
  const KernelTree tree(
      "namespace b { constexpr int one = 1, two{one + 1}; const float* moving = nullptr;\n"
      "enum class Mode : int { Add, Set = 0x10, Next, Odd = two, After }; enum { loose = -2 }; }\n"
      "template <class T> struct Is { static constexpr bool value = false; };\n"
      "template <> struct Is<int> : std::true_type {};\n"
      "struct K { static const int size = larger_of_the_two(first_of_them, 2); enum E { x }; };\n" +
      plain_kernel);
  const auto constant = [&](const syntax::cpp::Path& parts) -> const Constant& {
    return *tree.look_up(parts).constants.at(0);
  };
  EXPECT_EQ(spelling_of(constant({"b", "two"}).initialiser), "{one + 1}");
  EXPECT_EQ(constant({"b", "two"}).look_up({{"one"}}).constants.at(0)->qualified_name, "b::one");
  EXPECT_EQ(constant({"K", "size"}).initialiser.size(), 6U);
  EXPECT_EQ(constant({"b", "Mode", "Next"}).qualified_name, "b::Mode::Next");
  EXPECT_EQ(constant({"b", "Mode", "Next"}).value, 17);
  EXPECT_EQ(constant({"b", "Mode", "After"}).value, std::nullopt);
  EXPECT_EQ(constant({"b", "loose"}).value, -2);
  EXPECT_EQ(&constant({"K", "E", "x"}), &constant({"K", "x"}));
  for (const syntax::cpp::Path& name :
       {syntax::cpp::Path{"b", "moving"}, {"b", "Add"}, {"one"}, {"Is", "value"}}) {
    EXPECT_TRUE(tree.look_up(name).constants.empty()) << name.back();
  }
}

TEST(CppLookup, GivesEachNameThatAnExternalOneMayHave) {
  const KernelTree tree("#include \"h.h\"\nusing thrust::copy;\n" + plain_kernel,
                        {{"src/h.h", "using namespace std;"}});
  using Names = std::vector<std::string>;
  EXPECT_EQ(tree.look_up({"fill"}).external_names, (Names{"fill", "a::fill", "std::fill"}));
  EXPECT_EQ(tree.look_up({"copy"}).external_names.at(0), "thrust::copy");
}

TEST(CppLookup, MergesDefaultsAndKnowsWhoseTemplateParametersAreWhose) {
  const KernelTree tree(
      "template <class T, bool B = true, class... Rest> __global__ void k(T* p, int n = 1 + 2);\n"
      "template <class T, bool B, class... Rest> __global__ void k(T* p, int n) {}\n"
      "template <> __device__ void j<int, 2>() {}\n"
      "template <class T> struct S : std::pair<T, T>, T { int i = 3; void f(); };\n"
      "template <class T> void S<T>::f() {}\n" +
      plain_kernel);
  const Function& k = *tree.look_up({"k"}).functions.at(0);
  EXPECT_TRUE(k.is_global && !k.is_device);
  EXPECT_EQ(spelling_of(k.default_arguments()[1]), "1 + 2");
  EXPECT_EQ(spelling_of(k.own_template().parameters.at(1).default_value), "true");
  EXPECT_TRUE(k.own_template().parameters.at(2).is_pack);
  EXPECT_EQ(spelling_of(tree.look_up({"j"}).functions.at(0)->own_template().arguments.at(1)), "2");
  const Class& type = *tree.look_up({"S"}).classes.at(0);
  EXPECT_EQ(type.external_bases(), (std::vector<std::string>{"std::pair", ""}));
  EXPECT_EQ(spelling_of(type.fields().at(0).initialiser), "3");
  EXPECT_EQ(type.own_template().parameters.at(0).name, "T");
  EXPECT_TRUE(type.methods("f").at(0)->own_template().parameters.empty());
}

TEST(CppLookup, ResolvesTheTypesOfParameters) {
  const KernelTree tree(
      "template <class T> using Maybe = std::optional<T>; typedef const at::Tensor& Ref;\n"
      "#if A\nusing Id = int;\n#else\nusing Id = long;\n#endif\nusing Loop = Back; using Back = "
      "Loop;\n"
      "namespace a { struct Tensor {}; template <class Scalar>\n"
      "void run(Ref, const Maybe<double>& b, float const* const c, Tensor, Scalar, Id, Loop); }");
  std::string types;
  for (const Parameter& parameter : tree.kernel().parameters) {
    const DeclaredType& type = parameter.type;
    types += fmt::format("{}{}{};", type.is_const ? "const " : "", type.resolved,
                         type.is_reference ? "&" : "");
  }
  EXPECT_EQ(
      types,
      "const at::Tensor&;const std::optional<double>&;const float*;::a::Tensor;?Scalar;?Id;?;");
}

TEST(CppLookup, ExpandsABodyAndBalancesItsArms) {
  const std::pair<const char*, const char*> cases[] = {
      {"SWITCH([&] { g(a, b); });", "{ [ & ] { g ( a , b ) ; } ( ) ; } "},
      {"\n#define X 1\nX;\n#undef X\nX; OTHER(X);", "{ 1 ; X ; OTHER ( X ) ; } "},
      {"\n#if A\na;\n#else\nb;\n#endif\n", "{ # a ; # b ; # } "},
      {"\n#if A\ng(a,\n#else\nh(\n#endif\nb);", "{ g ( a , b ) ; } "},
      {"SWITCH([&] {\n#define X 1\nX; });", "{ [ & ] { 1 ; } ( ) ; } "},
      {"_Pragma(\"unroll\") a;", "{ a ; } "},
  };
  for (const auto& [body, tokens] : cases) {
    const KernelTree tree(
        fmt::format("#include \"m.h\"\nnamespace a {{ void run() {{ {} }} }}", body),
        {{"src/m.h", "#define SWITCH(...) __VA_ARGS__()"}});
    EXPECT_EQ(body_of(tree.kernel()), tokens) << body;
  }
}

}  // namespace
}  // namespace schemacheck::registration::cpp

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "syntax/python/literals.hpp"
#include "syntax/python/tree.hpp"

namespace schemacheck::syntax::python {
namespace {

/// Leaves as they are spelt, `_` for an absent node, `!` for an error, and brackets for the rest.
std::string outline(Node node) {
  if (!node || node.is(Kind::Error)) return node ? "!" : "_";
  if (node.size() == 0 && !node.is(Kind::Items)) return std::string(node.text());
  std::string parts;
  for (const Node child : node.children()) parts += (parts.empty() ? "" : " ") + outline(child);
  return node.is(Kind::Expression) ? parts : "(" + parts + ")";
}

std::string outline_of(std::string_view text) {
  const std::string whole = outline(Tree(text).root());
  return whole.substr(1, whole.size() - 2);
}

std::string repeated(std::string_view part, std::size_t count) {
  std::string whole;
  while (count-- > 0) whole += part;
  return whole;
}

std::size_t height_of(Node node) {
  std::size_t height = 0;
  for (const Node child : node.children()) height = std::max(height, height_of(child) + 1);
  return height;
}

std::string value_of(std::string_view literal) {
  const auto value = string_value(Tree(literal).root()[0][0], 0);
  return value ? value->text() : "(none)";
}

TEST(PythonSyntax, ReadsTheSyntaxOfEachRelease) {
  const std::pair<const char*, const char*> cases[] = {
      {"def f(a, /, *, b=(c := 1)): pass", "(f ((a _ _) (b _ (c 1))) (pass) _ () _)"},
      {"@a[0].b\nclass C(B, k=1): ...", "(C (B (k 1)) (...) (((a 0) b)) _)"},
      {"with (a as b, c,): pass", "((a b) (c _) (pass))"},
      {"with (a, b) as c, (d).e: pass", "(((a b) c) ((d e) _) (pass))"},
      {"match a, b:\n case [x, *_] | P(y=1 as z) if c: pass",
       "((a b) (((x (_)) (P (y (z 1)))) c (pass)))"},
      {"match(a); match[b]: int = case; type(c)", "(match a) ((match b) int case) (type c)"},
      {"try: a\nexcept* E as e: b\nfinally: c", "((a) ((E e (b))) _ (c))"},
      {"try: a\nexcept A, B: b", "((a) (((A B) _ (b))) _ _)"},
      {"type A[T: int = B, *U, **P] = C[*U]", "(A ((T int B) (U _ _) (P _ _)) (C ((U))))"},
      {"async def f[T](*a: *T) -> T: await b", "(f ((a (T) _)) ((b)) T () ((T _ _)))"},
      {R"(f"a{d["k"]!r:>{w}}b" 'c')", "(a ((d (k)) (> (w _))) b c)"},
      {"f'{\n x # }\n=}{y:=3}'", "((x _) (y (=3)))"},
      {"t'a{b}'", "(a (b _))"},
      {"1if a else 0x_fe+1e-3j", "(1 a (0x_fe 1e-3j))"},
      {"from ...a import (b as c, d,)", "((a) ((b) c) ((d) _))"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(outline_of(text), expected) << text;
}

TEST(PythonSyntax, ReadsAFileHoweverItIsSaved) {
  for (const char* text : {"if a:\n    b\n    c\nd", "\xEF\xBB\xBFif a:\r\n\tb\r\n\r\n\tc\r\nd\r\n",
                           "\fif \\\r a:\r b\r#\r c\rd\r  "}) {
    EXPECT_EQ(outline_of(text), "((a (b c))) d") << text;
  }
}

TEST(PythonSyntax, ResumesAtTheNextStatement) {
  const std::pair<const char*, const char*> cases[] = {
      {"a\nb c\nd", "a ! d"},
      {"f(a,\nb = 1\nc = 2", "! (b 1) (c 2)"},
      {"f(\n  a b,\n)\nc", "! c"},
      {"a = 'b\nc", "! c"},
      {"a = f'{b\nc", "! c"},
      {"def f(:\n  a\n  b\nc", "! c"},
      {"if a:\n  b.\n  c\nelse:\n  d", "((a (! c)) (_ (d)))"},
      {"a\n   b\nc", "a ! c"},
      {"print 'a'\n$\nb", "! ! b"},
      {"a\n'''b\nc", "a !"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(outline_of(text), expected) << text;
  EXPECT_EQ(Tree("a\nb c\nd").unread(), (std::vector<Span>{{2, 5}}));
}

TEST(PythonSyntax, NoTreeIsTooHigh) {
  for (const char* part : {"(", "[a for a in ", "{**", "f(", "-", "not ", "a if a else ",
                           "lambda:", "a**", "a+", "a.", "f'{", "f'{a:{", "a[", "(yield "}) {
    const std::string text = repeated(part, 5000) + "a\nb";
    const Tree tree(text);
    EXPECT_LE(height_of(tree.root()), max_depth) << part;
    EXPECT_FALSE(tree.unread().empty()) << part;
    EXPECT_EQ(tree.root().back().text(), "b") << part;
  }
  std::string blocks;
  for (std::size_t depth = 0; depth < 300; ++depth)
    blocks += fmt::format("{0:{1}}try: a\n{0:{1}}except:\n", "", depth);
  EXPECT_LE(height_of(Tree(blocks).root()), max_depth);
}

TEST(PythonSyntax, KeepsOnlyTheStartOfAHugeDisplay) {
  const std::string text = "[" + repeated("(1,),", 2 * max_elements) + "]\nb";
  const Tree tree(text);
  EXPECT_EQ(tree.root()[0][0].size(), max_elements + 1);
  EXPECT_EQ(outline(tree.root()[0][0].back()), "(!)");
  EXPECT_EQ(tree.root().back().text(), "b");
  EXPECT_LT(tree.nodes().size(), 2 * max_elements + 10);
}

TEST(PythonSyntax, DecodesStrings) {
  EXPECT_EQ(value_of(R"py(u"f(" 'a' R")\n")py"), "f(a)\\n");
  EXPECT_EQ(value_of("'''a\r\nb\\\r\nc'''"), "a\nbc");
  EXPECT_EQ(value_of(R"py("\"\x41\101\u00e9\q")py"), "\"AA\xC3\xA9\\q");
  EXPECT_EQ(value_of("f'{{a}}' '{{'"), "{a}{{");
  for (const char* other : {"b'a'", "f'{a}'", "t'a'", R"('\x4')", R"('\N{DASH}')", "1"})
    EXPECT_EQ(value_of(other), "(none)") << other;
  EXPECT_EQ(string_value(Tree(R"('a' "\x41b")").root()[0][0], 0)->to_file(Span{1, 2}),
            (Span{5, 9}));
}

TEST(PythonSyntax, ReadsNumbers) {
  const Tree tree("0xE_1, 0o17, 0b11, 1_000, 9223372036854775808, 1e3, .5, 2j");
  const Node numbers = tree.root()[0][0];
  const std::optional<std::int64_t> integers[] = {225, 15, 3, 1000, std::nullopt, std::nullopt};
  for (std::size_t index = 0; index < std::size(integers); ++index)
    EXPECT_EQ(integer_value(numbers[index]), integers[index]);
  EXPECT_EQ(float_value(numbers[5]), 1000.0);
  EXPECT_EQ(float_value(numbers[6]), 0.5);
  EXPECT_EQ(number_kind(numbers[7]), NumberKind::Imaginary);
}

TEST(PythonSyntax, FindsEachDirectiveOnce) {
  const Tree tree("with (a # schemacheck: 1\n).b: '# schemacheck: no'\n# schemacheck: 2\n# other");
  EXPECT_EQ(tree.directive_comments(), (std::vector<Span>{{8, 24}, {50, 66}}));
}

}  // namespace
}  // namespace schemacheck::syntax::python

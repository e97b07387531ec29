#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <schemacheck/compatibility.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/rules.hpp>

namespace schemacheck {
namespace {

Schema schema_of(std::string_view text) {
  auto parsed = parse(text);
  if (!parsed) throw std::invalid_argument(std::string(text));
  return *std::move(parsed);
}

/// `offset[text]`.
std::string underlined(const std::optional<Span>& span, std::string_view text) {
  return span ? fmt::format("{}[{}]", span->begin, span->in(text)) : "-";
}

/// Each change as its code, `B` if it breaks backward, `F` if forward, and both places.
std::string changes_between(std::string_view before, std::string_view after) {
  std::string summary;
  for (const Change& change : compare(schema_of(before), schema_of(after)).changes) {
    EXPECT_NE(find_rule(change.code), nullptr) << change.code;
    EXPECT_FALSE(change.message.empty() || change.advice.empty()) << change.code;
    summary += fmt::format("{}{} {}{} {} {}", summary.empty() ? "" : "; ", change.code,
                           change.breaking ? "B" : ".", change.breaks_forward ? "F" : ".",
                           underlined(change.old_span, before), underlined(change.new_span, after));
  }
  return summary;
}

struct ChangeCase {
  std::string_view before;
  std::string_view after;
  std::string_view changes;
};

constexpr ChangeCase change_cases[] = {
    // Spelling
    {"f(int r=Mean)->(Tensor)", "f( int r = 1 ) -> Tensor", ""},
    {"f(int[2] s=1) -> ()", "f(int[2] s=[1, 1]) -> ()", ""},
    {"f.a() -> ()", "f.b() -> ()", "operator-removed B. 0[f.a] -"},
    // Arguments
    {"f(int a, int b, int c) -> ()", "f(int a, int n, int b, int c) -> ()",
     "argument-added BF 7[] 9[int n]"},
    {"f(int a=1) -> ()", "f(int n=0, int a=1) -> ()", "argument-added BF 2[] 2[int n=0]"},
    {"f(int a) -> ()", "f(int a, int n=0) -> ()", "argument-added .. 7[] 9[int n=0]"},
    {"f(*, int a) -> ()", "f(int n=0, *, int a) -> ()", "argument-added .F 2[] 2[int n=0]"},
    {"f() -> ()", "f(int[] n=[0]) -> ()", "argument-added .F 2[] 2[int[] n=[0]]"},
    {"f() -> ()", "f(*, Tensor! o) -> ()", "argument-added BF 2[] 5[Tensor! o]"},
    {"f() -> ()", "f(*, Tensor!? o=None) -> ()", "argument-added .F 2[] 5[Tensor!? o=None]"},
    {"f(int a, int b, int c) -> ()", "f(int a, int c) -> ()", "argument-removed BF 9[int b] 7[]"},
    {"f(int a=1) -> ()", "f() -> ()", "argument-removed B. 2[int a=1] 2[]"},
    {"f(int a, int b) -> ()", "f(int n, int b) -> ()", "argument-renamed BF 6[a] 6[n]"},
    {"f(int a) -> ()", "f(str s, int n) -> ()",
     "argument-added BF 2[] 2[str s]; argument-renamed BF 6[a] 13[n]"},
    {"f(int a) -> ()", "f(str s) -> ()",
     "argument-removed BF 2[int a] 2[]; argument-added BF 2[] 2[str s]"},
    {"f(int a, int b, int c) -> ()", "f(int b, int c, int a) -> ()",
     "argument-moved BF 2[int a] 16[int a]"},
    {"f(*, int a, int b) -> ()", "f(*, int b, int a) -> ()",
     "argument-moved .. 12[int b] 5[int b]"},
    {"f(int a, int a) -> ()", "f(int a) -> ()", "argument-removed BF 9[int a] 7[]"},
    {"f(int a) -> ()", "f(*, int a) -> ()", "argument-made-keyword-only B. 2[int a] 5[int a]"},
    {"f(*, int a) -> ()", "f(int a) -> ()", "argument-made-positional .F 5[int a] 2[int a]"},
    {"f(int b, *, int a) -> ()", "f(int a, int b) -> ()",
     "argument-made-positional BF 12[int a] 2[int a]"},
    {"f(int a, ...) -> ()", "f(int a) -> ()", "variadic-changed BF 1[(int a, ...)] 1[(int a)]"},
    {"f(int k_dim) -> ()", "f(int n, int dim_k) -> ()",
     "argument-added BF 2[] 2[int n]; argument-renamed BF 6[k_dim] 13[dim_k]"},
    // Types
    {"f(int a=1) -> ()", "f(float a=1) -> ()", "argument-retyped BF 2[int] 2[float]"},
    {"f(int a) -> ()", "f(int? a) -> ()", "argument-retyped .F 2[int] 2[int?]"},
    {"f(int? a) -> ()", "f(int a) -> ()", "argument-retyped B. 2[int?] 2[int]"},
    {"f(int a) -> ()", "f(SymInt a) -> ()", "argument-retyped .. 2[int] 2[SymInt]"},
    {"f(Layout a) -> ()", "f(ScalarType a) -> ()", "argument-retyped BF 2[Layout] 2[ScalarType]"},
    {"f(int[2] a) -> ()", "f(int[3] a) -> ()", "argument-retyped BF 2[int[2]] 2[int[3]]"},
    {"f(int[] a) -> ()", "f(int[3] a) -> ()", "argument-retyped .F 2[int[]] 2[int[3]]"},
    // Defaults
    {"f(Scalar a=1) -> ()", "f(Scalar a=1.0) -> ()", "default-changed BF 11[1] 11[1.0]"},
    {"f(int a=1) -> ()", "f(int a) -> ()", "default-removed B. 8[1] 6[a]"},
    {"f(int a) -> ()", "f(int a=1) -> ()", "default-added .F 6[a] 8[1]"},
    // Returns
    {"f() -> (Tensor, Tensor, Tensor, Tensor)", "f() -> (Tensor, Tensor, Tensor)",
     "return-removed BF 32[Tensor] 7[(Tensor, Tensor, Tensor)]"},
    {"f() -> (int, str)", "f() -> (int, bool, str)", "return-added BF 7[(int, str)] 13[bool]"},
    {"f() -> Tensor", "f() -> Tensor?", "return-retyped B. 7[Tensor] 7[Tensor?]"},
    {"f() -> Tensor?", "f() -> Tensor", "return-retyped .F 7[Tensor?] 7[Tensor]"},
    {"f() -> (int a, int b)", "f() -> (int b, int a)", "return-moved BF 15[int b] 8[int b]"},
    {"f() -> (int a, int b)", "f() -> (int a, int c)", "return-renamed BF 19[b] 19[c]"},
    {"f() -> int", "f() -> int n", "return-renamed .. 7[int] 11[n]"},
    {"f() -> (Tensor(a), Tensor)", "f() -> Tensor", "return-removed BF 8[Tensor(a)] 7[Tensor]"},
    // Writes and aliases
    {"f(Tensor x) -> ()", "f(Tensor(a!) x) -> ()", "write-added BF 2[Tensor] 8[(a!)]"},
    {"f(Tensor(a!)[] x) -> ()", "f(Tensor[] x) -> ()", "write-removed BF 8[(a!)] 2[Tensor[]]"},
    {"f(Tensor(a) x) -> Tensor(a)", "f(Tensor(a) x) -> Tensor",
     "alias-changed BF 24[(a)] 18[Tensor]"},
    {"f(Tensor(a) x, Tensor(b) y) -> Tensor(a)", "f(Tensor(b) x, Tensor(a) y) -> Tensor(b)",
     "alias-renamed .. 8[(a)] 8[(b)]"},
    {"f(Tensor(a) x, Tensor(b) y) -> Tensor(a)", "f(Tensor(b) x, Tensor(a) y) -> Tensor(a)",
     "alias-renamed .. 8[(a)] 8[(b)]; alias-changed BF 37[(a)] 37[(a)]"},
    {"f(Tensor(a!) x, Tensor(b!) y) -> ()", "f(Tensor(a!) x, Tensor(a!) y) -> ()",
     "alias-changed BF 22[(b!)] 22[(a!)]"},
    {"f(Tensor(a|b) x) -> Tensor(a)", "f(Tensor(a|b) x) -> Tensor(b)",
     "alias-renamed .. 26[(a)] 26[(b)]"},
    {"f(Tensor(a) x) -> ()", "f(Tensor(*) x) -> ()", "alias-changed BF 8[(a)] 8[(*)]"},
    {"f(Tensor! x) -> ()", "f(Tensor(a!) x) -> ()", "alias-renamed .. 8[!] 8[(a!)]"},
    {"f(Tensor! x) -> ()", "f(Tensor! w, Tensor! x) -> ()", "argument-added BF 2[] 2[Tensor! w]"},
};

TEST(Compare, NamesEachChangeOnceWithBothPlaces) {
  for (const ChangeCase& row : change_cases) {
    EXPECT_EQ(changes_between(row.before, row.after), row.changes)
        << row.before << " to " << row.after;
  }
}

TEST(Compare, NamesTheOldArgumentThatAnInsertionDisplaces) {
  const auto found =
      compare(schema_of("f(int a) -> ()"), schema_of("f(str x, str y, int a) -> ()"));
  EXPECT_EQ(found.changes.at(0).message, "required argument `x` of `f` was added before `a`");
}

TEST(Compare, KeepsPyTorchsVerdictsWhereOursDiffer) {
  struct Row {
    std::string_view before;
    std::string_view after;
    bool torch_backward;
    bool torch_forward;
    bool breaking;
  };
  const Row rows[] = {
      {"f(int a) -> ()", "f(int a, int b=1) -> ()", true, true, false},
      {"f(int a) -> ()", "f(int a, *, Tensor(a!) out) -> ()", true, false, true},
      {"f(int a, int b) -> int", "f(int a) -> str", false, true, true},
      {"f(Tensor(a!) x) -> ()", "f(Tensor(b!) x) -> ()", false, false, false},
      {"f(*, Tensor(a!) o) -> ()", "f(int a=1) -> ()", false, false, true},  // PyTorch raises
      {"a::f() -> ()", "b::f() -> ()", false, false, true},
  };
  for (const Row& row : rows) {
    const Comparison comparison = compare(schema_of(row.before), schema_of(row.after));
    EXPECT_EQ(comparison.torch_backward, row.torch_backward) << row.after;
    EXPECT_EQ(is_backward_compatible(*parse(row.before), *parse(row.after)), row.torch_backward);
    EXPECT_EQ(comparison.torch_forward, row.torch_forward) << row.after;
    EXPECT_EQ(comparison.breaking, row.breaking) << row.after;
  }
  // One text can mean two things.
  const ParseResult variable = parse("f(t x) -> ()", {.dialect = Dialect::Script});
  EXPECT_FALSE(is_backward_compatible(*variable, *parse("f(t x) -> ()", {.opaque_types = {"t"}})));
}

TEST(Compare, ListsWhatDiffersBetweenRegistries) {
  Registry before;
  Registry after;
  for (const char* text : {"same() -> ()", "gone.x() -> ()", "grown() -> ()"}) {
    before.add(schema_of(text), "lab");
  }
  for (const char* text : {"lab::fresh() -> ()", "lab::grown(int n=1) -> ()", "lab::same()->()"}) {
    after.add(schema_of(text));
  }
  const std::vector<OperatorChange> found = compare(before, after);
  ASSERT_EQ(found.size(), 3U);
  EXPECT_EQ(found[0].name, "lab::gone.x");
  EXPECT_EQ(found[0].status, OperatorChange::Status::Removed);
  EXPECT_TRUE(found[0].comparison.breaking);
  EXPECT_EQ(found[1].name, "lab::grown");
  EXPECT_EQ(found[1].status, OperatorChange::Status::Changed);
  EXPECT_TRUE(found[1].comparison.torch_backward);
  EXPECT_EQ(found[2].new_schema, after.find("lab::fresh"));
  EXPECT_EQ(found[2].status, OperatorChange::Status::Added);
}

}  // namespace
}  // namespace schemacheck

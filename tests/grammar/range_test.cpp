#include <algorithm>
#include <iterator>
#include <string>

#include <gtest/gtest.h>

#include <schemacheck/parse.hpp>

namespace schemacheck {
namespace {

constexpr std::string_view three = "f(int a, int b, int c) -> (int d, Dict(str, Tensor(e)))";

static_assert(std::ranges::random_access_range<Range<Argument>> &&
              std::ranges::borrowed_range<Range<Argument>> &&
              std::ranges::random_access_range<OwningRange<Argument>>);

TEST(Ranges, AreRandomAccess) {
  const ParseResult parsed = parse(three);
  const auto b = std::ranges::lower_bound(parsed->arguments(), "b", {}, &Argument::name);
  EXPECT_EQ(b - parsed->arguments().begin(), 1);
  EXPECT_EQ(b[1].name(), "c");
  EXPECT_EQ((*std::prev(b)).name(), "a");
  EXPECT_EQ((*std::make_reverse_iterator(2 + b)).name(), "c");
  EXPECT_TRUE(b - 1 < b);
}

TEST(Ranges, OfATemporaryOwnTheirSchema) {
  std::string names;
  // The allocator would give a freed block to this schema of the same size.
  const auto note = [&](const auto& part) {
    const ParseResult other = parse("g(int v, int w, int x) -> (int y, Dict(str, Tensor(z)))");
    names += part.name();
  };
  for (const Argument argument : parse(three)->arguments()) note(argument);
  for (const Argument result : (*parse(three)).returns()) note(result);
  for (const Alias alias : parse(three)->dropped_aliases()) note(alias.before()[0]);
  const auto kept = parse(three)->arguments();
  note(kept[1]);
  EXPECT_EQ(names, "abcdeb");
}

TEST(Ranges, OfAnRvalueThatLivesOnStillPointIntoIt) {
  ParseResult parsed = parse(three);
  const auto as_rvalue = [&]() -> ParseResult&& { return std::move(parsed); };
  const Argument first = as_rvalue()->arguments()[0];
  const Range<Argument> plain = as_rvalue()->arguments();
  EXPECT_EQ(first.name().data(), parsed->text().data() + 6);
  EXPECT_EQ(plain[0].name().data(), first.name().data());
}

}  // namespace
}  // namespace schemacheck

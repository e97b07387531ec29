#include <string>
#include <string_view>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "registration/yaml/reader.hpp"

namespace schemacheck::registration {
namespace {

TEST(YamlReader, MapsEveryScalarStyle) {
  struct Case {
    std::string_view text;
    std::string_view schema;
  };
  constexpr Case cases[] = {
      {"- func: f(int Z) -> ()  # note", "f(int Z) -> ()"},
      {"# \xC3\xA9\xF0\x9F\x98\x80 \xE9\r\n- func: f(\r\n    int Z) -> ()\r\n", "f( int Z) -> ()"},
      {"\xEF\xBB\xBF- func: 'f(str s=''\xC3\xA9'', int Z) -> ()'",
       "f(str s='\xC3\xA9', int Z) -> ()"},
      {"- func: \"f(str s=\\\"\\u00e9\\\",\\\n  \\ int Z) -> ()\"",
       "f(str s=\"\xC3\xA9\", int Z) -> ()"},
      {"- func: >-  # note\n    f(int a,\n    int Z)\n\n    -> ()\n", "f(int a, int Z)\n-> ()"},
      {"- func: |\n    f(\n      int Z) -> ()\n- op: g", "f(\n  int Z) -> ()"},
      {"- func: &a !!str\n    f(int Z) -> ()", "f(int Z) -> ()"},
      {"- func: &a-b::f(int Z) -> ()", "::f(int Z) -> ()"},
      {"---\nops: [{\"func\": \"f(int Z) -> ()\"}]", "f(int Z) -> ()"},
      {"- func: f(\vint\fZ) -> ()", "f(\vint\fZ) -> ()"},
      {"- func: \"f(int\n    \\x20\\u0009Z) -> ()\"", "f(int  \tZ) -> ()"},
      {"- func: >\r    f(int Z) -> ()\r", "f(int Z) -> ()"},
  };
  for (const Case& one : cases) {
    const Facts facts = yaml::read(one.text);
    EXPECT_TRUE(facts.refusals.empty()) << one.text;
    ASSERT_EQ(facts.definitions.size(), 1U) << one.text;
    const MappedText& schema = facts.definitions[0].schema;
    ASSERT_EQ(schema.text(), one.schema);
    const auto at = static_cast<std::uint32_t>(one.schema.find('Z'));
    EXPECT_EQ(schema.to_file(Span{at, at + 2}).in(one.text), "Z)") << one.text;
  }
}

TEST(YamlReader, PassesOverOtherYaml) {
  for (const char* text :
       {"- func: add.out\n- op: f(Tensor x) -> ()", "- func: main()\n- [", "a: {{ b",
        "- myfunc: f(Tensor x) -> ()", "run: |\n  - func: f(Tensor x) -> ()"}) {
    const Facts facts = yaml::read(text);
    EXPECT_TRUE(facts.definitions.empty() && facts.refusals.empty()) << text;
  }
}

TEST(YamlReader, PlacesAnErrorOnAWholeCharacter) {
  constexpr std::string_view text = "- func: f() -> ()\n- [a,\xEF\xBB\xBF]";
  const Facts facts = yaml::read(text);
  ASSERT_EQ(facts.refusals.size(), 1U);
  EXPECT_EQ(facts.refusals[0].finding.diagnostic.span, (Span{23, 26}));
}

TEST(YamlReader, BoundsNesting) {
  const auto nested = [](std::size_t depth) {
    return yaml::read(fmt::format("- func: f() -> ()\n- {}{}", std::string(depth - 1, '['),
                                  std::string(depth - 1, ']')));
  };
  EXPECT_TRUE(nested(yaml::max_depth).refusals.empty());
  EXPECT_FALSE(nested(yaml::max_depth + 1).refusals.empty());
  EXPECT_EQ(nested(1'000'000).definitions.size(), 1U);
}

}  // namespace
}  // namespace schemacheck::registration

#include "support/mapped_text.hpp"

#include <gtest/gtest.h>

namespace schemacheck::support {
namespace {

constexpr std::string_view two_literals = R"~("f(a\x41" /**/ "b)")~";

MappedText joined_literals() {
  MappedText text;
  text.append_verbatim("f(a", 1, Quoting::BackslashDouble);
  text.append_decoded("A", {4, 8}, Quoting::BackslashDouble);
  text.append_verbatim("b)", 16, Quoting::BackslashDouble);
  return text;
}

std::string after_edit(const MappedText& text, std::string_view file, const Edit& edit) {
  const std::optional<Fix> fix = text.to_file(Fix{true, {edit}});
  if (!fix) return "dropped";
  std::string result(file);
  for (auto e = fix->edits.rbegin(); e != fix->edits.rend(); ++e) {
    result.replace(e->span.begin, e->span.size(), e->text);
  }
  return result;
}

TEST(MappedText, MapsSpansThroughPieces) {
  const MappedText text = joined_literals();
  EXPECT_EQ(text.to_file(Span{2, 3}).in(two_literals), "a");
  EXPECT_EQ(text.to_file(Span{3, 4}).in(two_literals), R"(\x41)");
  EXPECT_EQ(text.to_file(Span{4, 5}).in(two_literals), "b");
  EXPECT_EQ(text.to_file(Span{3, 5}).in(two_literals), R"(\x41" /**/ "b)");
  EXPECT_EQ(text.to_file(Span{0, 0}), (Span{1, 1}));
  EXPECT_EQ(text.to_file(Span{4, 4}), (Span{8, 8}));
  EXPECT_EQ(text.to_file(Span{6, 6}), (Span{18, 18}));
}

TEST(MappedText, PlacesEmptyAndUnorderedText) {
  MappedText text;
  text.append_verbatim("", 7, Quoting::Raw);
  EXPECT_EQ(text.location().span, (Span{7, 7}));
  text.append_verbatim("late", 50, Quoting::Raw);
  text.append_verbatim("early", 10, Quoting::Raw);
  EXPECT_EQ(text.location().span, (Span{50, 54}));
}

TEST(MappedText, EditsAcrossLiteralsAndKeepsEscapesWhole) {
  const MappedText text = joined_literals();
  EXPECT_EQ(after_edit(text, two_literals, {{2, 5}, "z"}), R"~("f(z" /**/ ")")~");
  EXPECT_EQ(after_edit(text, two_literals, {{4, 4}, ","}), R"~("f(a\x41," /**/ "b)")~");
  EXPECT_EQ(after_edit(text, two_literals, {{4, 4}, "f"}), "dropped");
}

TEST(MappedText, SpellsAFixForItsLiteral) {
  const struct {
    Quoting quoting;
    const char* inserted;
    const char* expected;
  } cases[] = {
      {Quoting::Plain, "\"\\", "a\"\\ b"},
      {Quoting::BackslashDouble, "\"'\\", "a\\\"'\\\\ b"},
      {Quoting::BackslashSingle, "\"'", "a\"\\' b"},
      {Quoting::BackslashDouble, "{", "dropped"},
      {Quoting::Raw, ")", "a) b"},
      {Quoting::Raw, "\"", "dropped"},
      {Quoting::YamlSingle, "'", "a'' b"},
      {Quoting::YamlPlain, ",", "a, b"},
      {Quoting::YamlPlain, ":", "dropped"},
      {Quoting::ReadOnly, ",", "dropped"},
  };
  for (const auto& c : cases) {
    MappedText text;
    text.append_verbatim("a b", 0, c.quoting);
    EXPECT_EQ(after_edit(text, "a b", {{1, 1}, c.inserted}), c.expected);
  }
}

}  // namespace
}  // namespace schemacheck::support

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "display/snippet.hpp"
#include "display/text.hpp"
#include "syntax/list/reader.hpp"
#include "workspace/locator.hpp"

namespace schemacheck {
namespace {

/// One for each character.
std::vector<std::string> any_characters() {
  const auto character = rc::gen::element<std::string>("a", "\n", "\n", " ", "\t", "(", ")", "#",
                                                       "'", "\\", "é", "漢", "😀", "\xE9", "\x1B");
  return *rc::gen::scale(8, rc::gen::container<std::vector<std::string>>(character));
}

std::string joined(const std::vector<std::string>& characters, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += characters[i];
  return text;
}

std::uint32_t offset_of(const std::vector<std::string>& characters, std::size_t index) {
  return static_cast<std::uint32_t>(joined(characters, index).size());
}

TEST(Locator, AgreesWithCountingInAnyOrder) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::string> characters = any_characters();
    const workspace::Source source(joined(characters, characters.size()));
    workspace::Locator locator(source);
    for (int round = 0; round < 8; ++round) {
      const std::size_t index = *rc::gen::inRange<std::size_t>(0, characters.size() + 1);
      const auto before = std::make_reverse_iterator(characters.begin() + static_cast<int>(index));
      const workspace::Position found = locator.locate(offset_of(characters, index));
      RC_ASSERT(found.line == 1 + std::count(before, characters.rend(), "\n"));
      RC_ASSERT(found.column == 1 + (std::find(before, characters.rend(), "\n") - before));
    }
  }));
}

TEST(ListReader, ReadsPartsAsItReadsTheWhole) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::string> characters = any_characters();
    const std::string text = joined(characters, characters.size());
    syntax::list::Reader whole(text);
    for (const Span part : syntax::list::split(text, *rc::gen::inRange(1U, 40U))) {
      syntax::list::Reader reader(text, part);
      while (const std::optional<Span> entry = reader.next()) RC_ASSERT(entry == whole.next());
    }
    RC_ASSERT(!whole.next());
  }));
}

TEST(Snippet, IsShortSafeAndAlwaysMarks) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::string> characters = any_characters();
    const std::size_t end = *rc::gen::inRange<std::size_t>(0, characters.size() + 1);
    const Span mark{offset_of(characters, *rc::gen::inRange<std::size_t>(0, end + 1)),
                    offset_of(characters, end)};
    const auto lines = display::snippet(joined(characters, characters.size()), 1, mark, '^', 12);
    RC_ASSERT(lines.size() <= 6U && lines.at(0).underline.ends_with('^'));
    for (const display::SnippetLine& line : lines) {
      RC_ASSERT(line.text == display::printable(line.text) && line.underline.size() <= 16U);
    }
  }));
}

}  // namespace
}  // namespace schemacheck

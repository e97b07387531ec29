#include "support/search.hpp"

#include <cstddef>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "support/ascii.hpp"
#include "support/byte_runs.hpp"

namespace schemacheck::support {
namespace {

// Long enough that a word lies at each place of a block, across two, and in the tail.
constexpr std::size_t longest_text = 200;

TEST(Search, AgreesWithFindAtEveryPlace) {
  for (const std::string_view word : {"a", "ab", "aba", "ab_ba", "a_long_word_with_b_in_it"}) {
    for (std::size_t at = 0; at < longest_text; ++at) {
      std::string text;
      // Near misses, which have the word's first, middle and last bytes.
      while (text.size() < longest_text) text += "aX_Xa b ";
      text.insert(at, word);
      for (const std::size_t from : {std::size_t{0}, at, at + 1, text.size() + 1}) {
        ASSERT_EQ(search(text, word, from), text.find(word, from)) << word << ' ' << at;
      }
    }
  }
}

TEST(ByteRuns, ANameEndsAtTheFirstOtherByte) {
  for (int byte = 0; byte < 256; ++byte) {
    const auto c = static_cast<char>(byte);
    for (std::size_t at = 0; at < 40; ++at) {
      std::string text(40, 'x');
      text[at] = c;
      ASSERT_EQ(end_of_name(text, 0), is_word_part(c) || !is_ascii(c) ? text.size() : at) << byte;
    }
  }
}

}  // namespace
}  // namespace schemacheck::support

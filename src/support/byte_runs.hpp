#pragma once

#include <array>
#include <cstddef>
#include <string_view>

/// The inner loops of the lexers.
namespace schemacheck::support {

using ByteTable = std::array<bool, 256>;

template <typename Test>
constexpr ByteTable byte_table(Test test) {
  ByteTable table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte)
    table[byte] = test(static_cast<char>(byte));
  return table;
}

/// The first offset from `from` on whose byte is not in the table, or the end of the text.
inline std::size_t end_of_run(std::string_view text, std::size_t from, const ByteTable& bytes) {
  while (from < text.size() && bytes[static_cast<unsigned char>(text[from])]) ++from;
  return from;
}

inline std::size_t end_of_spaces(std::string_view text, std::size_t from) {
  while (from < text.size() && text[from] == ' ') ++from;
  return from;
}

}  // namespace schemacheck::support

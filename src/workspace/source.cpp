#include "workspace/source.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <utf8proc.h>

#include "support/ascii.hpp"
#include "support/utf8.hpp"
#include "workspace/locator.hpp"

namespace schemacheck::workspace {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement_character = 0xFFFD;

constexpr bool is_plain_byte(char c) { return c >= ' ' || c == '\n' || support::is_blank(c); }

/// UTF-16 with no mark shows as ASCII with a NUL after, or before, each character.
bool alternates_with_nul(std::string_view bytes, std::size_t first_nul) {
  constexpr std::size_t sample = 8;
  if (bytes.size() < sample) return false;
  for (std::size_t i = 0; i < sample; ++i) {
    if (i % 2 == first_nul ? bytes[i] != '\0' : !is_plain_byte(bytes[i])) return false;
  }
  return true;
}

Encoding detect_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return {1, 3, false};
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, 4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, 4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, 2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, 2, true};
  if (alternates_with_nul(bytes, 1)) return {2, 0, false};
  if (alternates_with_nul(bytes, 0)) return {2, 0, true};
  return {};
}

unsigned shift_of_byte(unsigned index, Encoding encoding) {
  return 8 * (encoding.is_big_endian ? encoding.unit_bytes - 1 - index : index);
}

/// The code unit at the start of `bytes`; one that is cut short reads as U+FFFD.
char32_t first_unit(std::string_view bytes, Encoding encoding) {
  if (bytes.size() < encoding.unit_bytes) return replacement_character;
  char32_t unit = 0;
  for (unsigned i = 0; i < encoding.unit_bytes; ++i) {
    unit |= char32_t{static_cast<unsigned char>(bytes[i])} << shift_of_byte(i, encoding);
  }
  return unit;
}

std::string decode_units(std::string_view bytes, Encoding encoding) {
  const auto take = [&] {
    const char32_t unit = first_unit(bytes, encoding);
    bytes.remove_prefix(std::min<std::size_t>(encoding.unit_bytes, bytes.size()));
    return unit;
  };
  std::string text;
  text.reserve(bytes.size() / encoding.unit_bytes);
  while (!bytes.empty()) {
    char32_t value = take();
    const bool is_pair = encoding.unit_bytes == 2 && value >> 10U == 0xD800U >> 10U &&
                         first_unit(bytes, encoding) >> 10U == 0xDC00U >> 10U;
    if (is_pair) value = 0x10000 + ((value & 0x3FFU) << 10U | (take() & 0x3FFU));
    if (!utf8proc_codepoint_valid(static_cast<std::int32_t>(value))) value = replacement_character;
    std::array<utf8proc_uint8_t, 4> utf8{};
    const auto length = utf8proc_encode_char(static_cast<std::int32_t>(value), utf8.data());
    text.append(utf8.begin(), utf8.begin() + length);
  }
  return text;
}

void append_encoded(std::string& bytes, std::string_view text, Encoding encoding) {
  if (encoding.unit_bytes == 1) {
    bytes += text;
    return;
  }
  const auto put = [&](char32_t unit) {
    for (unsigned i = 0; i < encoding.unit_bytes; ++i) {
      bytes += static_cast<char>(unit >> shift_of_byte(i, encoding));
    }
  };
  while (!text.empty()) {
    const support::CodePoint character = support::decode_utf8(text);
    text.remove_prefix(character.length);
    if (encoding.unit_bytes == 2 && character.value >= 0x10000) {
      put(0xD800 + ((character.value - 0x10000) >> 10U));
      put(0xDC00 + (character.value & 0x3FFU));
    } else {
      put(character.value);
    }
  }
}

/// The next run of CRs that no LF follows. (CR CR LF, from converting twice, is one line end.)
std::pair<std::size_t, std::size_t> find_lone_returns(std::string_view text, std::size_t from) {
  while ((from = text.find('\r', from)) != std::string_view::npos) {
    const std::size_t end = std::min(text.find_first_not_of('\r', from), text.size());
    if (end == text.size() || text[end] != '\n') return {from, end - from};
    from = end;
  }
  return {text.size(), 0};
}

}  // namespace

Source::Source(std::string bytes) : bytes_(std::move(bytes)), encoding_(detect_encoding(bytes_)) {
  if (encoding_.unit_bytes > 1) decoded_ = decode_units(text(), encoding_);
  for (auto run = find_lone_returns(text(), 0); run.second > 0;
       run = find_lone_returns(text(), run.first + run.second)) {
    if (decoded_.empty()) decoded_ = text();
    std::fill_n(&decoded_[run.first], run.second, '\n');
  }
}

std::string_view Source::line_end() const {
  const std::size_t end = text().find('\n');
  if (end == std::string_view::npos) return "\n";
  if (end > 0 && text()[end - 1] == '\r') return "\r\n";
  const std::uint32_t stored = Locator(*this).locate(static_cast<std::uint32_t>(end)).offset;
  return first_unit(bytes().substr(stored), encoding_) == '\r' ? "\r" : "\n";
}

std::string Source::edited(std::span<const Edit> edits) const {
  Locator locator(*this);
  std::string result;
  result.reserve(bytes_.size());
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    result.append(bytes_, copied, locator.locate(edit.span.begin).offset - copied);
    // A file that ends in part of a code unit must not shift what is added after it.
    while (result.size() % encoding_.unit_bytes != 0) result += '\0';
    append_encoded(result, edit.text, encoding_);
    copied = locator.locate(edit.span.end).offset;
  }
  return std::move(result.append(bytes_, copied));
}

void Source::compact() {
  if (bytes_.capacity() / 2 > bytes_.size()) bytes_.shrink_to_fit();
}

bool looks_binary(std::string_view text) {
  const std::string_view sample = text.substr(0, 512);
  static constexpr auto is_control = support::byte_table(
      [](char c) { return support::is_ascii(c) && !is_plain_byte(c) && c != '\x1B'; });
  std::size_t controls = 0;
  for (const char c : sample) controls += is_control[static_cast<unsigned char>(c)] ? 1 : 0;
  // One byte in ten of compressed data is a control character.
  return controls >= 3 && controls * 25 > sample.size();
}

}  // namespace schemacheck::workspace

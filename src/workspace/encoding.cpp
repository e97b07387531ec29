#include "workspace/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>

#include "workspace/io.hpp"

namespace schemacheck::workspace {
namespace {

using namespace std::string_view_literals;

std::string iconv_name(Encoding encoding) {
  if (encoding.unit_bytes == 1) return "UTF-8";
  return fmt::format("UTF-{}{}", 8 * encoding.unit_bytes, encoding.is_big_endian ? "BE" : "LE");
}

/// Writes `stand_in` for each code unit that is no part of a character.
std::string convert(std::string_view input, Encoding from, Encoding to, std::string_view stand_in) {
  // No code unit grows past four bytes.
  std::string output(4 * (input.size() / from.unit_bytes + 1), '\0');
  iconv_t converter = ::iconv_open(iconv_name(to).c_str(), iconv_name(from).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot convert " + iconv_name(from));
  }
  char* in = const_cast<char*>(input.data());
  char* out = output.data();
  std::size_t in_left = input.size();
  std::size_t out_left = output.size();
  while (::iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1)) {
    const std::size_t skipped = std::min<std::size_t>(from.unit_bytes, in_left);
    in += skipped;
    in_left -= skipped;
    out = std::copy(stand_in.begin(), stand_in.end(), out);
    out_left -= stand_in.size();
  }
  ::iconv_close(converter);
  return output.substr(0, output.size() - out_left);
}

}  // namespace

Encoding Encoding::of(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return {1, 3, false};
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, 4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, 4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, 2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, 2, true};
  return {};
}

void require_byte_order_mark(std::string_view path, std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 8);
  const auto is_text = [](char c) { return !is_binary_byte(c); };
  const auto nuls = std::ranges::count(start, '\0');
  if (nuls < 4 || nuls == 8 || nuls + std::ranges::count_if(start, is_text) < 8 ||
      Encoding::of(bytes).mark_bytes > 0) {
    return;
  }
  throw FileError("read", path,
                  "it looks like UTF-16 or UTF-32 with no byte order mark; save it as UTF-8");
}

std::string Encoding::decode(std::string_view bytes) const {
  return unit_bytes == 1 ? std::string(bytes) : convert(bytes, *this, {}, "\xEF\xBF\xBD");
}

std::string Encoding::encode(std::string_view text) const {
  return unit_bytes == 1 ? std::string(text) : convert(text, {}, *this, "");
}

}  // namespace schemacheck::workspace

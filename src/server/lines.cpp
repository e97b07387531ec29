#include "server/lines.hpp"

#include <algorithm>

#include "support/utf8.hpp"

namespace schemacheck::server {

Lines::Lines(std::string_view text, Unit unit, bool follows_mark)
    : text_(text), unit_(unit), first_column_(follows_mark ? width(3) : 0) {
  for (const char end : {'\n', '\r'}) {
    for (std::size_t at = 0; (at = text.find(end, at)) != std::string_view::npos; ++at) {
      if (text.substr(at, 2) != "\r\n") starts_.push_back(static_cast<std::uint32_t>(at + 1));
    }
  }
  if (!std::ranges::is_sorted(starts_)) std::ranges::sort(starts_);
}

std::uint32_t Lines::width(std::size_t utf8_length) const {
  if (unit_ == Unit::Utf8) return static_cast<std::uint32_t>(utf8_length);
  return unit_ == Unit::Utf16 && utf8_length == 4 ? 2 : 1;
}

Position Lines::position(std::uint32_t offset) const {
  const auto start = std::upper_bound(starts_.begin(), starts_.end(), offset) - 1;
  Position position{static_cast<std::uint32_t>(start - starts_.begin())};
  if (position.line == 0) position.character = first_column_;
  for (std::string_view before = text_.substr(*start, offset - *start); !before.empty();) {
    const std::size_t length = support::decode_utf8(before).length;
    position.character += width(length);
    before.remove_prefix(length);
  }
  return position;
}

std::uint32_t Lines::offset(Position position) const {
  if (position.line >= starts_.size()) return static_cast<std::uint32_t>(text_.size());
  std::size_t at = starts_[position.line];
  std::size_t column = position.line == 0 ? first_column_ : 0;
  while (at < text_.size() && text_[at] != '\r' && text_[at] != '\n') {
    const std::size_t length = support::decode_utf8(text_.substr(at)).length;
    column += width(length);
    if (column > position.character) break;
    at += length;
  }
  return static_cast<std::uint32_t>(at);
}

}  // namespace schemacheck::server

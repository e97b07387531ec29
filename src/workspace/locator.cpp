#include "workspace/locator.hpp"

#include <algorithm>

#include "support/utf8.hpp"

namespace schemacheck::workspace {
namespace {

constexpr std::size_t checkpoint_spacing = 256;

// Neither loop ends early, so that compilers vectorise them.
std::uint32_t count_line_breaks(std::string_view text) {
  std::uint32_t count = 0;
  for (const char byte : text) count += byte == '\n' ? 1 : 0;
  return count;
}

bool is_all_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

}  // namespace

Locator::Locator(const Source& source) : source_(&source) {
  last_.position.offset = source.encoding().mark_bytes;
  checkpoints_.push_back(last_);
}

Position Locator::locate(std::uint32_t text_offset) {
  const std::size_t target = std::min<std::size_t>(text_offset, source_->text().size());
  const std::size_t nearest = target / checkpoint_spacing;
  while (checkpoints_.size() <= nearest) {
    Cursor next = checkpoints_.back();
    advance(next, checkpoints_.size() * checkpoint_spacing);
    checkpoints_.push_back(next);
  }
  if (last_.text_offset > target || last_.text_offset < checkpoints_[nearest].text_offset) {
    last_ = checkpoints_[nearest];
  }
  advance(last_, target);
  Position position = last_.position;
  // A UTF-16 file may end in half a code unit.
  position.offset = std::min(position.offset, static_cast<std::uint32_t>(source_->bytes().size()));
  return position;
}

void Locator::advance(Cursor& cursor, std::size_t text_offset) const {
  const std::string_view text = source_->text();
  const Encoding encoding = source_->encoding();
  Cursor at = cursor;
  // In UTF-8, whole lines and ASCII need only be counted.
  if (encoding.unit_bytes == 1 && at.text_offset < text_offset) {
    std::string_view passed = text.substr(at.text_offset, text_offset - at.text_offset);
    const auto skip = [&](std::size_t length) {
      at.text_offset += static_cast<std::uint32_t>(length);
      at.position.offset += static_cast<std::uint32_t>(length);
      passed.remove_prefix(length);
    };
    if (const std::uint32_t breaks = count_line_breaks(passed)) {
      at.position.line += breaks;
      at.position.column = 1;
      skip(passed.rfind('\n') + 1);
    }
    if (is_all_ascii(passed)) {
      at.position.column += static_cast<std::uint32_t>(passed.size());
      skip(passed.size());
    }
  }
  while (at.text_offset < text_offset) {
    const support::CodePoint character = support::decode_utf8(text.substr(at.text_offset));
    const auto length = static_cast<std::uint32_t>(character.length);
    at.text_offset += length;
    at.position.offset += encoding.stored_length(length);
    ++at.position.column;
    if (character.value == '\n') at.position = {at.position.line + 1, 1, at.position.offset};
  }
  cursor = at;
}

}  // namespace schemacheck::workspace

#include "files/locator.hpp"

#include <algorithm>

#include "support/utf8.hpp"

namespace schemacheck::files {
namespace {

constexpr std::size_t checkpoint_spacing = 256;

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
  // Whole lines of UTF-8 need only be counted.
  const std::string_view passed =
      text.substr(0, text_offset).substr(std::min<std::size_t>(at.text_offset, text_offset));
  if (const std::size_t last = passed.rfind('\n');
      encoding.unit_bytes == 1 && last != std::string_view::npos) {
    const auto length = static_cast<std::uint32_t>(last + 1);
    const auto lines = static_cast<std::uint32_t>(std::count(passed.begin(), passed.end(), '\n'));
    at.text_offset += length;
    at.position = {at.position.line + lines, 1, at.position.offset + length};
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

}  // namespace schemacheck::files

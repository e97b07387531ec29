#include "workspace/locator.hpp"

#include <algorithm>

#include "support/line_column.hpp"

namespace schemacheck::workspace {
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
  if (text_offset <= cursor.text_offset) return;
  const std::uint32_t end =
      support::character_around(text, static_cast<std::uint32_t>(text_offset - 1)).end;
  std::string_view passed = Span{cursor.text_offset, end}.in(text);
  auto& [line, column, offset] = cursor.position;
  const LineColumn reached = support::after({line, column}, passed);
  line = reached.line;
  column = reached.column;
  cursor.text_offset = end;
  while (!passed.empty()) {
    const std::size_t length =
        encoding.unit_bytes == 1 ? passed.size() : support::decode_utf8(passed).length;
    offset += encoding.stored_length(static_cast<std::uint32_t>(length));
    passed.remove_prefix(length);
  }
}

}  // namespace schemacheck::workspace

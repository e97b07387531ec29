#include "workspace/source.hpp"

#include <algorithm>
#include <utility>

#include "workspace/io.hpp"
#include "workspace/locator.hpp"

namespace schemacheck::workspace {
namespace {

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

Source::Source(std::string bytes) {
  auto content = std::make_shared<Content>();
  auto& [stored, decoded, text, encoding] = *content;
  stored = std::move(bytes);
  encoding = Encoding::of(stored);
  text = std::string_view(stored).substr(encoding.mark_bytes);
  if (encoding.unit_bytes > 1) text = decoded = encoding.decode(text);
  for (auto run = find_lone_returns(text, 0); run.second > 0;
       run = find_lone_returns(text, run.first + run.second)) {
    if (decoded.empty()) text = decoded = text;
    std::fill_n(&decoded[run.first], run.second, '\n');
  }
  content_ = std::move(content);
}

std::string_view Source::line_end() const {
  const std::size_t end = text().find('\n');
  if (end == std::string_view::npos) return "\n";
  if (end > 0 && text()[end - 1] == '\r') return "\r\n";
  const std::uint32_t stored = Locator(*this).locate(static_cast<std::uint32_t>(end)).offset;
  return bytes().substr(stored).starts_with(encoding().encode("\r")) ? "\r" : "\n";
}

std::string Source::edited(std::span<const Edit> edits) const {
  Locator locator(*this);
  std::string result;
  result.reserve(bytes().size());
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    result.append(bytes(), copied, locator.locate(edit.span.begin).offset - copied);
    // A file that ends in part of a code unit must not shift what is added after it.
    while (result.size() % encoding().unit_bytes != 0) result += '\0';
    result += encoding().encode(edit.text);
    copied = locator.locate(edit.span.end).offset;
  }
  return std::move(result.append(bytes(), copied));
}

Source read_text(const std::string& path, std::size_t max_bytes) {
  Source source(read_file(path, max_bytes));
  require_byte_order_mark(path, source.bytes());
  return source;
}

bool looks_binary(std::string_view text) {
  const std::string_view sample = text.substr(0, 512);
  std::size_t controls = 0;
  for (const char c : sample) controls += is_binary_byte(c) && c != '\x1B' ? 1 : 0;
  // One byte in ten of compressed data is a control character.
  return controls >= 3 && controls * 25 > sample.size();
}

}  // namespace schemacheck::workspace

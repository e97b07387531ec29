#include "server/framing.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "support/ascii.hpp"

namespace schemacheck::server {
namespace {

constexpr std::string_view length_field = "content-length:";

/// The offset of the `Content-Length` field, or the size of the text.
std::size_t find_length_field(std::string_view text) {
  const auto is_same = [](char c, char lower) { return support::to_lower(c) == lower; };
  return std::search(text.begin(), text.end(), length_field.begin(), length_field.end(), is_same) -
         text.begin();
}

/// The offset after the first empty line, or 0.
std::size_t end_of_header(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos;) {
    if (text.substr(++at).starts_with('\n')) return at + 1;
    if (text.substr(at).starts_with("\r\n")) return at + 2;
  }
  return 0;
}

std::optional<std::size_t> read_length(std::string_view value) {
  value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
  std::size_t length = 0;
  const auto read = std::from_chars(value.data(), value.data() + value.size(), length);
  if (read.ec != std::errc() || length > Framer::max_body_bytes) return std::nullopt;
  return length;
}

}  // namespace

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void Framer::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(taken_, 0));
  buffer_ += bytes;
}

std::optional<std::string> Framer::next() {
  std::string_view rest = std::string_view(buffer_).substr(taken_);
  const std::size_t field = find_length_field(rest);
  if (field == rest.size()) {
    taken_ += rest.size() - std::min(rest.size(), length_field.size());
    return std::nullopt;
  }
  taken_ += field;
  rest.remove_prefix(field);
  const std::size_t body = end_of_header(rest.substr(0, max_header_bytes));
  if (body == 0 && rest.size() < max_header_bytes) return std::nullopt;
  const std::optional<std::size_t> length = read_length(rest.substr(length_field.size()));
  if (body == 0 || !length) {
    taken_ += length_field.size();
    return "";
  }
  if (rest.size() - body < *length) return std::nullopt;
  taken_ += body + *length;
  return std::string(rest.substr(body, *length));
}

}  // namespace schemacheck::server

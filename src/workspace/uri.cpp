#include "workspace/uri.hpp"

#include <charconv>

#include <fmt/format.h>

#include "support/ascii.hpp"

namespace schemacheck::workspace {

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    if (support::is_word_part(c) || c == '/' || c == '.' || c == '-' || c == '~') {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

std::optional<std::string> path_of(std::string_view uri) {
  if (!uri.starts_with("file:")) return std::nullopt;
  for (const std::string_view prefix : {"file:", "//localhost", "//"}) {
    if (uri.starts_with(prefix)) uri.remove_prefix(prefix.size());
  }
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    auto byte = static_cast<unsigned char>(uri[i]);
    if (byte == '%' && i + 2 < uri.size() && support::is_hex_digit(uri[i + 1]) &&
        support::is_hex_digit(uri[i + 2])) {
      std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16);
      i += 2;
    }
    path += static_cast<char>(byte);
  }
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  return path;
}

}  // namespace schemacheck::workspace

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace schemacheck::server {

/// A message with its header.
std::string framed(std::string_view body);

/// Cuts a stream of bytes into the bodies of messages. After damage it goes on at the next header.
class Framer {
 public:
  static constexpr std::size_t max_header_bytes = 4096;
  static constexpr std::size_t max_body_bytes = std::size_t{512} << 20U;

  void feed(std::string_view bytes);
  /// The next body, or nothing until more is fed. A header that cannot be used gives an empty body.
  std::optional<std::string> next();

 private:
  std::string buffer_;
  std::size_t taken_ = 0;
};

}  // namespace schemacheck::server

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace schemacheck::report {

class JsonSink;

/// Buffered text for a file descriptor, or for memory.
class Output {
 public:
  /// Keeps everything, for `text`.
  Output() = default;
  explicit Output(int descriptor) : descriptor_(descriptor) {}

  void write(std::string_view text);
  template <typename... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write_formatted(format, fmt::make_format_args(arguments...));
  }
  /// Writes what is buffered, and gives the `errno` of the first write that failed, or 0.
  /// A reader that went away, as `head` does, is no failure.
  int flush();

  [[nodiscard]] bool is_terminal() const;
  /// The width of the terminal, or 0.
  [[nodiscard]] std::size_t columns() const;
  /// What has not been written out yet.
  [[nodiscard]] const std::string& text() const { return buffer_; }

  JsonSink* json_sink = nullptr;  // if set, it gets all that a `JsonWriter` writes

 private:
  void write_formatted(fmt::string_view format, fmt::format_args arguments);

  std::string buffer_;
  int descriptor_ = -1;
  int error_ = 0;
};

}  // namespace schemacheck::report

#include "report/output.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include <fmt/format.h>

#include "workspace/io.hpp"

namespace schemacheck::report {

void Output::write(std::string_view text) {
  constexpr std::size_t block_bytes = std::size_t{64} * 1024;
  buffer_ += text;
  if (buffer_.size() >= block_bytes) flush();
}

void Output::write_formatted(fmt::string_view format, fmt::format_args arguments) {
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender(text), format, arguments);
  write({text.data(), text.size()});
}

int Output::flush() {
  if (descriptor_ < 0) return 0;
  if (error_ == 0) error_ = workspace::write_all(descriptor_, buffer_);
  buffer_.clear();
  return error_ == EPIPE ? 0 : error_;
}

bool Output::is_terminal() const { return descriptor_ >= 0 && ::isatty(descriptor_) != 0; }

std::size_t Output::columns() const {
  winsize window{};
  return ::ioctl(descriptor_, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

}  // namespace schemacheck::report

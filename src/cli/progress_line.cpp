#include "cli/progress_line.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

namespace schemacheck::cli {
namespace {

constexpr const char* erase_line = "\r\x1B[K";

}  // namespace

bool ProgressLine::can_redraw() {
  const char* terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void ProgressLine::update(std::string_view unit, std::size_t done, std::size_t total) {
  if (!is_enabled_) return;
  const std::lock_guard lock(mutex_);
  if (Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  is_drawn_ = true;
  std::fputs(fmt::format("{}checking: {} of {} {}", erase_line, done, total, unit).c_str(), stderr);
}

void ProgressLine::clear() {
  if (std::exchange(is_drawn_, false)) std::fputs(erase_line, stderr);
}

}  // namespace schemacheck::cli

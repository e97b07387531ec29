#include "cli/progress_line.hpp"

#include <unistd.h>

#include <utility>

#include <fmt/format.h>

#include "workspace/io.hpp"

namespace schemacheck::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1B[K";

}  // namespace

void ProgressLine::update(std::string_view unit, std::size_t done, std::size_t total) {
  const std::lock_guard lock(mutex_);
  if (Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  is_drawn_ = true;
  workspace::write_all(STDERR_FILENO,
                       fmt::format("{}checking: {} of {} {}", erase_line, done, total, unit));
}

void ProgressLine::clear() {
  if (std::exchange(is_drawn_, false)) workspace::write_all(STDERR_FILENO, erase_line);
}

}  // namespace schemacheck::cli

#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string_view>

namespace schemacheck::cli {

/// One line on stderr that is redrawn in place. Only a terminal shows it, and never in a short run.
class ProgressLine {
 public:
  /// Safe to call from many threads.
  void update(std::string_view unit, std::size_t done, std::size_t total);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  static bool can_redraw();

  const bool is_enabled_ = can_redraw();
  std::mutex mutex_;
  Clock::time_point next_draw_ = Clock::now() + std::chrono::seconds(1);
  bool is_drawn_ = false;
};

}  // namespace schemacheck::cli

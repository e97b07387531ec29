#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string_view>

namespace schemacheck::cli {

/// One line on stderr that is redrawn in place. A short run never shows it.
class ProgressLine {
 public:
  /// Safe to call from many threads.
  void update(std::string_view unit, std::size_t done, std::size_t total);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  Clock::time_point next_draw_ = Clock::now() + std::chrono::seconds(1);
  bool is_drawn_ = false;
};

}  // namespace schemacheck::cli

#include "support/parallel.hpp"

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace schemacheck::support {
namespace {

constexpr std::size_t side = 40;

TEST(NestedThreads, DoEachIndexOnceWithinTheJobs) {
  constexpr unsigned jobs = 3;
  std::vector<int> visits(side * side);
  std::set<std::thread::id> workers;
  std::mutex mutex;
  parallel_for(side, jobs, [&](std::size_t row) {
    parallel_for(side, jobs, [&](std::size_t column) {
      ++visits[row * side + column];
      const std::scoped_lock lock(mutex);
      workers.insert(std::this_thread::get_id());
    });
  });
  EXPECT_EQ(std::ranges::count(visits, 1), side * side);
  EXPECT_LE(workers.size(), jobs);
}

TEST(NestedThreads, PassAnExceptionOutwards) {
  const auto inner = [](std::size_t index) {
    if (index == side / 2) throw std::runtime_error("no");
  };
  const auto outer = [&](std::size_t) { parallel_for(side, 4, inner); };
  EXPECT_THROW(parallel_for(side, 4, outer), std::runtime_error);
}

}  // namespace
}  // namespace schemacheck::support

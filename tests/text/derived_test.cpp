#include "support/derived.hpp"

#include <future>
#include <latch>

#include <gtest/gtest.h>

namespace schemacheck::support {
namespace {

TEST(Derived, ACycleThrows) {
  const Clock clock;
  const DerivedMap<int, int> values(clock, [&](int key) { return values.get(1 - key); });
  EXPECT_THROW(static_cast<void>(values.get(0)), std::logic_error);
}

TEST(Derived, ACycleAcrossThreadsThrowsInBoth) {
  const Clock clock;
  std::latch started(2);
  std::atomic<int> runs = 0;
  const DerivedMap<int, int> values(clock, [&](int key) {
    if (runs++ < 2) started.arrive_and_wait();
    return values.get(1 - key);
  });
  auto other = std::async(std::launch::async, [&] { return values.get(1); });
  EXPECT_THROW(static_cast<void>(values.get(0)), std::logic_error);
  EXPECT_THROW(other.get(), std::logic_error);
}

}  // namespace
}  // namespace schemacheck::support

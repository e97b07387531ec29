#include <array>
#include <latch>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "tests/state/transcript.hpp"

namespace schemacheck::state {
namespace {

constexpr std::array texts{
    "f(float eps=0.25, int n=0x10) -> ()",
    "lab::mix(Tensor(a!) x, Union(int, str, None) u, ScalarType t=bfloat16) -> Tensor(a!)",
    "lab::crop(const at::Tensor& x, Optional[int] n=none,) => Tensr",
};
constexpr std::size_t thread_count = 8;

/// What each thread returns. They start together, so the first use of the library is a race too.
template <typename Work>
std::vector<std::string> on_threads(Work work) {
  std::vector<std::string> results(thread_count);
  std::latch start(thread_count);
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::string& result : results) {
    threads.emplace_back([&start, &work, &result] {
      start.arrive_and_wait();
      for (int round = 0; round < 50; ++round) result += work();
    });
  }
  for (std::thread& thread : threads) thread.join();
  return results;
}

template <typename Work>
void expect_result_of_one_thread(Work work) {
  const std::vector<std::string> results = on_threads(work);
  std::string alone;
  for (int round = 0; round < 50; ++round) alone += work();
  ASSERT_FALSE(alone.empty());
  for (const std::string& result : results) EXPECT_EQ(result, alone);
}

TEST(Threads, EachCallsTheLibrary) {
  expect_result_of_one_thread([] {
    std::string said;
    for (const char* text : texts) said += transcript(text);
    return said;
  });
}

TEST(Threads, AllShareOneSchema) {
  const Schema shared = *parse(texts[1]);
  expect_result_of_one_thread([&shared] {
    const std::vector<Schema> copies{shared, shared};
    return fmt::format("{} {} {}", torch_string(copies[0]), std::hash<Schema>()(shared),
                       validate(copies).size());
  });
}

}  // namespace
}  // namespace schemacheck::state

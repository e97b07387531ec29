// usage: schemacheck_alternating PASSES LIST
// Times `parse` as a user's program would meet it: with the system's allocator, and with the caches
// and branch predictors that a pass of libtorch leaves. Prints [ns a schema, MB/s] for each.

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include <schemacheck/schemacheck.hpp>

#include "bench/corpus.hpp"
#include "bench/peers.hpp"

namespace schemacheck::bench {
namespace {

double processor_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double time_pass(const Corpus& corpus, const auto& accepts) {
  const double started = processor_nanoseconds();
  if (!std::ranges::all_of(corpus.valid, accepts)) throw std::runtime_error("a schema is refused");
  return processor_nanoseconds() - started;
}

std::string describe(const Corpus& corpus, std::vector<double> times) {
  std::ranges::sort(times);
  const double median = times.at(times.size() / 2);
  double bytes = 0;
  for (const std::string& text : corpus.valid) bytes += static_cast<double>(text.size());
  return fmt::format("[{:.1f}, {:.1f}]", median / static_cast<double>(corpus.valid.size()),
                     bytes * 1e3 / median);
}

void race(int passes, const Corpus& corpus) {
  const ParseOptions options{.dialect = Dialect::Script};
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int pass = 0; pass < passes; ++pass) {
    theirs.push_back(time_pass(corpus, libtorch_accepts));
    ours.push_back(time_pass(
        corpus, [&](const std::string& text) { return parse(text, options).has_value(); }));
  }
  fmt::print("{{\"alternating\": {}, \"libtorch_alternating\": {}}}\n", describe(corpus, ours),
             describe(corpus, theirs));
}

}  // namespace
}  // namespace schemacheck::bench

int main(int count, char** words) try {
  using namespace schemacheck::bench;
  if (count != 3) throw std::runtime_error("give the number of passes and one list of schemas");
  race(std::stoi(words[1]), read_corpus(words[2], libtorch_accepts));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "schemacheck_alternating: %s\n", error.what());
  return 2;
}

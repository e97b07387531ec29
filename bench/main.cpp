// usage: schemacheck_bench [Google Benchmark's options] LIST...
// bench/run.py gathers the lists, runs this, and reports the ratios.

#include <deque>
#include <memory>

#include <benchmark/benchmark.h>

#include <schemacheck/schemacheck.hpp>

#include "bench/allocation_counter.hpp"
#include "bench/corpus.hpp"
#include "bench/peers.hpp"

namespace schemacheck::bench {
namespace {

#ifdef SCHEMACHECK_HAS_PEER
constexpr bool (*peer_accepts)(const std::string&) = libtorch_accepts;
#else
constexpr bool (*peer_accepts)(const std::string&) = nullptr;
#endif

std::size_t bytes_of(const std::string& text) { return text.size(); }
std::size_t bytes_of(const Schema& schema) { return schema.text().size(); }

/// One iteration runs `work` on every item.
template <typename Item, typename Work>
void add(const Corpus& corpus, std::string_view name, const std::vector<Item>& items, Work work) {
  const auto run = [&corpus, &items, work](benchmark::State& state) {
    const std::size_t before = allocations();
    for ([[maybe_unused]] auto iteration : state) {
      for (const Item& item : items) benchmark::DoNotOptimize(work(item));
    }
    const auto allocated = static_cast<double>(allocations() - before);
    std::size_t bytes = 0;
    for (const Item& item : items) bytes += bytes_of(item);
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items.size()));
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
    state.counters["allocations"] = allocated / static_cast<double>(state.items_processed());
    state.counters["schemas"] = static_cast<double>(items.size());
    state.counters["left_out"] = static_cast<double>(corpus.left_out);
  };
  benchmark::RegisterBenchmark(fmt::format("{}/{}", corpus.name, name).c_str(), run);
}

void add_all(const Corpus& corpus) {
  // libtorch's `parseSchema` allows type variables by default, and so does this dialect.
  const ParseOptions options{.dialect = Dialect::Script};
  const auto owning = [options](const std::string& text) { return parse(text, options); };
  const auto reused = [parser = std::make_shared<Parser>(options)](const std::string& text) {
    return parser->parse(text).has_value();
  };
  reused(corpus.valid.front());
  add(corpus, "parse", corpus.valid, owning);
  add(corpus, "parse_reused", corpus.valid, reused);
  add(corpus, "token_floor", corpus.valid, count_tokens);
  add(corpus, "invalid", corpus.invalid, owning);
  add(corpus, "validate", corpus.parsed,
      [rules = ValidateOptions{}](const Schema& schema) { return validate(schema, rules); });
  add(corpus, "format", corpus.parsed, [](const Schema& schema) { return format(schema); });
  add(corpus, "torch_string", corpus.parsed,
      [](const Schema& schema) { return torch_string(schema); });
#ifdef SCHEMACHECK_HAS_PEER
  add(corpus, "libtorch", corpus.valid, peer_accepts);
  add(corpus, "torch_schema", corpus.valid, convert_to_libtorch);
  add(corpus, "libtorch_invalid", corpus.invalid, peer_accepts);
#endif
}

}  // namespace
}  // namespace schemacheck::bench

int main(int count, char** words) try {
  using namespace schemacheck::bench;
  benchmark::Initialize(&count, words);
  if (count < 2) throw std::runtime_error("name at least one list of schemas");
#ifndef SCHEMACHECK_HAS_PEER
  benchmark::AddCustomContext("peer", "missing; configure with SCHEMACHECK_TORCH_PREFIX");
#endif
  std::deque<Corpus> corpora;
  for (int i = 1; i < count; ++i)
    add_all(corpora.emplace_back(read_corpus(words[i], peer_accepts)));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "schemacheck_bench: %s\n", error.what());
  return 2;
}

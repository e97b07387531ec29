// usage: schemacheck_bench [Google Benchmark's options] LIST...
// bench/run.py gathers the lists, runs this, and reports the ratios.

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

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
std::size_t bytes_of(const Versions& pair) { return pair.first.text().size(); }

/// One iteration is one `pass` over the items.
template <typename Item, typename Pass>
void add_pass(const Corpus& corpus, std::string_view name, const std::vector<Item>& items,
              Pass pass) {
  const auto run = [&corpus, &items, pass](benchmark::State& state) {
    const std::size_t before = allocations();
    for ([[maybe_unused]] auto iteration : state) pass();
    const auto allocated = static_cast<double>(allocations() - before);
    std::size_t bytes = 0;
    for (const Item& item : items) bytes += bytes_of(item);
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items.size()));
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
    state.counters["allocations"] = allocated / static_cast<double>(state.items_processed());
    state.counters["schemas"] = static_cast<double>(corpus.valid.size());
    state.counters["left_out"] = static_cast<double>(corpus.left_out);
  };
  benchmark::RegisterBenchmark(fmt::format("{}/{}", corpus.name, name).c_str(), run);
}

template <typename Item, typename Work>
void add(const Corpus& corpus, std::string_view name, const std::vector<Item>& items, Work work) {
  add_pass(corpus, name, items, [&items, work] {
    for (const Item& item : items) benchmark::DoNotOptimize(work(item));
  });
}

void add_verdicts(const Corpus& corpus, const std::string& name,
                  const std::vector<Versions>& pairs) {
  if (pairs.empty()) return;
  const auto verdict = [](const Versions& pair) {
    return is_backward_compatible(pair.first, pair.second);
  };
  add(corpus, name, pairs, verdict);
#ifdef SCHEMACHECK_HAS_PEER
  const auto theirs = libtorch_verdicts(pairs);
  if (std::cmp_not_equal(theirs(), std::ranges::count_if(pairs, verdict))) {
    throw std::runtime_error("the verdicts differ from libtorch's");
  }
  add_pass(corpus, "libtorch_" + name, pairs, theirs);
#endif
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
  add_verdicts(corpus, "unchanged", corpus.unchanged);
  add_verdicts(corpus, "extended", corpus.extended);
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

// For each schema prints `accepted` or `refused`, then the allocations of `parse` and those of a
// `Parser` that has read the schema before.

#include <schemacheck/schemacheck.hpp>

#include "bench/allocation_counter.hpp"
#include "tests/probe/cases.hpp"

int main() try {
  using namespace schemacheck;
  const ParseOptions options{.dialect = Dialect::Script};
  Parser parser(options);
  probe::for_each_case([&](const std::string& text) {
    parser.parse(text);
    const std::size_t at_start = bench::allocations();
    const bool is_accepted = parse(text, options).has_value();
    const std::size_t after_parse = bench::allocations();
    parser.parse(text);
    const std::size_t reused = bench::allocations() - after_parse;
    fmt::print("{} {}\n", is_accepted ? "accepted" : "refused",
               probe::to_hex(fmt::format("{} {}", after_parse - at_start, reused)));
  });
  return 0;
} catch (const std::exception&) {
  return 2;
}

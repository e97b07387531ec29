// usage: parse_probe library|script RELEASES
// For each schema prints `accepted TORCH_STRING`, or `refused MESSAGE`.

#include <schemacheck/schemacheck.hpp>

#include "tests/probe/cases.hpp"

int main(int count, char** words) try {
  using namespace schemacheck;
  const std::optional<TorchRange> torch = count == 3 ? parse_torch_range(words[2]) : std::nullopt;
  if (!torch) return 2;
  const bool is_script = std::string_view(words[1]) == "script";
  Parser parser({.dialect = is_script ? Dialect::Script : Dialect::Library, .torch = *torch});
  probe::for_each_case([&](const std::string& text) {
    const ParseResult& parsed = parser.parse(text);
    fmt::print("{} {}\n", parsed ? "accepted" : "refused",
               probe::to_hex(parsed ? torch_string(*parsed) : parsed.diagnostics()[0].message));
  });
  return 0;
} catch (const std::exception&) {
  return 2;
}

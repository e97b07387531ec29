// usage: agreement_probe library|script
// For each schema prints how it compares with libtorch, and the explanation.

#include <array>

#include <fmt/format.h>

#include "tests/oracle/agreement.hpp"
#include "tests/probe/cases.hpp"

int main(int count, char** words) try {
  using namespace schemacheck;
  if (count != 2) return 2;
  const Dialect dialect =
      std::string_view(words[1]) == "script" ? Dialect::Script : Dialect::Library;
  constexpr std::array kinds{"accepted", "refused", "intended", "disagree"};
  probe::for_each_case([&](const std::string& text) {
    const oracle::Agreement agreement = oracle::compare_with_torch(text, dialect);
    fmt::print("{} {}\n", kinds.at(static_cast<std::size_t>(agreement.kind)),
               probe::to_hex(agreement.explanation));
  });
  return 0;
} catch (const std::exception&) {
  return 2;
}

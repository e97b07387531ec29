// The one target that links libtorch.

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

#include <fmt/format.h>

#include <schemacheck/parse.hpp>

#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "tests/oracle/agreement.hpp"
#include "tests/oracle/description.hpp"

namespace schemacheck::fuzz {
namespace {

using Kind = oracle::Agreement::Kind;

/// Far below the thousands of brackets or line breaks that exhaust libtorch's stack.
constexpr std::size_t longest_safe_text = 1024;

/// Says at exit how the inputs fell, which shows whether the mutator reaches valid schemas.
struct Tally {
  std::array<std::size_t, 4> by_kind{};
  std::size_t equalities = 0;

  std::size_t& operator[](Kind kind) { return by_kind[static_cast<std::size_t>(kind)]; }
  ~Tally() {
    std::fprintf(stderr, "tally: %zu accepted, %zu refused, %zu intended differences, %zu `==`\n",
                 (*this)[Kind::BothAccept], (*this)[Kind::BothRefuse], (*this)[Kind::Intended],
                 equalities);
  }
} tally;

/// The text with the first of some spellings changed to one that may or may not mean the same.
std::string near_twin(std::string text) {
  constexpr auto swaps = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"SymInt", "int"},
      {"int", "Layout"},
      {"(a", "(b"},
      {"!", ""},
      {"=1", "=1.0"},
      {"=0", "=-0"},
      {"?", "??"},
      {"*,", ""},
      {"[2]", "[]"},
      {"str", "Union(str,int)"},
      {"Scalar", "Union(int,float,complex)"},
  });
  for (std::size_t i = 0; i < swaps.size(); ++i) {
    const auto& [from, to] = swaps[(i + text.size()) % swaps.size()];
    const std::size_t at = text.find(from);
    if (at != std::string::npos) return text.replace(at, from.size(), to);
  }
  return text;
}

Kind require_agreement(const std::string& text, Dialect dialect) {
  const oracle::Agreement agreement = oracle::compare_with_torch(text, dialect);
  require(agreement.kind != Kind::Disagree, "libtorch agrees", agreement.explanation);
  return agreement.kind;
}

void require_same_equality(const std::string& text) {
  const ParseOptions options{.dialect = Dialect::Script};
  const std::string twin = near_twin(text);
  if (require_agreement(twin, Dialect::Script) != Kind::BothAccept) return;
  ++tally.equalities;
  const bool ours = *parse(text, options) == *parse(twin, options);
  require(ours == oracle::equal_in_torch(text, twin), "`==` agrees with libtorch's",
          fmt::format("ours is {} against {}", ours, twin));
}

}  // namespace

void check_differential(std::string_view input) {
  const unsigned variant = take_variant(input);
  const std::string text(input.substr(0, longest_safe_text));
  const Kind kind = require_agreement(text, variant % 2 == 0 ? Dialect::Library : Dialect::Script);
  ++tally[kind];
  if (kind == Kind::BothAccept && variant == 9) require_same_equality(text);
}

}  // namespace schemacheck::fuzz

#pragma once

#include <string>
#include <vector>

#include <schemacheck/schema.hpp>

#include "analysis/metadata/datum.hpp"

namespace schemacheck::analysis::metadata {

/// The value of one argument. Every tensor of a list has the same.
struct Setting {
  enum class Sort : std::uint8_t {
    Other,
    Tensor,
    Integers,
    Integer,
    Real,
    Flag,
    Dtype,
    Device,
    Text
  };
  /// Inputs have no more dimensions than this, and lists no more numbers.
  static constexpr int max_rank = 5;

  Sort sort = Sort::Other;
  bool is_optional = false;
  bool is_none = false;
  bool is_transposed = false;  // in its last two dimensions
  std::int64_t number = 0;
  double real = 0;
  Word word = Word::Unset;  // of a tensor, its dtype
  Word device = Word::Unset;
  int rank = 0;
  std::array<std::int64_t, max_rank> sizes{};

  [[nodiscard]] bool has_sizes() const { return sort == Sort::Tensor || sort == Sort::Integers; }
  bool operator==(const Setting&) const = default;
};

/// A call of an operator, with a setting for each argument.
using Input = std::vector<Setting>;

/// A size that most checks of divisibility pass.
inline constexpr std::int64_t round_size = 256;

/// Where a search starts.
enum class Seed : std::uint8_t {
  Uniform,  // one round size everywhere, which passes most checks; no optional arguments
  Odd,      // small sizes that all differ, in another layout; every optional argument
  Round,    // large sizes that all differ, and dtypes that do
};
Input seed_input(const Schema& schema, Graph& graph, Seed seed, Word device);

Datum datum_of(Workspace& work, const Setting& setting, std::int64_t position);

}  // namespace schemacheck::analysis::metadata

#include "analysis/metadata/words.hpp"

#include <algorithm>
#include <array>

namespace schemacheck::analysis::metadata {

std::span<const std::string_view> known_words() {
  static constexpr auto words = std::to_array<std::string_view>({
      // clang-format off
      "", "?",
      "bool", "uint8", "int8", "int16", "int32", "int64", "uint16", "uint32", "uint64",
      "float16", "bfloat16", "float32", "float64",
      "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu",
      "float4_e2m1fn_x2", "complex64", "complex128",
      "cpu", "cuda", "xpu", "mps", "privateuseone", "meta",
      "contiguous_format", "preserve_format", "channels_last", "strided",
      // clang-format on
  });
  static_assert(words.size() == static_cast<std::size_t>(Word::Others));
  return words;
}

int element_size(Word dtype) {
  static constexpr std::array sizes{1, 1, 1, 2, 4, 8, 2, 4, 8, 2, 2, 4, 8, 1, 1, 1, 1, 1, 1, 8, 16};
  return sizes[static_cast<std::size_t>(dtype) - static_cast<std::size_t>(Word::Bool)];
}

int category(Word dtype) {
  return dtype == Word::Bool ? 0 : dtype < Word::Float16 ? 1 : is_floating(dtype) ? 2 : 3;
}

Word promoted(Word left, Word right) {
  const auto [low, high] = std::minmax(left, right);
  if (low == high || low == Word::Unset) return high;
  const auto is_common = [](Word dtype) {
    return (dtype >= Word::Bool && dtype <= Word::Int64) ||
           (dtype >= Word::Float16 && dtype <= Word::Float64);
  };
  if (!is_common(low) || !is_common(high)) return Word::Unknown;
  if (low == Word::UInt8 && high == Word::Int8) return Word::Int16;
  return low == Word::Float16 && high == Word::BFloat16 ? Word::Float32 : high;
}

}  // namespace schemacheck::analysis::metadata

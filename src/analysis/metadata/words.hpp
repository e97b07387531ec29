#pragma once

#include <cstdint>
#include <span>
#include <string_view>

/// The domain of tensor metadata: what a kernel and a fake return, and whether they agree.
namespace schemacheck::analysis::metadata {

/// A dtype, a device, a memory format or, from `Others` on, any other string.
enum class Word : std::uint32_t {
  // clang-format off
  Unset, Unknown,
  Bool, UInt8, Int8, Int16, Int32, Int64, UInt16, UInt32, UInt64,
  Float16, BFloat16, Float32, Float64,
  Float8E4M3, Float8E4M3Uz, Float8E5M2, Float8E5M2Uz, Float8E8M0, Float4, Complex64, Complex128,
  Cpu, Cuda, Xpu, Mps, PrivateUse, Meta,
  ContiguousFormat, PreserveFormat, ChannelsLast, Strided,
  Others,
  // clang-format on
};

/// As Python spells those before `Others`, without `torch.`.
std::span<const std::string_view> known_words();

constexpr bool is_dtype(Word word) { return word >= Word::Bool && word < Word::Cpu; }
constexpr bool is_floating(Word word) { return word >= Word::Float16 && word <= Word::Float4; }
constexpr bool is_device(Word word) { return word >= Word::Cpu && word <= Word::Meta; }
constexpr bool is_format(Word word) { return word > Word::Meta && word < Word::Strided; }

int element_size(Word dtype);
/// 0 for flags, 1 for integers, 2 for floating-point and 3 for complex numbers.
int category(Word dtype);
/// As `torch.promote_types`. Either may be `Unset`.
Word promoted(Word left, Word right);

}  // namespace schemacheck::analysis::metadata

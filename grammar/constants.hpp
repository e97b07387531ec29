#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "schema/releases.hpp"

/// The names that a default may use, and the releases that know them.
namespace schemacheck::grammar {

struct Constant {
  std::string_view name;
  std::int64_t value = 0;
  TorchRange releases = schema::all_releases;
};

/// Valid wherever a single value is.
inline constexpr auto general_constants = std::to_array<Constant>({
    {"Mean", 1},
    {"contiguous_format", 0},
    {"long", 4},
    {"float", 6},
    {"complex", 9},
    {"strided", 0},
});

constexpr Constant dtype(std::string_view name, std::int64_t value, std::uint8_t since_minor = 5) {
  return {name, value, schema::since({2, since_minor})};
}

/// Valid for a `ScalarType` only.
inline constexpr auto dtype_constants = std::to_array<Constant>({
    // clang-format off
    dtype("uint8", 0), dtype("int8", 1), dtype("int16", 2), dtype("short", 2), dtype("int32", 3),
    dtype("int", 3), dtype("int64", 4), dtype("float16", 5), dtype("half", 5), dtype("float32", 6),
    dtype("float64", 7), dtype("double", 7), dtype("complex32", 8), dtype("chalf", 8),
    dtype("complex64", 9), dtype("cfloat", 9), dtype("complex128", 10), dtype("cdouble", 10),
    dtype("bool", 11), dtype("qint8", 12), dtype("quint8", 13), dtype("qint32", 14),
    dtype("bfloat16", 15), dtype("quint4x2", 16), dtype("quint2x4", 17), dtype("bits1x8", 18),
    dtype("bits2x4", 19), dtype("bits4x2", 20), dtype("bits8", 21), dtype("bits16", 22),
    dtype("float8_e5m2", 23), dtype("float8_e4m3fn", 24), dtype("float8_e5m2fnuz", 25),
    dtype("float8_e4m3fnuz", 26), dtype("uint16", 27), dtype("uint32", 28), dtype("uint64", 29),
    dtype("uint1", 30), dtype("bit", 30), dtype("uint2", 31), dtype("uint3", 32),
    dtype("uint4", 33), dtype("uint5", 34), dtype("uint6", 35), dtype("uint7", 36),
    dtype("int1", 37, 6), dtype("int2", 38, 6), dtype("int3", 39, 6), dtype("int4", 40, 6),
    dtype("int5", 41, 6), dtype("int6", 42, 6), dtype("int7", 43, 6),
    dtype("float8_e8m0fnu", 44, 7), dtype("float4_e2m1fn_x2", 45, 8), dtype("bcomplex32", 46, 14),
    // clang-format on
});

inline constexpr auto device_types = std::to_array<Constant>({
    // clang-format off
    {"cpu"}, {"cuda"}, {"meta"}, {"mps"}, {"xpu"}, {"xla"}, {"hip"}, {"hpu"}, {"ipu"}, {"ve"},
    {"fpga"}, {"lazy"}, {"vulkan"}, {"mkldnn"}, {"opengl"}, {"opencl"}, {"ideep"},
    {"privateuseone"}, {"mtia", 0, schema::since({2, 0})}, {"maia", 0, schema::since({2, 4})},
    {"ort", 0, schema::until({2, 3})},
    // clang-format on
});

constexpr const Constant* find_constant(std::span<const Constant> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Constant::name);
  return found == table.end() ? nullptr : &*found;
}

}  // namespace schemacheck::grammar

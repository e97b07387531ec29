#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace schemacheck::models {

/// What a formula can apply. Their spellings are in reader.cpp, and docs/models.md defines them.
enum class Function : std::uint8_t {
  // clang-format off
  Parameter, Integer, Word,
  // As the operators of Python.
  Add, Subtract, Multiply, FloorDivide, Equal, Less, Is, Not, Item, Length, Slice, Real,
  // On plain values.
  If, Tuple, Require, Dispatch, Ceiling, Floor, Product, Sum, NextPowerOfTwo, IsTensor,
  // Properties of a tensor.
  Sizes, Strides, Dtype, Device, ElementSize, IsFloating, IsContiguous, Options, Floating, Widened,
  // New tensors.
  Allocate, Like, Strided, Arange, Literal, Einsum, To, Cast, Contiguous, ShapedLike, Pointwise,
  Reduce, Matmul, Cat, Stack, Convolve, Pad, Repeat, Resized,
  // Views.
  View, Reshape, Flatten, Unflatten, Squeeze, Unsqueeze, Permute, Move, Transpose, Expand, AsStrided,
  Sliced, Chunk, Split, Unbind,
  // clang-format on
};

/// The dtype, device, sizes and strides of a function's result, or a number that follows from
/// those, in terms of its parameters: `cast(pointwise(input, other), 'bool')`.
struct Formula {
  Function function = Function::Integer;
  std::int64_t number = 0;  // an integer, or the position of a parameter
  std::string word{};
  std::vector<Formula> operands{};
};

}  // namespace schemacheck::models

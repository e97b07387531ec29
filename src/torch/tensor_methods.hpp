#pragma once

#include <cstdint>
#include <string_view>

namespace schemacheck::torch {

/// What a method, an attribute or an ATen function does with its first tensor.
enum class TensorUse : std::uint8_t {
  Reads,     // and gives something new
  Measures,  // gives a number, or numbers
  Same,      // gives the tensor itself
  View,
  Views,      // a list of them
  Reshape,    // a view of a contiguous tensor, and perhaps a copy of another
  MaybeCopy,  // the tensor itself, unless it needs converting
  InPlace,
  Restride,  // changes the sizes or strides in place, which another view does not notice
  Pointer,
  ConstPointer,
  Accessor,
  Leaks,  // gives out the memory in a form that is not followed
};

/// For ATen's names, which C++ and Python share, and the stable ABI's.
TensorUse tensor_use(std::string_view name);

}  // namespace schemacheck::torch

#pragma once

#include <cstdint>
#include <string_view>

namespace schemacheck::torch {

/// What a function of a library that kernels use does with the tensors and pointers that it gets.
struct Outside {
  enum class Role : std::uint8_t {
    Unknown,
    Reads,
    Counts,    // reads, and gives a number or numbers
    Prints,    // reads, and acts outside the process
    Writes,    // the arguments at `positions`, or the one called `keyword`
    Aten,      // as `tensor_use` says of its last name, and writes any `out`
    Passes,    // gives its arguments back
    Keeps,     // gives its first argument back
    Binds,     // gives the function that is its first argument
    Compiles,  // the same, which then receives tensors as accessors
    Wraps,     // gives an accessor for a pointer, or for another accessor
    Unwraps,   // gives a pointer for an accessor
    Adopts,    // gives a tensor on the memory behind a pointer
    Tuple,     // of its arguments
    List,      // of its arguments' elements
    Zip,
    Enumerate,
    Stores,    // a method that keeps its arguments in the object
    Item,      // a method that gives an element of the object
    Launches,  // a kernel, with an array of the addresses of its arguments
  };
  static constexpr std::uint32_t last = 1U << 31U;

  static constexpr std::uint32_t first_memory = 1U << 30U;  // the first pointer or accessor

  static constexpr std::uint32_t before_last = 1U << 29U;

  Role role = Role::Unknown;
  std::uint32_t positions = 0;  // a bit for each, or one of the above
  std::string_view keyword{};
};

/// The part after the last `::` or `.`.
std::string_view last_name(std::string_view name);

Outside outside_cpp_function(std::string_view qualified_name);
Outside outside_python_function(std::string_view dotted_name);
/// A method of something that is no tensor, such as a container, an accessor or a vector register.
/// The object counts as the first argument.
Outside outside_method(std::string_view name);

}  // namespace schemacheck::torch

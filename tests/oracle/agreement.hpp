#pragma once

#include <cstdint>
#include <string>

#include <schemacheck/options.hpp>

namespace schemacheck::oracle {

struct Agreement {
  enum class Kind : std::uint8_t {
    BothAccept,
    BothRefuse,
    Intended,  // a difference that docs/pytorch-differences.md lists
    Disagree,
  };

  Kind kind;
  std::string explanation{};
};

/// Holds our verdict, structure, values and printed form against libtorch's. The text must be
/// too small to crash libtorch: a few thousand bytes at most.
Agreement compare_with_torch(const std::string& text, Dialect dialect);

}  // namespace schemacheck::oracle

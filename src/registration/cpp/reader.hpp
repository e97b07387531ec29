#pragma once

#include <memory>

#include "registration/reader.hpp"
#include "semantic/cpp/symbols.hpp"

namespace schemacheck::registration::cpp {

class Reader : public registration::Reader {
 public:
  [[nodiscard]] virtual const semantic::cpp::Symbols& symbols() const = 0;
};

/// Finds the registrations in C++, CUDA, HIP, SYCL and Objective-C++. Any bytes are valid input.
std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options);

}  // namespace schemacheck::registration::cpp

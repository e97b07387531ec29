#pragma once

#include <memory>

#include "extract/reader.hpp"

namespace schemacheck::extract::cpp {

/// Finds the registrations in C++, CUDA, HIP, SYCL and Objective-C++. Any bytes are valid input.
std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options);

}  // namespace schemacheck::extract::cpp

#pragma once

#include <memory>

#include "registration/reader.hpp"

namespace schemacheck::registration::cpp {

/// Finds the registrations in C++, CUDA, HIP, SYCL and Objective-C++. Any bytes are valid input.
std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options);

}  // namespace schemacheck::registration::cpp

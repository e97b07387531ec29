#pragma once

#include <memory>

#include "extract/reader.hpp"

namespace schemacheck::extract::python {

std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options);

}  // namespace schemacheck::extract::python

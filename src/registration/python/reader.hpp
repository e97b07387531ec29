#pragma once

#include <memory>

#include "registration/reader.hpp"

namespace schemacheck::registration::python {

std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options);

}  // namespace schemacheck::registration::python

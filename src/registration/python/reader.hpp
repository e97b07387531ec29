#pragma once

#include <memory>

#include "registration/reader.hpp"
#include "semantic/python/modules.hpp"

namespace schemacheck::registration::python {

class Reader : public registration::Reader {
 public:
  [[nodiscard]] virtual const semantic::python::Modules& modules() const = 0;
};

std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options);

}  // namespace schemacheck::registration::python

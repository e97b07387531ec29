#pragma once

#include <nanobind/nanobind.h>

#include <schemacheck/report.hpp>

namespace schemacheck::python {

/// The values of a report's JSON document, with no text in between. `objects` has the class of the
/// objects under a key, and `tuples` the keys whose arrays are no lists.
nanobind::object document_of(const BasicReport& report, const nanobind::dict& objects,
                             const nanobind::set& tuples);

}  // namespace schemacheck::python

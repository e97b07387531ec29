// `schemacheck._core`. It takes bytes and gives plain values that own their text, from which the
// package makes its classes. schemacheck/_core.pyi has the shapes.

#include <schemacheck/version.h>

#include "python/conversions.hpp"

NB_MODULE(_core, module) {
  // Objects may outlive the interpreter's last collection, which is no leak.
  nanobind::set_leak_warnings(false);
  module.attr("version") = SCHEMACHECK_VERSION;
  schemacheck::python::bind_diagnostics(module);
  schemacheck::python::bind_schemas(module);
  schemacheck::python::bind_projects(module);
}

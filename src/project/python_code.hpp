#pragma once

#include <optional>

#include <vector>

#include "project/layout.hpp"
#include "semantic/python/modules.hpp"
#include "support/location.hpp"

namespace schemacheck::project {

/// What the Python code around a place shows. Each answer is worked out when it is asked for, and
/// may parse more files. Any thread may ask.
class PythonCode {
 public:
  PythonCode(const semantic::python::Modules& modules, const Layout& layout)
      : modules_(modules), layout_(layout) {}

  /// Whether the place is in Python, and runs whenever its module is imported.
  [[nodiscard]] bool runs_at_import(support::Location place) const;
  /// Whether the product imports the file in a function, or under an `if` or a `try`.
  [[nodiscard]] bool is_imported_conditionally(support::FileId file) const;
  /// Whether it imports the file only after a test of PyTorch's release.
  [[nodiscard]] bool is_imported_by_release(support::FileId file) const;
  /// The statement that loads the package's compiled library, if that runs after the place.
  [[nodiscard]] std::optional<support::Location> later_load(support::Location place) const;
  /// A use of `torch.compile`, `torch.export` or `opcheck` that reaches one of the places.
  [[nodiscard]] std::optional<support::Location> tracer_of(
      std::vector<support::Location> places) const;

 private:
  [[nodiscard]] bool is_python(support::Location place) const;

  const semantic::python::Modules& modules_;
  const Layout& layout_;
};

}  // namespace schemacheck::project

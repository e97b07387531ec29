#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "project/layout.hpp"
#include "registration/build/extensions.hpp"

namespace schemacheck::project {

/// The value of `TORCH_EXTENSION_NAME` in a file, as the settings or a build file state it.
class BuildNames {
 public:
  /// Gives the value that the settings have for a path, or nothing.
  using Setting = std::function<std::string(std::string_view path)>;

  BuildNames(const support::Snapshot& snapshot, const Layout& layout, Setting setting);

  /// Empty if nothing states it.
  [[nodiscard]] std::string of(support::FileId file) const;
  /// The value that the nearest `CMakeLists.txt` or `setup.py` gives the macro, as in `-DNAME=lab`.
  /// It is empty unless that is one plain word.
  [[nodiscard]] std::string definition_of(support::FileId file, std::string_view macro) const;
  /// Why the build file that should state it cannot be read; empty if it can.
  [[nodiscard]] std::string failure_of(support::FileId file) const;

 private:
  struct Extensions {
    std::vector<registration::build::Extension> declared;
    std::string failure{};

    friend bool operator==(const Extensions&, const Extensions&) = default;
  };

  [[nodiscard]] Extensions read_extensions(const std::string& root) const;

  const support::Snapshot& snapshot_;
  const Layout& layout_;
  Setting setting_;
  semantic::python::Modules modules_;  // which `extensions_` depends on, so it must live as long
  support::DerivedMap<std::string, Extensions> extensions_;  // by build root
};

}  // namespace schemacheck::project

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "registration/python/names.hpp"
#include "registration/python/reader.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::registration::python {

/// Python files in memory. The first is the one under test.
struct PythonProject {
  using Files = std::vector<std::pair<std::string, std::string>>;

  explicit PythonProject(const Files& files) : workspace(inputs_of(files), 1 << 30) {}
  explicit PythonProject(const std::string& text) : PythonProject(Files{{"main.py", text}}) {}

  static std::vector<workspace::Input> inputs_of(const Files& files) {
    std::vector<workspace::Input> inputs;
    for (const auto& [path, text] : files)
      inputs.push_back({{path, support::Language::Python}, text});
    return inputs;
  }

  [[nodiscard]] const Module& main() const { return modules.module(0); }
  [[nodiscard]] const Function& function(std::string_view name) const {
    return main().function(main().globals().find(name).back().node);
  }
  [[nodiscard]] std::string text_at(Location place) const {
    return std::string(place.span.in(workspace.text(place.file)));
  }

  workspace::Workspace workspace;
  Modules modules{workspace};
  std::unique_ptr<Reader> reader = make_reader(workspace, {});
};

}  // namespace schemacheck::registration::python

#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "registration/cpp/reader.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::registration::cpp {

/// Paths with their texts.
using TreeFiles = std::vector<std::pair<std::string, std::string>>;

/// A project in memory, with its C++ reader.
struct CppTree {
  explicit CppTree(const TreeFiles& files)
      : workspace(inputs_of(files), UINT32_MAX), reader(make_reader(workspace, {})) {}

  static std::vector<workspace::Input> inputs_of(const TreeFiles& files) {
    std::vector<workspace::Input> inputs;
    for (const auto& [path, text] : files) {
      const auto language =
          path.ends_with(".toml") ? support::Language::Build : support::Language::Cpp;
      inputs.push_back({{path, language}, text});
    }
    return inputs;
  }

  [[nodiscard]] const Facts& facts(FileId file = 0) const { return reader->facts(file); }

  workspace::Workspace workspace;
  std::unique_ptr<Reader> reader;
};

inline std::string in_block(const std::string& body) {
  return "TORCH_LIBRARY(n, m) {\n" + body + "\n}\n";
}

}  // namespace schemacheck::registration::cpp

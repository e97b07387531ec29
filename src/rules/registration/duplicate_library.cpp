#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "rules/registration/coinciding.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_library_rule{
    .code = "duplicate-library",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "Two defining blocks for one namespace",
    .harm =
        "A process can hold one `TORCH_LIBRARY` block for a namespace. Loading the second fails.",
    .bad = R"(// blur.cpp
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x) -> Tensor"); }
// edges.cpp
TORCH_LIBRARY(lab, m) { m.def("edges(Tensor x) -> Tensor"); })",
    .good = R"(// blur.cpp
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x) -> Tensor"); }
// edges.cpp
TORCH_LIBRARY_FRAGMENT(lab, m) { m.def("edges(Tensor x) -> Tensor"); })",
    .limits =
        "Blocks in different files are reported only if they are in one sub-project and outside "
        "every conditional. They are not reported if CMake or `setup.py` builds the files under "
        "different conditions, or if one block is the stable-ABI version of the other. Nor are "
        "they if each file is a Python module and both define the same operator. Tests and "
        "examples clash with no other file.",
};

namespace {

void report_second_library(const project::Library& first, const project::Library& second,
                           Reporter& reporter) {
  const bool is_cpp = second->language == support::Language::Cpp;
  reporter
      .report(second->library.where,
              fmt::format("the library {} is created twice", support::quote(second.space.name)))
      .also(first->library.where, "first created here")
      .help(fmt::format("use {} for all but one",
                        is_cpp ? "`TORCH_LIBRARY_FRAGMENT`" : "`\"FRAGMENT\"`"));
}

bool is_in_every_build(const project::Library& library, const project::Project& project) {
  return library->library.kind == registration::LibraryNamespace::Kind::Literal &&
         is_unconditional(library->branches) && !project.stands_alone(library.unit);
}

/// The extension modules that define an operator which another one also has. Each is built alone.
std::set<support::FileId> copied_modules(const project::Project& project) {
  const std::set<support::FileId> modules = extension_modules(project);
  std::set<support::FileId> copies;
  for_each_name(project, [&](std::span<const project::Operator> same) {
    std::set<support::FileId> files;
    for (const project::Operator& op : same) {
      if (!op.is_from_registry() && modules.contains(op.unit)) files.insert(op.unit);
    }
    if (files.size() > 1) copies.merge(files);
  });
  return copies;
}

}  // namespace

void check_duplicate_library(const project::Project& project, Reporter& reporter) {
  std::map<std::pair<support::FileId, project::Namespace>, Coinciding<project::Library>> in_file;
  std::map<std::tuple<std::string_view, project::Namespace, bool>,
           std::vector<const project::Library*>>
      in_project;
  const std::set<support::FileId> copies = copied_modules(project);
  for (const project::Library& library : project.libraries()) {
    if (library->kind != registration::Library::Kind::Def) continue;
    if (library.space.kind == project::Namespace::Kind::Unknown) continue;
    if (const auto* first =
            in_file[{library.unit, library.space}].add(library->branches, library)) {
      report_second_library(*first, library, reporter);
    } else if (is_in_every_build(library, project)) {
      // A library may be written once for each ABI, of which a build picks one.
      in_project[{project.sub_project(library.unit), library.space, library->is_stable_abi}]
          .push_back(&library);
    }
  }
  for (const auto& [name, same] : in_project) {
    if (same.size() == 1) continue;
    Coinciding<project::Library> built;
    for (const project::Library* library : same) {
      const auto* first = built.add(project.in_build(library->unit).branches, *library);
      if (first != nullptr && !copies.contains(library->unit))
        report_second_library(*first, *library, reporter);
    }
  }
}

}  // namespace schemacheck::detail::rules

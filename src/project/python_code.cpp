#include "project/python_code.hpp"

#include "semantic/python/guards.hpp"
#include "semantic/python/import_order.hpp"
#include "semantic/python/release_guards.hpp"
#include "semantic/python/tracing.hpp"

namespace schemacheck::project {

using support::Location;

bool PythonCode::is_python(Location place) const {
  return modules_.snapshot().language(place.file) == support::Language::Python;
}

bool PythonCode::runs_at_import(Location place) const {
  return is_python(place) && semantic::python::runs_at_import(
                                 modules_.module(place.file).tree().path_to(place.span.begin));
}

bool PythonCode::is_imported_conditionally(support::FileId file) const {
  return semantic::python::is_imported_under(
      modules_, file,
      [](const auto& /*module*/, auto path) { return !semantic::python::runs_at_import(path); },
      [this](support::FileId other) { return !layout_.is_test_or_example(other); });
}

bool PythonCode::is_imported_by_release(support::FileId file) const {
  semantic::python::ReleaseGuards guards(modules_);
  // A missing attribute or keyword is no `ImportError`.
  const bool may_fail_to_import =
      modules_.snapshot().text(file).find("from torch.") != std::string_view::npos;
  const auto catches = [&](semantic::python::Syntax outer) {
    return outer.is(semantic::python::Kind::Try) &&
           (may_fail_to_import || !semantic::python::catches_only_imports(outer));
  };
  return semantic::python::is_imported_under(
      modules_, file,
      [&](const auto& module, auto path) {
        return std::ranges::any_of(path, catches) ||
               guards.at(module.locate(path.back())) != torch::ReleaseGuard{};
      },
      [this](support::FileId other) { return !layout_.is_test_or_example(other); });
}

std::optional<Location> PythonCode::later_load(Location place) const {
  return semantic::python::find_later_load(modules_, place);
}

std::optional<Location> PythonCode::tracer_of(std::vector<Location> places) const {
  std::erase_if(places, [this](Location place) { return !is_python(place); });
  return semantic::python::find_tracer(modules_, places);
}

}  // namespace schemacheck::project

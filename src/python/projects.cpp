#include <optional>
#include <string>
#include <utility>

#include <schemacheck/checker.hpp>

#include "api/renderer.hpp"
#include "python/conversions.hpp"
#include "python/document.hpp"
#include "python/records.hpp"
#include "python/settings.hpp"

namespace schemacheck::python {
namespace {

namespace nb = nanobind;

/// `files` is a list of paths and a dictionary of texts.
Files read_files(const nb::tuple& files) {
  Files read{.paths = to_strings(nb::object(files[0]))};
  for (const auto& [path, text] : nb::cast<nb::dict>(files[1])) {
    read.texts.emplace(to_string(path), to_string(text));
  }
  return read;
}

/// Lets other Python threads run. The arguments were copied from Python's objects beforehand.
template <typename Method, typename... Arguments>
auto unlocked(Method method, const Checker& checker, const Arguments&... arguments) {
  const nb::gil_scoped_release released;
  return (checker.*method)(arguments...);
}

nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }

nb::list describe_operators(const Report& report, const nb::type_object& type,
                            const nb::tuple& origins) {
  static const auto members = member_names("_parsed", "origin", "file", "line", "column",
                                           "end_line", "end_column", "offset", "end_offset");
  std::vector<FileOperator> operators = report.renderer->operators();
  nb::list described;
  nb::object file;
  for (std::size_t i = 0; i < operators.size(); ++i) {
    auto& [schema, place, origin] = operators[i];
    if (i == 0 || place.file != operators[i - 1].place.file) file = to_str(place.file);
    described.append(make_record(type, members, std::move(schema),
                                 nb::object(origins[static_cast<std::size_t>(origin)]), file,
                                 place.line, place.column, place.end_line, place.end_column,
                                 place.bytes.begin, place.bytes.end));
  }
  return described;
}

/// The path and the bytes of each file that is among `paths`.
nb::list describe_files(const BasicReport& report, const nb::set& paths) {
  nb::list described;
  for (const workspace::File& file : report.renderer->files()) {
    const nb::str path = to_str(file.path);
    if (paths.contains(path)) described.append(nb::make_tuple(path, to_bytes(file.source.bytes())));
  }
  return described;
}

nb::tuple describe_file_change(const FileChange& change) {
  return nb::make_tuple(to_str(change.file), to_bytes(change.before), to_bytes(change.after),
                        change.fixes);
}

FileChange read_change(const nb::bytes& file, const nb::bytes& before, const nb::bytes& after) {
  return {to_string(file), to_string(before), to_string(after)};
}

void bind_reports(nb::module_& module) {
  nb::class_<BasicReport>(module, "BasicReport")
      .def("passed", [](const BasicReport& self) { return self.passed; })
      .def("failures", [](const BasicReport& self) { return to_list(self.failures, to_str); })
      .def("document", document_of)
      .def("files", describe_files)
      .def("render", [](const BasicReport& self, std::uint8_t format, bool color) {
        if (format > static_cast<int>(OutputFormat::Markdown)) throw nb::value_error("no format");
        return to_str(self.render(static_cast<OutputFormat>(format), color));
      });
  nb::class_<Report, BasicReport>(module, "Report")
      .def("operators", describe_operators)
      .def("changes",
           [](const Report& self) { return to_list(self.changes, describe_file_change); });
  nb::class_<DiffReport, BasicReport>(module, "DiffReport").doc() = "Read through its document.";
}

}  // namespace

void bind_projects(nb::module_& module) {
  using Self = const Checker&;
  using Version = const nb::tuple&;
  using Bytes = const nb::bytes&;
  bind_reports(module);
  nb::class_<Checker>(module, "Checker")
      .def("check",
           [](Self self, Version files) {
             return unlocked(&Checker::check, self, read_files(files), BaselineUpdate());
           })
      .def("list", [](Self self,
                      Version files) { return unlocked(&Checker::list, self, read_files(files)); })
      .def("show",
           [](Self self, Version files, const nb::list& patterns) -> BasicReport {
             return unlocked(&Checker::show, self, read_files(files), to_strings(patterns));
           })
      .def("fix",
           [](Self self, Version files) {
             return unlocked(&Checker::fix, self, read_files(files), Delivery::Report,
                             BaselineUpdate());
           })
      .def("diff",
           [](Self self, Version before, Version after, bool forward) {
             return unlocked(&Checker::diff, self, read_files(before), read_files(after), forward);
           })
      .def("diff_against", [](Self self, Bytes ref, const nb::list& paths, bool forward) {
        return unlocked(&Checker::diff_against, self, to_string(ref), to_strings(paths), forward);
      });
  module.def("checker", [](const nb::dict& values, Bytes config, bool isolated) {
    return Checker({.settings = to_settings(values),
                    .config = to_string(config),
                    .isolated = isolated,
                    .render_only = true});
  });
  module.def("patch", [](Bytes file, Bytes before, Bytes after) {
    return to_str(read_change(file, before, after).patch());
  });
  module.def("write", [](Bytes file, Bytes before, Bytes after) {
    return to_str(read_change(file, before, after).write().value_or(""));
  });
}

}  // namespace schemacheck::python

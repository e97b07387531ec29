// Diagnostics of one schema, in both directions, and the rules.

#include <stdexcept>

#include <schemacheck/schemacheck.hpp>

#include "python/conversions.hpp"
#include "report/text.hpp"
#include "settings/rule_names.hpp"

namespace schemacheck::python {
namespace {

namespace nb = nanobind;

nb::tuple describe_fix(const Fix& fix) {
  const auto describe = [](const Edit& edit) {
    return nb::make_tuple(edit.span.begin, edit.span.end, to_str(edit.text));
  };
  return nb::make_tuple(fix.safe, to_list(fix.edits, describe));
}

Span read_span(nb::handle pair) {
  return {nb::cast<std::uint32_t>(pair[0]), nb::cast<std::uint32_t>(pair[1])};
}

Fix read_fix(nb::handle described) {
  Fix fix{nb::cast<bool>(described[0]), {}};
  for (const nb::handle edit : described[1])
    fix.edits.push_back({read_span(edit), read_str(edit[2])});
  return fix;
}

nb::str render_diagnostic(const nb::bytes& text, const nb::tuple& described, const nb::bytes& file,
                          bool color) {
  const std::string code = read_str(described[0]);
  Diagnostic diagnostic{code, Severity::Error, read_span(described[4]), read_str(described[3])};
  for (const Severity severity : {Severity::Warning, Severity::Note}) {
    if (read_str(described[2]) == report::name_of(severity)) diagnostic.severity = severity;
  }
  for (const nb::handle note : described[5]) {
    diagnostic.notes.push_back(
        {nb::cast<bool>(note[2]) ? Note::Kind::Help : Note::Kind::Context, read_str(note[0])});
    if (!note[1].is_none()) diagnostic.notes.back().span = read_span(note[1]);
  }
  if (!described[6].is_none()) diagnostic.fix = read_fix(described[6]);
  return to_str(render(view_of(text), diagnostic, {view_of(file), color}));
}

nb::tuple describe_rule(const Rule& rule) {
  return nb::make_tuple(to_str(rule.code), to_str(rule.group),
                        to_str(report::name_of(rule.severity)), rule.on_by_default,
                        to_str(rule.summary), to_str(rule.harm), to_str(rule.bad),
                        to_str(rule.good), to_str(rule.limits));
}

}  // namespace

nb::tuple describe_diagnostic(const Diagnostic& diagnostic) {
  const auto describe = [](const Note& note) {
    return nb::make_tuple(to_str(note.message), or_none(note.span, describe_span),
                          note.kind == Note::Kind::Help);
  };
  return nb::make_tuple(to_str(diagnostic.code), to_str(settings::group_of(diagnostic.code)),
                        to_str(report::name_of(diagnostic.severity)), to_str(diagnostic.message),
                        describe_span(diagnostic.span), to_list(diagnostic.notes, describe),
                        or_none(diagnostic.fix, describe_fix));
}

void bind_diagnostics(nb::module_& module) {
  module.def("locate", [](const nb::bytes& text, std::size_t offset) {
    const auto [line, column] = locate(view_of(text), offset);
    return nb::make_tuple(line, column);
  });
  module.def("render", render_diagnostic);
  module.def("apply_fix", [](const nb::bytes& text, const nb::tuple& fix) {
    return to_str(apply_fix(view_of(text), read_fix(fix)));
  });
  module.def("rules", [] { return to_list(rules(), describe_rule); });
}

}  // namespace schemacheck::python

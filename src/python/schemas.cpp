#include <optional>
#include <stdexcept>
#include <utility>

#include <schemacheck/schemacheck.hpp>

#include "python/conversions.hpp"
#include "python/settings.hpp"
#include "report/outcome.hpp"
#include "report/text.hpp"
#include "schema/reread.hpp"
#include "settings/load.hpp"
#include "settings/rule_names.hpp"

namespace schemacheck::python {
namespace {

namespace nb = nanobind;

/// The settings that concern one schema.
struct Options {
  ParseOptions parse;
  RuleSet rules;
};

Options load_options(const nb::dict& values) try {
  settings::Settings loaded = settings::load({.values = to_settings(values), .isolated = true}, {});
  loaded.parse.dialect = loaded.dialect.value_or(Dialect::Library);
  return {std::move(loaded.parse), loaded.rules};
} catch (const std::runtime_error& error) {
  PyErr_SetObject(PyExc_ValueError, to_str(error.what()).ptr());
  throw nb::python_error();
}

template <typename Value, typename Convert>
nb::object or_none(const std::optional<Value>& value, Convert convert) {
  return value ? nb::object(convert(*value)) : nb::none();
}

nb::tuple describe_span(Span span) { return nb::make_tuple(span.begin, span.end); }

nb::tuple describe_fix(const Fix& fix) {
  const auto describe = [](const Edit& edit) {
    return nb::make_tuple(edit.span.begin, edit.span.end, to_str(edit.text));
  };
  return nb::make_tuple(fix.safe, to_list(fix.edits, describe));
}

nb::tuple describe_diagnostic(const Diagnostic& diagnostic) {
  const auto describe = [](const Note& note) {
    return nb::make_tuple(to_str(note.message), or_none(note.span, describe_span));
  };
  return nb::make_tuple(to_str(diagnostic.code), to_str(settings::group_of(diagnostic.code)),
                        to_str(report::name_of(diagnostic.severity)), to_str(diagnostic.message),
                        describe_span(diagnostic.span), to_list(diagnostic.notes, describe),
                        or_none(diagnostic.fix, describe_fix));
}

nb::object schema_or_errors(ParseResult result) {
  if (!result) return to_list(result.diagnostics(), describe_diagnostic);
  return nb::cast(*std::move(result), nb::rv_policy::move);
}

nb::tuple describe_argument(Argument argument) {
  return nb::make_tuple(
      to_str(argument.name()), to_str(torch_string(argument.type())),
      or_none(argument.list_size(), [](std::int32_t size) { return nb::int_(size); }),
      argument.is_kwarg_only(), argument.is_write(),
      or_none(argument.alias(), [](Alias alias) { return to_str(report::alias_text(alias)); }),
      or_none(argument.default_value(), [](Value value) { return to_str(value.spelling()); }));
}

nb::tuple describe_change(const Change& change) {
  return nb::make_tuple(to_str(change.code), to_str(change.message), to_str(change.advice),
                        or_none(change.old_span, describe_span),
                        or_none(change.new_span, describe_span), change.breaking,
                        change.breaks_forward);
}

nb::tuple describe_parts(const Schema& schema) {
  const auto describe = [](const ArgumentParts& parts) {
    return nb::make_tuple(to_str(parts.type), to_str(parts.name),
                          or_none(parts.default_value, to_str), to_str(parts.alias),
                          parts.kwarg_only);
  };
  const SchemaParts parts = parts_of(schema);
  return nb::make_tuple(to_list(parts.arguments, describe), to_list(parts.returns, describe));
}

std::vector<ArgumentParts> read_parts(const nb::list& items) {
  std::vector<ArgumentParts> parts;
  for (const nb::handle item : items) {
    const nb::object value = item[2];
    parts.push_back({to_string(item[0]), to_string(item[1]),
                     value.is_none() ? std::nullopt : std::optional(to_string(value)),
                     to_string(item[3]), nb::cast<bool>(item[4])});
  }
  return parts;
}

nb::tuple build_schema(const nb::bytes& name, const nb::bytes& overload, const nb::list& arguments,
                       const nb::list& returns, bool is_vararg, bool is_varret,
                       const Options& options) {
  const SchemaParts parts{to_string(name),     to_string(overload), read_parts(arguments),
                          read_parts(returns), is_vararg,           is_varret};
  return nb::make_tuple(to_str(parts.text()), schema_or_errors(build(parts, options.parse)));
}

nb::object infer(const nb::bytes& source, const nb::bytes& function, const nb::bytes& name,
                 const nb::list& mutated, const Options& options) {
  const InferOptions chosen{to_string(function), to_string(name), to_strings(mutated),
                            options.parse.torch};
  return schema_or_errors(infer_schema(view_of(source), chosen));
}

/// The dialect, the release and the opaque types with which the text can be parsed again.
nb::tuple describe_reading(const Schema& schema) {
  const ParseOptions options = schema::options_to_reread(schema);
  const TorchVersion release = options.torch.newest;
  return nb::make_tuple(static_cast<int>(options.dialect), release.major_number,
                        release.minor_number, to_list(options.opaque_types, to_str));
}

nb::list validate_schema(const Schema& schema, const Options& options, const nb::bytes& library,
                         bool has_out_tag, bool has_inplace_tag) {
  const ValidateOptions chosen{options.rules, options.parse.torch, view_of(library), has_out_tag,
                               has_inplace_tag};
  return to_list(validate(schema, chosen), describe_diagnostic);
}

nb::tuple describe_rule(const Rule& rule) {
  return nb::make_tuple(to_str(rule.code), to_str(rule.group),
                        to_str(report::name_of(rule.severity)), rule.on_by_default,
                        to_str(rule.summary), to_str(rule.harm), to_str(rule.bad),
                        to_str(rule.good), to_str(rule.limits));
}

}  // namespace

void bind_schemas(nb::module_& module) {
  using Self = const Schema&;
  nb::class_<Options>(module, "Options").doc() = "The settings that concern one schema.";
  nb::class_<Schema>(module, "Schema")
      .def("source", [](Self self) { return to_str(self.text()); })
      .def("name", [](Self self) { return to_str(self.name()); })
      .def("overload", [](Self self) { return to_str(self.overload()); })
      .def("format", [](Self self) { return to_str(format(self)); })
      .def("torch_string", [](Self self) { return to_str(torch_string(self)); })
      .def("arguments", [](Self self) { return to_list(self.arguments(), describe_argument); })
      .def("returns", [](Self self) { return to_list(self.returns(), describe_argument); })
      .def("flags", [](Self self) { return nb::make_tuple(self.is_vararg(), self.is_varret()); })
      .def("equals", [](Self self, Self other) { return self == other; })
      .def("hash", [](Self self) { return self.hash(); })
      .def("parts", describe_parts)
      .def("reading", describe_reading)
      .def("validate", validate_schema)
      .def("compare", [](Self self, Self newer) {
        return to_list(compare(self, newer).changes, describe_change);
      });
  module.def("options", load_options);
  module.def("parse", [](const nb::bytes& text, const Options& options) {
    return schema_or_errors(parse(view_of(text), options.parse));
  });
  module.def("build", build_schema);
  module.def("infer", infer);
  module.def("rules", [] { return to_list(rules(), describe_rule); });
}

}  // namespace schemacheck::python

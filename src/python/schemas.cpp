#include <optional>
#include <stdexcept>
#include <utility>

#include <schemacheck/schemacheck.hpp>

#include "python/conversions.hpp"
#include "python/settings.hpp"
#include "schema/compatibility/compare.hpp"
#include "schema/reread.hpp"
#include "settings/load.hpp"
#include "torch/hints.hpp"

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

nb::object schema_or_errors(ParseResult result) {
  if (!result) return to_list(result.diagnostics(), describe_diagnostic);
  return nb::cast(*std::move(result), nb::rv_policy::move);
}

nb::tuple describe_change(const Change& change) {
  return nb::make_tuple(to_str(change.code), to_str(change.message), to_str(change.advice),
                        or_none(change.old_span, describe_span),
                        or_none(change.new_span, describe_span), change.breaking,
                        change.breaks_forward);
}

nb::tuple describe_comparison(const Comparison& comparison) {
  return nb::make_tuple(to_list(comparison.changes, describe_change), comparison.torch_backward,
                        comparison.torch_forward);
}

/// `arguments` has a keyword and a type for each.
nb::tuple bind_to_first(const nb::list& overloads, const nb::list& arguments, nb::handle results,
                        const Options& options) {
  std::vector<const Schema*> schemas;
  for (const nb::handle schema : overloads) schemas.push_back(&nb::cast<const Schema&>(schema));
  Call call;
  for (const nb::handle one : arguments)
    call.arguments.push_back({to_string(one[0]), to_string(one[1])});
  if (!results.is_none()) call.results = nb::cast<std::size_t>(results);
  const BindResult bound = bind_call(schemas, call, options.parse);
  const auto index = [](std::optional<std::size_t> position) {
    return or_none(position, [](std::size_t value) { return nb::int_(value); });
  };
  const auto sources = [&](const Binding& binding) {
    return to_list(binding.arguments,
                   [&](const BoundArgument& one) { return index(one.argument); });
  };
  return nb::make_tuple(or_none(bound.binding, sources),
                        to_list(bound.mismatches, [&](const CallMismatch& one) {
                          return nb::make_tuple(static_cast<int>(one.kind), to_str(one.message),
                                                index(one.argument), index(one.parameter));
                        }));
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

torch::Hint read_hint(nb::handle described) {
  torch::Hint hint{static_cast<torch::Hint::Kind>(nb::cast<int>(described[0])),
                   read_str(described[1])};
  for (const nb::handle argument : described[2]) hint.arguments.push_back(read_hint(argument));
  return hint;
}

/// The schema of a live function, or `None` if it has none.
nb::object infer_hinted(const nb::bytes& name, const nb::list& parameters, nb::handle result,
                        const nb::list& mutated, const Options& options) {
  torch::HintedSignature signature{.result = read_hint(result), .mutated = to_strings(mutated)};
  signature.is_mutated_a_string = signature.mutated == std::vector<std::string>{"unknown"};
  for (const nb::handle one : parameters) {
    signature.parameters.push_back(
        {nb::cast<const char*>(one[0]),
         static_cast<torch::HintedParameter::Passing>(nb::cast<int>(one[1])),
         read_hint(one[2]),
         {static_cast<torch::Default::Kind>(nb::cast<int>(one[3])), read_str(one[4])}});
  }
  const torch::Inference found = torch::infer_schema(signature, options.parse.torch);
  std::string text = to_string(name);
  for (const torch::SchemaPiece& piece : found.schema) text += piece.text;
  ParseResult parsed = parse(text, options.parse);
  return parsed && !found.fault && !found.schema.empty() ? nb::cast(*std::move(parsed))
                                                         : nb::none();
}

/// The release and the opaque types with which the text can be parsed again.
nb::tuple describe_reading(const Schema& schema) {
  const ParseOptions options = schema::options_to_reread(schema);
  const TorchVersion release = options.torch.newest;
  return nb::make_tuple(release.major_number, release.minor_number,
                        to_list(options.opaque_types, to_str));
}

nb::list validate_schema(const Schema& schema, const Options& options, const nb::bytes& library,
                         bool has_out_tag, bool has_inplace_tag) {
  const ValidateOptions chosen{options.rules, options.parse.torch, view_of(library), has_out_tag,
                               has_inplace_tag};
  return to_list(validate(schema, chosen), describe_diagnostic);
}

}  // namespace

void bind_schemas(nb::module_& module) {
  using Self = const Schema&;
  nb::class_<Options>(module, "Options").doc() = "The settings that concern one schema.";
  nb::class_<Schema> bound(module, "Schema");
  bind_parts(bound);
  bound.def("source", [](Self self) { return to_str(self.text()); })
      .def("name", [](Self self) { return to_str(self.name()); })
      .def("overload", [](Self self) { return to_str(self.overload()); })
      .def("format", [](Self self) { return to_str(format(self)); })
      .def("torch_string", [](Self self) { return to_str(torch_string(self)); })
      .def("dialect", [](Self self) { return static_cast<int>(self.dialect()); })
      .def("spans",
           [](Self self) {
             return nb::make_tuple(describe_span(self.span()),
                                   describe_span(schema::compatibility::full_name_span(self)));
           })
      .def("flags",
           [](Self self) {
             return nb::make_tuple(self.is_vararg(), self.is_varret(), self.is_mutable());
           })
      .def("equals", [](Self self, Self other) { return self == other; })
      .def("hash", [](Self self) { return self.hash(); })
      .def("reading", describe_reading)
      .def("validate", validate_schema)
      .def("compare",
           [](Self self, Self newer) { return describe_comparison(compare(self, newer)); });
  module.def("is_backward_compatible", is_backward_compatible);
  module.def("is_forward_compatible", is_forward_compatible);
  module.def(
      "compare_operator",
      [](const nb::bytes& name, const Schema* before, const Schema* after) {
        return describe_comparison(
            schema::compatibility::compare_operator(to_string(name), before, after).comparison);
      },
      nb::arg(), nb::arg().none(), nb::arg().none());
  module.def("bind", bind_to_first, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("options", load_options);
  module.def("parse", [](const nb::bytes& text, const Options& options) {
    return schema_or_errors(parse(view_of(text), options.parse));
  });
  module.def("build", build_schema);
  module.def("infer", infer);
  module.def("infer_hinted", infer_hinted);
}

}  // namespace schemacheck::python

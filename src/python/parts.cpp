// The arguments of a schema, and what they are made of.

#include <array>

#include <schemacheck/schemacheck.hpp>

#include "python/conversions.hpp"
#include "python/records.hpp"
#include "report/outcome.hpp"

namespace schemacheck::python {
namespace {

namespace nb = nanobind;

nb::tuple describe_type(Type type) {
  return nb::make_tuple(static_cast<int>(type.kind()), static_cast<int>(type.fake_kind()),
                        to_str(type.name()), to_str(torch_string(type)), describe_span(type.span()),
                        to_list(type.elements(), describe_type));
}

nb::tuple describe_alias(Alias alias) {
  const auto name_of = [](AliasSet set) { return to_str(set.name()); };
  return nb::make_tuple(alias.is_write(), to_list(alias.before(), name_of),
                        to_list(alias.after(), name_of), or_none(alias.element(), describe_alias),
                        describe_span(alias.span()));
}

nb::object describe_value(Value value) {
  switch (value.kind()) {
    case ValueKind::None: break;
    case ValueKind::Bool: return nb::bool_(value.integer() != 0);
    case ValueKind::Int: return nb::int_(value.integer());
    case ValueKind::Float: return nb::float_(value.number());
    case ValueKind::Complex: return nb::steal(PyComplex_FromDoubles(0, value.number()));
    case ValueKind::String: return to_str(value.string());
    case ValueKind::Device:
      return to_str(value.integer() == -1 ? std::string(value.string())
                                          : fmt::format("{}:{}", value.string(), value.integer()));
    case ValueKind::List: return to_list(value.elements(), describe_value);
  }
  return nb::none();
}

/// A position counts through the arguments, and on through the returns.
nb::tuple describe_details(const Schema& schema, std::size_t position) {
  const std::size_t count = schema.arguments().size();
  if (position >= count + schema.returns().size()) throw nb::index_error();
  const Argument argument =
      position < count ? schema.arguments()[position] : schema.returns()[position - count];
  const std::optional<Value> value = argument.default_value();
  return nb::make_tuple(describe_span(argument.span()), describe_span(argument.name_span()),
                        describe_type(argument.type()), or_none(argument.alias(), describe_alias),
                        or_none(value, describe_value),
                        or_none(value, [](Value one) { return describe_span(one.span()); }));
}

/// Most types are one word, whose `str` is made once.
nb::object type_text(Type type) {
  static std::array<nb::handle, 256> words;
  if (!type.elements().empty() || !type.name().empty()) return to_str(torch_string(type));
  nb::handle& word = words[static_cast<std::uint8_t>(type.kind())];
  if (!word) word = to_str(torch_string(type)).release();
  return nb::borrow(word);
}

nb::list describe_arguments(const Schema& schema, bool returns, nb::type_object type,
                            nb::handle owner) {
  static const auto members = member_names("name", "type", "list_size", "kwarg_only", "is_write",
                                           "alias", "default", "_schema", "_position");
  std::size_t position = returns ? schema.arguments().size() : 0;
  return to_list(returns ? schema.returns() : schema.arguments(), [&](Argument argument) {
    return make_record(
        type, members, to_str(argument.name()), type_text(argument.type()),
        or_none(argument.list_size(), [](std::int32_t size) { return nb::int_(size); }),
        argument.is_kwarg_only(), argument.is_write(),
        or_none(argument.alias(), [](Alias alias) { return to_str(report::alias_text(alias)); }),
        or_none(argument.default_value(), [](Value value) { return to_str(value.spelling()); }),
        owner, position++);
  });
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

}  // namespace

void bind_parts(nb::class_<Schema>& schema) {
  schema.def("arguments", describe_arguments)
      .def("details", describe_details)
      .def("parts", describe_parts);
}

}  // namespace schemacheck::python

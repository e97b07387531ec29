#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nanobind/nanobind.h>

#include <schemacheck/schema.hpp>

namespace schemacheck::python {

/// Any bytes as a `str`. Those that are not UTF-8 become lone surrogates, as in Python's file
/// names.
inline nanobind::str to_str(std::string_view text) {
  PyObject* const decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nanobind::python_error();
  return nanobind::steal<nanobind::str>(decoded);
}

inline std::string_view view_of(const nanobind::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// A copy of a `bytes` object. Throws for any other.
inline std::string to_string(nanobind::handle bytes) {
  return std::string(view_of(nanobind::cast<nanobind::bytes>(bytes)));
}

/// The reverse of `to_str`.
inline std::string read_str(nanobind::handle text) {
  PyObject* const encoded = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape");
  if (encoded == nullptr) throw nanobind::python_error();
  return to_string(nanobind::steal(encoded));
}

/// A list of what `convert` makes of each item.
template <typename Items, typename Convert>
nanobind::list to_list(const Items& items, Convert convert) {
  nanobind::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

template <typename Item, typename Convert>
nanobind::object or_none(const std::optional<Item>& item, Convert convert) {
  return item ? nanobind::object(convert(*item)) : nanobind::none();
}

inline nanobind::tuple describe_span(Span span) {
  return nanobind::make_tuple(span.begin, span.end);
}

nanobind::tuple describe_diagnostic(const Diagnostic& diagnostic);

void bind_diagnostics(nanobind::module_& module);
void bind_parts(nanobind::class_<Schema>& schema);
void bind_schemas(nanobind::module_& module);
void bind_projects(nanobind::module_& module);

}  // namespace schemacheck::python

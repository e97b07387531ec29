#pragma once

#include <string>
#include <string_view>

#include <nanobind/nanobind.h>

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

/// A list of what `convert` makes of each item.
template <typename Items, typename Convert>
nanobind::list to_list(const Items& items, Convert convert) {
  nanobind::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

void bind_schemas(nanobind::module_& module);
void bind_projects(nanobind::module_& module);

}  // namespace schemacheck::python

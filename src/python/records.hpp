#pragma once

#include <array>
#include <utility>

#include <nanobind/nanobind.h>

/// Fills the package's frozen dataclasses, several times as fast as their `__init__` does.
namespace schemacheck::python {

inline nanobind::object new_record(nanobind::handle type) {
  static const auto object_new =
      reinterpret_cast<newfunc>(PyType_GetSlot(&PyBaseObject_Type, Py_tp_new));
  static const nanobind::handle no_arguments = nanobind::tuple().release();
  PyObject* const record =
      object_new(reinterpret_cast<PyTypeObject*>(type.ptr()), no_arguments.ptr(), nullptr);
  if (record == nullptr) throw nanobind::python_error();
  return nanobind::steal(record);
}

inline void set_member(nanobind::handle record, nanobind::handle name, nanobind::handle value) {
  if (PyObject_GenericSetAttr(record.ptr(), name.ptr(), value.ptr()) != 0) {
    throw nanobind::python_error();
  }
}

inline nanobind::object interned(const char* name) {
  PyObject* const text = PyUnicode_InternFromString(name);
  if (text == nullptr) throw nanobind::python_error();
  return nanobind::steal(text);
}

/// The names of a record's members, which are never freed.
auto member_names(const auto*... names) { return std::array{interned(names).release()...}; }

template <typename... Values>
nanobind::object make_record(nanobind::handle type,
                             const std::array<nanobind::handle, sizeof...(Values)>& names,
                             Values&&... values) {
  nanobind::object record = new_record(type);
  const nanobind::handle* name = names.data();
  (set_member(record, *name++, nanobind::cast(std::forward<Values>(values))), ...);
  return record;
}

}  // namespace schemacheck::python

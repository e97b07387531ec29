#pragma once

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

/// `names` is a tuple of interned strings, one for each value.
template <typename... Values>
nanobind::object make_record(nanobind::type_object type, const nanobind::tuple& names,
                             Values&&... values) {
  nanobind::object record = new_record(type);
  auto name = names.begin();
  if (names.size() != sizeof...(values)) throw nanobind::value_error("other members were expected");
  (set_member(record, *name++, nanobind::cast(std::forward<Values>(values))), ...);
  return record;
}

}  // namespace schemacheck::python

"""Calls the C library from Python: python3 with_ctypes.py LIBRARY SCHEMA..."""

import ctypes
import sys
from ctypes import byref, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_void_p

OK, REFUSED = 0, 1


class Text(ctypes.Structure):
    """Has the layout of both `schemacheck_view` and `schemacheck_string`."""

    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def __str__(self) -> str:
        return ctypes.string_at(self.data, self.size).decode(errors="replace")


class DiagnosticInfo(ctypes.Structure):
    _fields_ = (
        ("code", Text),
        ("group", Text),
        ("message", Text),
        ("severity", c_int),
        ("span", c_uint32 * 2),
        ("note_count", c_size_t),
        ("edit_count", c_size_t),
        ("fix_is_safe", c_bool),
    )


def check(library: ctypes.CDLL, status: int) -> None:
    if status != OK:
        library.schemacheck_status_message.restype = c_char_p
        raise RuntimeError(library.schemacheck_status_message(status).decode())


def torch_string(library: ctypes.CDLL, text: str) -> str:
    """What PyTorch prints for a schema. Raises ValueError if PyTorch would refuse it."""
    data = text.encode()
    schema, errors, printed = c_void_p(), c_void_p(), Text()
    status = library.schemacheck_parse(
        data, c_size_t(len(data)), None, byref(schema), byref(errors)
    )
    try:
        if status == REFUSED:
            first = DiagnosticInfo()
            check(library, library.schemacheck_diagnostics_get(errors, c_size_t(0), byref(first)))
            raise ValueError(f"{first.code} at byte {first.span[0]}: {first.message}")
        check(library, status)
        check(library, library.schemacheck_torch_string(schema, byref(printed)))
        return str(printed)
    finally:
        library.schemacheck_string_free(byref(printed))
        library.schemacheck_diagnostics_free(errors)
        library.schemacheck_schema_free(schema)


def main(path: str, *schemas: str) -> None:
    library = ctypes.CDLL(path)
    for schema in schemas:
        try:
            print(torch_string(library, schema))
        except ValueError as error:
            print(error)


if __name__ == "__main__":
    main(*sys.argv[1:])

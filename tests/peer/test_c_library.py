"""The C library in one process with libtorch, which has its own fmt and C++ runtime."""

import ctypes
import importlib
import sys
import unittest

import harness
import toolchain

# Each is loaded globally, so that its symbols are on offer to the other.
sys.setdlopenflags(sys.getdlopenflags() | ctypes.RTLD_GLOBAL)
torch = harness.require_torch()
LIBRARY = ctypes.CDLL(str(toolchain.C_LIBRARY), ctypes.RTLD_GLOBAL)
sys.path.append(str(harness.ROOT / "examples"))
torch_string = importlib.import_module("with_ctypes").torch_string


class WithLibtorch(unittest.TestCase):
    def test_both_print_alike(self):
        for text in (
            "lab::norm(Tensor(a!) x, float eps=1e-5, int[2] size=3) -> Tensor(a!)",
            "lab::pick(Dict(str, Tensor) from_, *, str key='a\\n', complex z=2j) -> (Tensor, int)",
        ):
            self.assertEqual(torch_string(LIBRARY, text), str(torch._C.parse_schema(text)))

    def test_both_refuse_in_turn(self):
        text = "lab::norm(Tensor x, Flot eps) -> Tensor"
        for _ in range(2):
            self.assertRaises(RuntimeError, torch._C.parse_schema, text)
            with self.assertRaisesRegex(ValueError, "unknown-type at byte 20"):
                torch_string(LIBRARY, text)


harness.main()

"""A project's own models, and the built-in ones of libraries that no peer test can run."""

import re

import harness

CPP = """
void run{number}(at::Tensor out, at::Tensor first, at::Tensor second) {{
  out.zero_();
  float* x = first.data_ptr<float>();
  float* y = second.data_ptr<float>();
  int n = first.numel();
  {statement};
}}
TORCH_LIBRARY_FRAGMENT(lab, m) {{
  m.def("plain{number}(Tensor! out, Tensor x, Tensor y) -> ()");
  m.def("marked{number}(Tensor! out, Tensor! x, Tensor! y) -> ()");
  m.impl("plain{number}", c10::kCUDA, &run{number});
  m.impl("marked{number}", c10::kCUDA, &run{number});
}}
"""
TRITON = """
@triton.jit
def kernel{number}(x, y):
    {statement}

def run{number}(out, x, y):
    out.zero_()
    kernel{number}[(1,)](x, y)

lib.define("plain{number}(Tensor! out, Tensor x, Tensor y) -> ()")
lib.define("marked{number}(Tensor! out, Tensor! x, Tensor! y) -> ()")
lib.impl("plain{number}", run{number}, "CUDA")
lib.impl("marked{number}", run{number}, "CUDA")
"""
IMPORTS = """
import torch
import triton
import triton.language as tl
lib = torch.library.Library("lab", "DEF")
"""
COPIES = {"x": "read", "y": "written"}

# Each of these reads `x` and writes `y`.
CPP_COPIES = """
    std::memcpy(y, x, n)
    std::copy(x, x + n, y)
    std::copy(std::execution::par, x, x + n, y)
    std::copy_if(x, x + n, y, [](float v) { return v > 0; })
    std::transform(x, x + n, x, y, [](float a, float b) { return a + b; })
    std::fill_n(y, n, *std::max_element(x, x + n))
    y[0] = expf(x[0]) + std::sqrt(x[1]) + __half2float(x[2]) + __ldg(x) + make_float2(x[0], x[1]).x
    sincosf(x[0], y, y + 1)
    std::atomic_ref<float>(y[0]).fetch_add(std::atomic_ref<float>(x[0]).load())
    __atomic_store_n(y, __atomic_load_n(x, 0), 0)
    _mm256_storeu_ps(y, _mm256_loadu_ps(x))
    at::vec::Vectorized<float>::loadu(x).store(y)
    thrust::inclusive_scan(x, x + n, y)
    thrust::inclusive_scan(thrust::cuda::par.on(stream), x, x + n, y)
    thrust::copy_if(thrust::device, x, x + n, x, y, Positive{})
    thrust::gather(thrust::device, x, x + n, x, y)
    cub::DeviceScan::InclusiveSum(scratch, bytes, x, y, n)
    cub::DeviceScan::InclusiveSum(scratch, bytes, y, n, stream)
    hipcub::DeviceRadixSort::SortPairs(scratch, bytes, x, y, x, y, n)
    cub::DeviceSelect::Flagged(scratch, bytes, x, x, y, y, n)
    at::cuda::cub::exclusive_sum(x, y, n)
    hipMemcpyAsync(y, x, n, kind, stream)
    atomicAdd(y, x[0])
    cublasSgemm(handle, op, op, n, n, n, &one, x, n, x, n, &one, y, n)
    cublasGemmEx(handle, op, op, n, n, n, &one, x, t, n, x, t, n, &one, y, t, n, t, algo)
    at::cuda::blas::gemm<float>('n', 'n', n, n, n, 1, x, n, x, n, 0, y, n)
    ncclAllGather(x, y, n, type, comm, stream)
    queue.memcpy(y, x, n)
    cute::copy(cute::make_tensor(cute::make_gmem_ptr(x), n), cute::make_tensor(y, n))
    typename Gemm::Arguments arguments{mode, n, {x, n, x, n}, {{}, x, n, y, n}}
    kittens::warp::store(kittens::gl<float, 1, 1, 1, 1>(y), x[0], {})
"""
TRITON_COPIES = """
    tl.store(y, tl.load(x))
    tl.atomic_add(pointer=y, val=tl.atomic_load(x))
    tl.store(y.to(tl.pointer_type(tl.int8)), tl.load(x).to(y.dtype.element_ty))
    tl.store(tl.advance(tl.make_block_ptr(y, (4,), (1,), (0,), (4,), (0,)), (1,)), tl.load(x))
    tl.make_tensor_descriptor(y, [4], [1], [4]).store([0], tl.load(x))
"""
BAD_ENTRIES = {
    'parameters = "x"': (1, "needs `functions`"),
    'functions = "a::{b"': (2, "`functions` must be"),
    'functions = ["f"]': (2, "must be a string"),
    'functions = "f"\nwrites = "x"': (3, "`writes`"),
    'functions = "f"\nparameters = "x y"': (3, "is no parameter"),
    'functions = "f"\nparameters = "x, x!"': (3, "two parameters"),
    'functions = "f"\nparameters = "x"\nreturns = "view(y)"': (4, "not in `parameters`"),
    'functions = "f"\nparameters = "x"\nreturns = "write(x)"': (4, "is no result"),
    'functions = "f"\nparameters = "x"\ndoes = "write(x[)"': (4, "needs a position"),
    'functions = "f"\nlike = "g"\nparameters = "x"': (3, "takes all the rest"),
}


class Models(harness.FolderTest):
    def verdicts(self, name, start, form, statements):
        """For each statement, the verdicts on `x` and `y` that are not unknown."""
        kernels = (form.format(number=i, statement=text) for i, text in enumerate(statements))
        self.write(name, start + "".join(kernels))
        found = {statement: {} for statement in statements}
        for finding in self.json(".", "--select=unmarked-write,needless-write")["diagnostics"]:
            number, argument = re.search(r"::\D+(\d+)`.*?`(\w+)`", finding["message"]).groups()
            if finding["severity"] != "note":
                is_read = finding["code"] == "needless-write"
                found[statements[int(number)]][argument] = "read" if is_read else "written"
        return found

    def verdict(self, statement):
        return self.verdicts("ops.cu", "", CPP, [statement])[statement]

    def describe(self, entry):
        self.write("schemacheck.toml", f"[[models]]\n{entry}\n")

    def test_libraries(self):
        for *project, text in (
            ("a.cu", "", CPP, CPP_COPIES),
            ("a.py", IMPORTS, TRITON, TRITON_COPIES),
        ):
            statements = [line.strip() for line in text.strip().splitlines()]
            found = self.verdicts(*project, statements)
            self.assertEqual({text: got for text, got in found.items() if got != COPIES}, {})
            (self.folder / project[0]).unlink()

    def test_an_own_entry_gives_a_verdict(self):
        call = "acme::axpy_f32(stream, 2, x, y, n)"
        self.assertEqual(self.verdict(call), {})
        self.describe('functions = "acme::axpy_{f16,f32}"\nparameters = "stream, a, x, y!, ..."')
        self.assertEqual(self.verdict(call), COPIES)

    def test_an_argument_without_a_parameter_is_unknown(self):
        self.describe('functions = "acme::peek"\nparameters = "x"')
        self.assertNotIn("y", self.verdict("acme::peek(x, y)"))

    def test_an_own_entry_wins_over_a_built_in_one(self):
        self.assertEqual(self.verdict("ncclSend(y, x)"), {"x": "read", "y": "read"})
        self.describe('functions = "ncclSend"\nlike = "atomicAdd"')
        self.assertEqual(self.verdict("ncclSend(y, x)"), COPIES)

    def test_a_bad_entry_names_its_line(self):
        self.write("ops.txt", "f(Tensor x) -> Tensor\n")
        for entry, (line, cause) in BAD_ENTRIES.items():
            with self.subTest(entry):
                self.describe(entry)
                result = self.command("ops.txt")
                self.assertEqual(result.returncode, 2)
                self.assertIn(f"schemacheck.toml:{line}:", result.stderr)
                self.assertIn(cause, result.stderr)


harness.main()

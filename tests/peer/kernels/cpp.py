"""C++ kernels, which g++ compiles against a stand-in for PyTorch."""

import tempfile
from pathlib import Path

import harness

from . import claims, grammar

# The command sees neither of these two.
STAND_IN = """
#include <cstdint>
namespace at {
struct Tensor {
  float* values;
  template <class T> T* data_ptr() const { return values; }
  template <class T> const T* const_data_ptr() const { return values; }
  void* data_ptr() const { return values; }
  int64_t numel() const { return 4; }
  const Tensor& fill_(float value) const { *values = value; return *this; }
  const Tensor& add_(float value) const { *values += value; return *this; }
  Tensor detach() const { return *this; }
  Tensor narrow(int, int start, int) const { return {values + start}; }
  Tensor clone() const;
};
Tensor empty_like(const Tensor&);
}
#define TORCH_LIBRARY(name, m) template <class M, class c10> void name(M m)
"""
DRIVER = """
#include "generated.cpp"
#include <cstdio>
const int size = 1024;
float memory[4][size];
at::Tensor at::Tensor::clone() const { return {memory[3]}; }
at::Tensor at::empty_like(const Tensor&) { return {memory[3]}; }
int calls, first_fault, second_fault;
bool has_fault() { return ++calls == first_fault || calls == second_fault; }

int main() {
  for (auto kernel : {KERNELS}) {
    std::memset(memory, 0, sizeof memory);
    auto run = [&](int i, int first, int second) {
      calls = 0, first_fault = first, second_fault = second;
      at::Tensor a{memory[0]}, b{memory[1]}, c{memory[2]}, out{memory[3]};
      try { kernel(out, a, b, c, i & 1, i & 2, i & 4, i / 8 % 6 - 1, i / 48 - 1); } catch (int) {}
      return calls;
    };
    for (int i = 0; i < 288; ++i)
      for (int first = run(i, 0, 0); first > 0; --first)
        for (int second = run(i, first, 0); second > first; --second) run(i, first, second);
    for (int i = 0; i < 3; ++i)
      if (std::count(memory[i], memory[i] + size, 0) < size) std::putchar('a' + i);
    std::puts("");
  }
}
"""
HELPERS = """
#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <vector>
#include <torch/library.h>

float spare[1024], total;
const float one = 1;
constexpr bool kEnabled = true;
constexpr bool kDisabled = false;
enum class Mode { Read, Write };

bool has_fault();
void risky() { if (has_fault()) throw 1; }
float* same(float* x) { return x; }
float* second(float*, float* y) { return y; }
float* chosen(float* x, float* y, bool first = true) { return first ? x : y; }
float& front(float* x) { return x[0]; }
void bump(float* x, bool really = true) { if (really) *x += 1; }
void bump(const float* x) { total += *x; }
void bump_in_mode(float* x, int64_t mode) { if (mode == 1) *x += 1; }
void bump_in_mode(float* x, Mode mode) { if (mode == Mode::Write) *x += 1; }
bool bumped(float* x) { *x += 1; return true; }
void by_value(float x) { x += 1; }
void by_reference(float& x) { x += 1; }
void point(float*& x, float* to) { x = to; }
void point_through(float** x, float* to) { *x = to; }
void bump_last(float* x, float* y, int left) {
  if (left == 0) *y += 1; else bump_last(y, x, left - 1);
}
namespace reading { void visit(float* x) { total += *x; } }
namespace writing { void visit(float* x) { *x += 1; } }
template <class F> void invoke(F f, float* x) { f(x); }
template <auto f> void invoke_constant(float* x) { f(x); }
template <class Policy> void invoke_policy(float* x) { Policy::visit(x); }
template <bool Write> void step(float* x) { if constexpr (Write) *x += 1; else total += *x; }
template <int N, class T> void step_from(T* x) { if (N > 1) step<N == 2>(x); }
template <class... Pointers> void bump_all(Pointers... x) { (bumped(x), ...); }

struct Reader {
  static void visit(float* x) { total += *x; }
  void operator()(float* x) const { total += *x; }
};
struct Writer {
  static void visit(float* x) { *x += 1; }
  void operator()(float* x) const { *x += 1; }
};
struct Pair {
  float* from;
  float* to;
  void move() { *to = *from + 1; }
};
struct Row {
  explicit Row(float* start) : base(start) {}
  float& operator[](int i) { return base[i]; }
  float& operator*() { return *base; }
  void operator=(float value) { *base = value; }
  void operator+=(float value) { *base += value; }
  operator float*() { return base; }
  float* base;
};
void operator<<(Pair pair, float value) { *pair.to = value; }
struct Done {
  float* flag;
  ~Done() { *flag = 1; }
};
"""


class Generator(grammar.Generator):
    # Each declaration has braces of its own, so that no jump passes it.
    GRAMMAR = {
        "kernel": """
            float* x = $start; float* y = $start; at::Tensor t = $argument; $block;;$statement
        """,
        "start": "$argument.data_ptr<float>() | spare",
        "variable": "x | y",
        "tensor": "t | t | $argument",
        "tensor+": """
            $tensor.detach() | $tensor.narrow(0, 0, 2) | $tensor.clone() | at::empty_like($tensor)
            ($condition ? $tensor : $tensor) | std::optional<at::Tensor>($tensor).value()
        """,
        "pointer": "x | y | x | y | $tensor.data_ptr<float>() | (spare + 0)",
        "pointer+": """
            ($pointer + 1) | (&$pointer[1]) | (&*$pointer) | ($condition ? $pointer : $pointer)
            same($pointer) | second($pointer, $pointer) | chosen($pointer, $pointer)
            chosen($pointer, $pointer, $condition) | (Pair{$pointer, $pointer}.to)
            static_cast<float*>($tensor.data_ptr()) | reinterpret_cast<float*>((char*)$pointer + 4)
            ((float*)(uintptr_t)$pointer) | const_cast<float*>($tensor.const_data_ptr<float>())
            std::get<1>(std::make_tuple($pointer, $pointer)) | Row($pointer).base
            (&front($pointer)) | $tensor.data_ptr<float>()
        """,
        "constant": "true | false | kEnabled | kDisabled | ($small < $small)",
        "condition": """
            $flag | $flag | $flag | !$flag | ($integer == $small) | ($integer > $small) | $constant
        """,
        "condition+": """
            ($condition && $condition) | ($condition || $condition) | !$condition | $flag
            ($integer != $small) | ($integer + 1 == 2) | ($integer % 2 == 0) | $flag
        """,
        "visitor": """
            reading::visit | writing::visit | Reader{} | Writer{} | Reader::visit | &Writer::visit
            [](float* z) { *z += 1; } | [](auto z) { total += *z; }
        """,
        "binding": """
            $variable = $pointer; | $variable = $pointer; | $variable = $pointer; | t = $tensor;
            point($variable, $pointer); | point_through(&$variable, $pointer); | std::swap(x, y);
            { float*& alias = $variable; alias = $pointer; } | ++$variable;
            { float** alias = &$variable; *alias = $pointer; }
            { auto [from, to] = Pair{$pointer, $pointer}; $variable = to; }
            { Pair pair{$pointer, $pointer}; Pair& alias = pair; alias.to = $pointer; x = pair.to; }
            { Pair pair{$pointer, $pointer}; Pair copy = pair; copy.to = $pointer; y = pair.to; }
            { float* table[2] = {$pointer, $pointer}; $variable = table[1]; }
            { std::vector<float*> all; all.push_back($pointer); $variable = all[0]; }
        """,
        "action": """
            total += *$pointer; | *$pointer = 1; | $pointer[1] += 1; | ++*$pointer;
            $tensor.add_(1); | Pair{$pointer, $pointer}.move(); | bump_all($pointer, $pointer);
            bump($pointer); | bump($pointer, $condition); | bump($tensor.const_data_ptr<float>());
            bump_in_mode($pointer, $small); | bump_in_mode($pointer, $integer);
            bump_in_mode($pointer, Mode::Read); | bump_in_mode($pointer, Mode::Write);
            by_value(*$pointer); | by_reference($pointer[0]); | front($pointer) = 1;
            { float& alias = *$pointer; alias = 1; } | { auto copy = *$pointer; copy = 1; }
            invoke($visitor, $pointer); | invoke($visitor, $pointer);
            invoke_constant<reading::visit>($pointer); | invoke_constant<writing::visit>($pointer);
            invoke_policy<Reader>($pointer); | invoke_policy<Writer>($pointer);
            step<$constant>($pointer); | step_from<$small>($pointer);
            Pair{$pointer, $pointer} << 1; | { Row row($pointer); $row } | { Done done{$pointer}; }
            $condition && bumped($pointer); | $condition || bumped($pointer);
            std::memcpy($pointer, &one, 4); | std::fill_n($pointer, 1, 1.f);
            bump_last($pointer, $pointer, $small);
        """,
        "row": "row[0] = 1; | *row = 1; | row = 1.f; | row += 1.f; | total += row[0]; | x = row;",
        "simple": "$binding | $action",
        "statement": "$simple | $simple | $simple | $simple | if ($condition) $jump",
        "statement+": """
            if ($condition) {$suite} | if ($condition) {$suite} else {$suite}
            if ($condition) {$suite} else if ($condition) {$suite} else {$suite}
            if constexpr ($constant) {$suite}
            for (int i = 0; i < $integer; ++i) {$loop} | for (int i = 0; i < $small; ++i) {$loop}
            for (float* z : {$pointer, $pointer}) { x = z;$loop} | do {$loop} while (false);
            { int i = 0; while (true) { if (++i > 2) break;$loop} }
            switch ($integer) {;;case 0:$case case 1:$case default:$case}
            switch ($small) {;;case 0:$case default:$case case 2:$case}
            $skipped | { int i = 0; again#:$suite if (++i < 2) goto again#; }
            try {$attempt} catch (...) {$suite}
            [&] {$function}(); | [=]() mutable {$function}();
            { auto later = [&] {$function};  $simple later(); }
            { auto later = [x, &y] { *x += 1; y = x; }; $simple later(); }
            { float* x = y;$suite}
        """,
        "arm": "$suite | $suite break;",
        # Any call may throw, so the runs throw between all the statements of a `try`.
        "attempt": " risky(); $simple risky(); $simple risky(); ",
        "leave": "return;",
    }

    def expand_suite(self, depth):
        return "\n  " + self.expand("block", depth).replace("\n", "\n  ") + "\n"

    def expand_loop(self, depth):
        return self.with_jumps([*self.jumps, "break;", "continue;"], "suite", depth)

    def expand_case(self, depth):
        return self.with_jumps([*self.jumps, "break;"], "arm", depth)

    def expand_function(self, depth):
        return self.with_jumps([], "suite", depth)

    def expand_skipped(self, depth):
        label = f"end{next(self.numbers)}"
        block = self.with_jumps([*self.jumps, f"goto {label};"], "suite", depth)
        return self.fill(f"if ($condition) goto {label};", depth) + f"{block}{label}:;"

    def kernel(self, number, depth):
        parameters = [
            *(f"at::Tensor {name}" for name in ("out", *grammar.TENSORS)),
            *(f"bool {name}" for name in grammar.FLAGS),
            *(f"int64_t {name}" for name in grammar.INTEGERS),
        ]
        body = "out.fill_(a.numel() + b.numel() + c.numel());\n" + self.expand("kernel", depth)
        body = body.replace("\n", "\n  ")
        return f"void kernel{number}({', '.join(parameters)}) {{\n  {body}\n}}\n"


def run(folder, seed, count, depth):
    """Writes a project of kernels, and gives each one's text with what its runs show."""
    generator = Generator(seed)
    texts = [generator.kernel(number, depth) for number in range(count)]
    signature = (grammar.TENSORS, grammar.SCALARS)
    registrations = "".join(claims.cpp_registration(number, *signature) for number in range(count))
    library = f"TORCH_LIBRARY(generated, m) {{\n{registrations}}}\n"
    (folder / "generated.cpp").write_text("".join([HELPERS, *texts, library]))
    with tempfile.TemporaryDirectory() as name:
        build = Path(name)
        (build / "torch").mkdir()
        (build / "torch/library.h").write_text(STAND_IN)
        kernels = ", ".join(f"kernel{number}" for number in range(count))
        (build / "main.cpp").write_text(DRIVER.replace("KERNELS", kernels))
        harness.succeed("g++", "-std=c++20", "-w", "-I.", f"-I{folder}", "main.cpp", cwd=build)
        lines = harness.succeed(build / "a.out").splitlines()
    assert len(lines) == count
    return [(text, claims.Facts(written=set(line))) for text, line in zip(texts, lines)]

"""What the analysis says of the argument `y`, for each way of carrying and storing a tensor."""

import harness

WRITTEN, PROBABLY, UNKNOWN, READ = "written", "probably", "unknown", "read"
SCHEMAS = {
    "plain": "(Tensor! out, Tensor x, Tensor y, bool flag) -> ()",
    "marked": "(Tensor! out, Tensor x, Tensor! y, bool flag) -> ()",
}
X, Y = "x.data_ptr<float>()", "y.data_ptr<float>()"
TABLE = "__global__ void starts(float** all, float* base) { all[threadIdx.x] = base + 8; }"
POINTERS = "static_cast<float**>(table.data_ptr())"
FILL = f"auto table = at::empty({{4}}); starts<<<1, 4>>>({POINTERS}, {Y});"
STORE = "__global__ void k(float* to, const float* from) { to[0] = from[0]; }"
SWITCH = (
    "#define SWITCH(on, second, ...) "
    "if (on) { auto* p = x.data_ptr<float>(); __VA_ARGS__; } "
    "else { auto* p = second; __VA_ARGS__; }"
)
LAUNCHER = """
__global__ void maybe(float* p, bool on) { if (on) *p = 1; }
template <class T> decltype(auto) built(T&& a) {
  if constexpr (is_builder<T>) return a.build(); else return std::forward<T>(a);
}
template <class K, class... A> void go(K f, A&&... a) { f<<<1, 1>>>(built(std::forward<A>(a))...); }
"""

DEVICE = """
struct Epilogue {
  struct Arguments { float* from; float* to; };
  struct Params { float* to; float* from; };
  static Params lower(Arguments const& given) { return {given.to, given.from}; }
  __device__ void store(Params const& params) { *params.to = *params.from; }
};
template <class Last_> struct Kernel {
  using Last = Last_;
  struct Arguments { int size; typename Last::Arguments last; };
  struct Params { typename Last::Params last; };
  static Params lower(Arguments const& given) { return {Last::lower(given.last)}; }
  __device__ void operator()(Params const& all, char* shared) { Last last; last.store(all.last); }
};
template <class K> struct Device {
  using Arguments = typename K::Arguments;
  void run(Arguments const& given) { cutlass::device_kernel<K><<<1, 1>>>(K::lower(given)); }
};
template <class D> void launch(float* from, float* to) {
  typename D::Arguments given{1, {from, to}};
  D device;
  device.run(given);
}
"""
ASCEND = """
struct Move {
  __aicore__ inline void Init(GM_ADDR from, __gm__ void* to) {
    from_.SetGlobalBuffer((__gm__ float*)from);
    to_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(to), 8);
  }
  __aicore__ inline void Process() {
    AscendC::LocalTensor<float> tile = queue_.AllocTensor<float>();
    AscendC::DataCopy(tile, from_[4], from_.GetValue(0));
    AscendC::DataCopy(to_[4], tile, 4);
  }
  AscendC::GlobalTensor<float> from_, to_;
};
extern "C" __global__ __aicore__ void move(GM_ADDR from, GM_ADDR to, int n) {
  Move op;
  op.Init(from, to);
  op.Process();
}
void* raw(const at::Tensor& t) { return const_cast<void*>(t.storage().data()); }
template <class T> T raw(T value) { return value; }
template <class... T> auto all_raw(T&... all) { return std::make_tuple(raw(all)...); }
#define LAUNCH(kernel, blocks, ...) auto given = all_raw(__VA_ARGS__); \\
  at_npu::native::OpCommand::RunOpApi(#kernel, [given] { \\
    std::apply([&](auto&&... p) { ACLRT_LAUNCH_KERNEL(kernel)(blocks, stream, p...); }, given); })
"""
RESOURCE = "union Resource { Resource(void* p) : address(p) {} int4 words; void* address; };"
PARAMS = "struct Params { float* to; int n; };"
# Each is long enough for a summary, which a second call may use with other variables.
FILLER = "int sum = 0; " + "sum = sum * 3 + 1; " * 12
PICK = (
    f"void pick(int at, float* p) {{ {FILLER} float own[4];"
    "float* all[] = {own, own + 1, own + 2, own + 3, p}; *all[at] = 1; }"
)
RESET = f"void reset(float*& from, float*& to) {{ {FILLER} from = nullptr; to[0] = 1; }}"
AIM = f"{PARAMS} void aim(Params& at, float* to) {{ {FILLER} at.to = to; }}"
GATED = (
    f"struct Gated {{ float* to; bool on; }}; void go(Gated& g) {{ {FILLER} if (g.on) *g.to = 1; }}"
)
LATER = f"template <class F> void later(F f) {{ {FILLER} f(); }}"
WITH = f"{LATER} float* with(float* p) {{ float* q = nullptr; later([&] {{ q = p; }}); return q; }}"
REPEAT = """
template <int N>
struct Repeat { template <class F> static void run(F f) { Repeat<N - 1>::run(f); } };
template <> struct Repeat<0> { template <class F> static void run(F f) { f(); } };
"""

NESTED = """
template <class K> struct Holder {
  float* to;
  static void start(float* p) { K::visit(p); }
  static void go(float* p) { start(p); }
  void run() { go(to); }
};
struct Reader { static void visit(float*) {} };
struct Writer { static void visit(float* p) { *p = 1; } };
template <class K> struct Outer {
  struct Parts { Holder<K> holder; };
  static void run(Parts& parts) { parts.holder.run(); }
  void go(float* p) { parts.holder.to = p; run(parts); }
  Parts parts;
};
template <class T, class K> struct Builder;
template <class K> struct Builder<int, K> { using Result = K; };
"""
OVERLOADS = (
    "struct A {}; struct B {}; void f(A, float* p) {} void f(const B&, float* p) { *p = 1; }"
)
UNIFORM = "float* uniform(float* p) { union { float* a; int b[2]; } u; u.a = p; return u.a; }"
APPEND = "struct P { float *to, *extra; }; void f(P p) { if (p.extra != nullptr) *p.to = 1; }"
MAYBE = f"P maybe(float* p) {{ {FILLER} if (saved[0]++) return P{{p, nullptr}}; return *unseen; }}"
PREDICATES = """
bool is_late(int v) { return v > 20; }
bool is_new(int v) { return v >= 5; }
"""

# The verdict, what precedes the kernel, and its statements.
CPP = [
    # Names and scopes
    (WRITTEN, "", "auto v = y.view({-1}); v.zero_();"),
    (READ, "", "auto v = y; v = v.clone(); v.zero_();"),
    (WRITTEN, "", "auto v = x; if (flag) v = y; v.zero_();"),
    (READ, "", "auto v = y; if (flag) { v = x; } else { v = x.clone(); } v.zero_();"),
    (WRITTEN, "", "auto v = x; for (int i = 0; i < 2; ++i) { v.zero_(); v = y; }"),
    (READ, "", "auto v = x; if (flag) { v = y; return; } v.zero_();"),
    (WRITTEN, "", "auto v = x;\n#ifdef A\nv = y;\n#else\nv = x;\n#endif\nv.zero_();"),
    (WRITTEN, "", "switch (n) { case 1: return; case A::b: y.zero_(); break; default: break; }"),
    (WRITTEN, "", "std::vector<at::Tensor> all; all.push_back(y); for (auto& t : all) t.zero_();"),
    (READ, "", "auto [a, b] = std::make_tuple(x, y); a.zero_();"),
    (WRITTEN, "", "auto both = std::make_tuple(x, y); std::get<1>(both).zero_();"),
    (WRITTEN, "", "std::optional<at::Tensor> o = y; o.value().zero_();"),
    # Summaries
    (READ, RESET, f"float* a = {Y}; reset(a, a);"),
    (WRITTEN, RESET, f"float *a = {Y}, *b = a, *c = a; reset(a, a); reset(b, c);"),
    (WRITTEN, AIM, f"Params a, b; aim(a, {Y}); aim(b, {Y}); b.to[0] = 1;"),
    (READ, AIM, f"Params a, b; aim(a, {Y}); a.to = {X}; aim(b, {Y}); a.to[0] = 1;"),
    (WRITTEN, GATED, f"Gated a{{{Y}, false}}, b{{{Y}, true}}; go(a); go(b);"),
    (READ, GATED, f"Gated a{{{Y}, flag}}, b{{{Y}, flag}}; if (!flag) {{ go(a); go(b); }}"),
    (WRITTEN, GATED, f"Gated a{{{Y}, flag}}, b{{{Y}, !flag}}; if (!flag) {{ go(a); go(b); }}"),
    (WRITTEN, WITH, f"with({X}); with({Y}); with({X}); with({Y})[0] = 1;"),
    (READ, WITH, f"with({Y}); with({X}); with({Y}); with({X})[0] = 1;"),
    (WRITTEN, REPEAT, f"float* p = {Y}; Repeat<3>::run([&] {{ p[0] = 1; }});"),
    (READ, "", "auto v = y; " + "if (coin()) v = v * v; " * 8 + "out.copy_(v);"),
    (READ, "", "int i = unseen(); if (flag) { i = 0; if (i > 2) y.zero_(); }"),
    (WRITTEN, "", "int i = unseen(); if (flag) i = 0; if (i > 2) y.zero_();"),
    (READ, "", "int i; while (coin()) { i = 0; ++i; if (i > 2) y.zero_(); }"),
    (WRITTEN, "", "int i = 0; while (coin()) { if (i > 2) y.zero_(); i = 3; }"),
    # Conversions
    (WRITTEN, "", "y.contiguous().zero_();"),
    (WRITTEN, "", "y.contiguous().data_ptr<float>()[0] = 1;"),
    (WRITTEN, "", "y.reshape({-1}).contiguous().to(at::kFloat).zero_();"),
    (WRITTEN, "", "TORCH_CHECK(y.is_contiguous()); y.contiguous().zero_();"),
    (READ, "", "auto v = y.contiguous(); if (y.is_contiguous()) v = v.clone(); v.zero_();"),
    (UNKNOWN, "", "y.t().contiguous().zero_();"),
    (PROBABLY, "", "y.t().contiguous().data_ptr<float>()[0] = 1;"),
    (UNKNOWN, "", "TORCH_CHECK(y.scalar_type() == at::kHalf); y.to(at::kFloat).zero_();"),
    (UNKNOWN, "", "if (flag) y.to(at::kFloat).zero_(); else y.data_ptr<at::Half>();"),
    (WRITTEN, "", "if (flag) y.to(at::kFloat).zero_(); else *y.data_ptr<at::Half>() = 1;"),
    (WRITTEN, "", "y.to(at::kFloat).zero_(); y.data_ptr<scalar_t>();"),
    (UNKNOWN, "", "y.to(at::kCPU).zero_();"),
    (UNKNOWN, "", "y.to(at::kFloat, false, true).zero_();"),
    # Pointers and elements
    (READ, "", f"float v = {Y}[0]; v += 1;"),
    (READ, "", f"auto v = *reinterpret_cast<float4*>({Y}); v.x = 1;"),
    (WRITTEN, "", f"auto& v = {Y}[0]; v = 1;"),
    (WRITTEN, "", "((float4*)y.data_ptr() + n)->x++;"),
    (WRITTEN, "", f"using P = float2*; reinterpret_cast<P>(&{Y}[2])[0] = {{}};"),
    (WRITTEN, "", "auto a = y.accessor<float, 2>(); auto row = a[0]; row[1] = 2;"),
    (READ, "", "auto a = y.accessor<float, 2>(); auto v = a[0][1]; v = 2;"),
    (WRITTEN, "", f"atomicAdd({Y} + 1, 1.f);"),
    (READ, "", f"std::memcpy({X}, {Y}, 4);"),
    (WRITTEN, "", f'asm volatile("st.global.f32 [%1], %0;" :: "f"(1.f), "l"({Y}));'),
    (READ, "", f'float v; asm("ld.global.f32 %0, [%1];" : "=f"(v) : "l"({Y}));'),
    (WRITTEN, "", f"_mm256_storeu_ps({Y}, _mm256_loadu_ps({X}));"),
    (WRITTEN, "", f"auto t = cute::make_tensor(cute::make_gmem_ptr({Y}), s); t(0, 1) = 2;"),
    (UNKNOWN, "", f"unseen({Y});"),
    (UNKNOWN, "", f"saved = {Y};"),
    (UNKNOWN, RESOURCE, f"Resource r({Y}); unseen(r.words);"),
    (UNKNOWN, "", f"auto g = kittens::make_gl<G>({Y}, 4); *((float*)g.raw_ptr + 1) = 0;"),
    (READ, PARAMS, f"Params p; p = {{}}; p.to = {Y}; unseen(p.n);"),
    (PROBABLY, "", "unseen(x.const_data_ptr(), y.mutable_data_ptr());"),
    (PROBABLY, "void f(const float* a, constant_t* b) { unseen(b); }", f"f({X}, {Y});"),
    (UNKNOWN, "void f(const float* a, Box<const float>* b) { unseen(b); }", f"f({X}, {Y});"),
    (READ, "", f"std::transform({X}, {X} + 1, {Y}, {X}, plus);"),
    (READ, "", f"auto *a = {X}, *b = {Y}; std::swap(a, b); *b = 1;"),
    (WRITTEN, "", f"auto *a = {X}, *b = {Y}; std::swap(a, b); *a = 1;"),
    (READ, "", "auto a = y.accessor<float, 1>(); float s[2][2]; s[0][0] = a[0]; s[0][1] = 1;"),
    (READ, "", 'y.sum(); if (flag) { TORCH_CHECK(false, "no"); y.zero_(); }'),
    (WRITTEN, "", f"typename G::Arguments a{{m, s, {{{X}, t}}, {{{{}}, {X}, t, {Y}, t}}}};"),
    (UNKNOWN, "", f"typename G::Arguments a{{m, s, b, {{s, s, t, {Y}}}, {X}, b, c}}; unseen(a);"),
    (WRITTEN, "namespace deep {" + STORE + "}", f"namespace d = deep; d::k({Y}, {X});"),
    (UNKNOWN, "struct F { void operator()(); float* p; };", f"launch(F{{{Y}}});"),
    (WRITTEN, TABLE, f"{FILL} typename G::Arguments a{{m, s, b, {{{{}}, c, t, {POINTERS}, t}}}};"),
    (UNKNOWN, TABLE, f"{FILL} typename G::Arguments a{{m, s, b, {{{{}}, {POINTERS}, t, d, t}}}};"),
    (UNKNOWN, TABLE, f"{FILL} ({POINTERS})[0] = nullptr; memset(table.data_ptr(), 0, 8);"),
    (WRITTEN, TABLE, f"{FILL} ({POINTERS})[0][0] = 1;"),
    # Calls and launches
    (WRITTEN, STORE, f"k<<<1, 32, 0, stream()>>>({Y}, {X});"),
    (READ, STORE, f"k<<<1, 32>>>({X}, {Y});"),
    (WRITTEN, STORE, f"auto kernel = &k; cudaLaunchKernelEx(&config, kernel, {Y}, {X});"),
    (WRITTEN, STORE, f"hipLaunchKernelGGL(k, grid, block, 0, s, {Y}, {X});"),
    (
        WRITTEN,
        STORE,
        f"auto *a = {Y}, *b = {X}; void* all[] = {{&a, &b}}; cudaLaunchKernel(k, g, n, all, 0, s);",
    ),
    (
        READ,
        STORE + "template <class K, class... A> void go(K f, A&&... a) "
        "{ f<<<1, 1>>>(std::forward<A>(a)...); }",
        f"go(k, {X}, {Y});",
    ),
    (WRITTEN, STORE, f'AT_DISPATCH_ALL_TYPES(x.scalar_type(), "k", ([&] {{ k({Y}, {X}); }}));'),
    (WRITTEN, STORE, f"UNSEEN_SWITCH(flag, FLAG, {{ k({Y}, {X}); }});"),
    (WRITTEN, "void set(float& v) { v = 1; }", f"set({Y}[0]);"),
    (READ, "void set(float v) { v = 1; }", f"set({Y}[0]);"),
    (WRITTEN, "float* of(at::Tensor t) { return t.data_ptr<float>(); }", "*of(y) = 1;"),
    (READ, "void f(at::Tensor t, bool clear) { if (clear) t.zero_(); }", "f(y, false);"),
    (WRITTEN, "void f(float* a, float* b, int n) { *a = 1; f(b, a, n - 1); }", f"f({X}, {Y}, 2);"),
    (READ, "", "auto never = [&] { y.zero_(); }; y.sum();"),
    (WRITTEN, "", "auto go = [&]<int N>() { y.zero_(); }; go.template operator()<1>();"),
    (WRITTEN, "template <class... A> void f(A... a) { (a.zero_(), ...); }", "f(x, y);"),
    (READ, "template <class... A> bool f(A... a) { return (a.defined() && ...); }", "f(x, y);"),
    (WRITTEN, STORE, f"std::apply([](auto... p) {{ k(p...); }}, std::make_tuple({Y}, {X}));"),
    (WRITTEN, "", "*const_cast<float*>(y.const_data_ptr<float>()) = 1;"),
    # Classes as template arguments
    (
        WRITTEN,
        DEVICE,
        f"Device<Kernel<Epilogue>>().run(Kernel<Epilogue>::Arguments{{1, {{{X}, {Y}}}}});",
    ),
    (WRITTEN, DEVICE, f"launch<Device<Kernel<Epilogue>>>({X}, {Y});"),
    (UNKNOWN, DEVICE, f"launch<Device<Kernel<Epilogue>>>({Y}, {X});"),
    (
        WRITTEN,
        DEVICE,
        f"using K = Kernel<std::conditional_t<true, Epilogue, int>>; "
        f"Device<K>().run(K::Arguments{{1, {{{X}, {Y}}}}});",
    ),
    (WRITTEN, NESTED, f"Outer<Writer> o; o.go({Y});"),
    (READ, NESTED, f"Outer<Reader> o; o.go({Y});"),
    (WRITTEN, NESTED, f"Holder<typename Builder<int, Writer>::Result>::go({Y});"),
    (READ, NESTED, f"Holder<typename Builder<int, Reader>::Result>::go({Y});"),
    (
        WRITTEN,
        NESTED,
        f"[&](auto k) {{ using K = std::decay_t<decltype(k)>; K::visit({Y}); }}(Writer());",
    ),
    (READ, NESTED, f"[&](auto k) {{ using K = decltype(k); K::visit({Y}); }}(Reader());"),
    (WRITTEN, "", f"typename Epilogue::Arguments a{{{{}}, {X}, s, {Y}, s}};"),
    (UNKNOWN, "", f"typename Epilogue::Arguments a{{{{}}, {Y}, s, {X}, s}}; unseen(a);"),
    # Overloads and local classes
    (WRITTEN, OVERLOADS, f"B b; float* p = {Y}; f(b, p);"),
    (READ, OVERLOADS, f"A a; float* p = {Y}; f(a, p);"),
    (WRITTEN, UNIFORM, f"*uniform({Y}) = 1;"),
    (UNKNOWN, "", f"union {{ float* a; long b; }} u; u.a = {Y}; unseen(u.b);"),
    # What rules a store out, short of proving a read
    (UNKNOWN, APPEND, f"P p = {{}}; p.to = {Y}; f(p);"),
    (UNKNOWN, APPEND, f"P p; p.to = {Y}; f(p);"),
    (WRITTEN, APPEND, f"P p = {{}}; p.to = {Y}; p.extra = unseen(); f(p);"),
    (READ, APPEND + MAYBE, f"f(maybe({Y}));"),
    (
        UNKNOWN,
        PREDICATES,
        f"const int v = pick(); auto* p = is_new(v) ? {X} : {Y}; if (is_late(v)) *p = 1;",
    ),
    (
        WRITTEN,
        PREDICATES,
        f"const int v = pick(); auto* p = is_late(v) ? {X} : {Y}; if (is_new(v)) *p = 1;",
    ),
    (
        UNKNOWN,
        "constexpr bool kOn = true;",
        "auto v = y; if (kOn) try { v = f(); } catch (...) { v = x; } v.zero_();",
    ),
    # Loops
    (UNKNOWN, "", "auto v = y; for (int i = 0; i < n; ++i) v = v * 2; v.zero_();"),
    (UNKNOWN, "", "auto v = x; for (int i = 0; i < n; ++i) { v.zero_(); v = y; }"),
    (WRITTEN, "", f"auto* p = {Y}; for (int i = 0; i < n; ++i) p += 4; *p = 1;"),
    (
        WRITTEN,
        "",
        "std::vector<at::Tensor> v; while (coin()) v.push_back(y); for (auto& t : v) t.zero_();",
    ),
    # A macro that is out of sight may call one of the project's, or make the labels of a `switch`.
    (UNKNOWN, "#define CLEAR(type, name) y.zero_();", "y.size(0); FOR_TYPES(Half, CLEAR);"),
    (UNKNOWN, "", "y.size(0); switch (n) { ALL_CASES(y) default: break; }"),
    (UNKNOWN, "", "std::get<kUnseen>(std::make_tuple(x, y)).zero_();"),
    (READ, PICK, f"pick(0, {Y});"),
    (WRITTEN, PICK, f"pick(0, {Y}); pick(4, {Y});"),
    (WRITTEN, "", f"float (*rows)[4] = (float (*)[4]){Y}; rows[0][1] = 1;"),
    (
        WRITTEN,
        "struct B { virtual void f(at::Tensor t); }; void B::f(at::Tensor t) { t.sum(); }"
        "struct D : B { void f(at::Tensor t) override { t.zero_(); } };",
        "B& some = unseen(); some.f(y);",
    ),
    # Ascend C
    (WRITTEN, ASCEND, "LAUNCH(move, 8, x, y, 4);"),
    (WRITTEN, ASCEND, "UNSEEN_LAUNCH(move, 8, x, y, 4);"),
    (READ, ASCEND, "LAUNCH(move, 8, y, x, 4);"),
    (WRITTEN, "", 'at_npu::native::OpCommand c; c.Name("Neg").Input(x).Output(y).Run();'),
    (UNKNOWN, "", 'at_npu::native::OpCommand c; c.Name("Neg").Input(y).Output(x).Run();'),
    (
        WRITTEN,
        "struct B { B(float* p) : p(p) {} float* p; };"
        "struct D : B { D() = delete; using B::B; void go() { *p = 1; } };",
        f"D({Y}).go();",
    ),
    # Flags
    (READ, "void f(at::Tensor t, bool on) { if (n > 1 && on) t.zero_(); }", "f(y, false);"),
    (WRITTEN, "void f(at::Tensor t, bool on) { if (n > 1 || on) t.zero_(); }", "f(y, false);"),
    (READ, "void f(at::Tensor t, bool on) { if (!(n > 1 || on)) t.zero_(); }", "f(y, true);"),
    (READ, "void f(float* p, int* on) { if (on != nullptr) *p = 1; }", f"f({Y}, nullptr);"),
    (WRITTEN, "void f(float* p, int* on) { if (on == nullptr) *p = 1; }", f"f({Y}, nullptr);"),
    (UNKNOWN, LAUNCHER, f"go(maybe, {Y}, false);"),  # `build` is out of sight
    (WRITTEN, LAUNCHER, f"go(maybe, {Y}, false); go(maybe, {Y}, true);"),
    (WRITTEN, LAUNCHER, f"go(maybe, {Y}, flag);"),
    (
        WRITTEN,
        "void f(float* p, std::optional<bool> on) { on.has_value(); *p = 1; }",
        f"f({Y}, false);",
    ),
    # Code that a macro repeats
    (WRITTEN, SWITCH, f"SWITCH(false, {Y}, [&] {{ *p = 1; }}());"),
    (WRITTEN, SWITCH, f"SWITCH(false, {X}, [&](float* q) {{ *q = *p; }}({Y}));"),
    (WRITTEN, SWITCH, f"SWITCH(flag, {Y}, switch (n) {{ case 1: *p = 1; }});"),
    (READ, SWITCH, f"SWITCH(flag, {X}, {{ *p = *{Y}; }});"),
    (WRITTEN, SWITCH, f"SWITCH(flag, {Y}, " * 12 + "{ *p = 1; }" + ")" * 12 + ";"),
    # Numbers, which are not followed unless they may be addresses
    (WRITTEN, "", f"uint64_t a = 0; a = (uint64_t){Y}; *(float*)a = 1;"),
    (WRITTEN, "", f"const int i = atomicAdd({Y}, 1);"),
    (WRITTEN, "", f"float s[2]; s[{Y}[0]++] = 1;"),
    (UNKNOWN, "", f"saved.last = {Y};"),
    (WRITTEN, "", f"for (int i : list) {Y}[i] = 1;"),
    (WRITTEN, "void\u00a0set(float*\u00a0p) {\u2003*p = 1; }", f"set({Y});"),
    # Objects
    (UNKNOWN, "struct f { f() = default; float* p; }; extern struct f f;", f"f({Y}, 1);"),
    (WRITTEN, "struct F { float* p; void set() { *p = 1; } };", f"using OP = F; OP{{{Y}}}.set();"),
    (
        WRITTEN,
        "struct P { float* a; }; struct F { P p; void operator()() { *p.a = 1; } };",
        f"P p{{{Y}}}; F f{{p}}; F copy{{f}}; submit(copy);",
    ),
    (
        WRITTEN,
        "template <class T> struct B { B(T* a) : a(a) {} T* a; }; template <class T>"
        " struct D : B<T> { using S = B<T>; D(T* a) : S(a) {} void set() { *S::a = 1; } };",
        f"D<float>({Y}).set();",
    ),
    (
        WRITTEN,
        "struct P { float *a, *b; }; void set(P& p, at::Tensor t) { p.b = t.data_ptr<float>(); }",
        "P p; set(p, y); p.b[0] = 1;",
    ),
    (READ, "struct P { float *a, *b; };", f"P p{{{X}, {Y}}}; p.a[0] = p.b[0];"),
    (WRITTEN, "struct P { float *a, *b; };", f"P p = {{.b = {Y}}}; P* q = &p; *q->b = 1;"),
    (
        WRITTEN,
        "struct F { F(float* p) : p_(p) {} void set() { *p_ = 1; } void operator()() { set(); }"
        " float* p_; };",
        f"queue.parallel_for(n, F({Y}));",
    ),
]

TRITON = """
@triton.jit
def kernel(source, target, STORE: tl.constexpr = True):
    at = tl.arange(0, 4)
    target += 4
    if STORE:
        tl.store(target + at[:, None], tl.load(source + at))
"""
CUTE = """
import cutlass.cute as cute
class Copy:
    def __call__(self, source, target):
        first = source[0]
        first += 1
        cute.autovec_copy(source, cute.local_tile(target, (4,), (0,)))
"""
STREAMED = """
import cutlass.cute as cute
@cute.jit
def launch(source, target, stream): cute.copy(atom, source, target, loc=None, ip=None)
"""
WARP = """
import warp as wp
@wp.func
def put(to, at, value): wp.atomic_add(to, at, value)
@wp.kernel(enable_backward=False)
def kernel(source, target): put(target, 0, wp.length(source[wp.tid()]))
by_type = {}
for kind in (wp.float32, wp.float64):
    by_type[kind] = wp.overload(kernel, [wp.array(dtype=kind)] * 2)
def go(a, b): wp.launch(kernel=by_type[a.dtype], dim=4, inputs=[a], outputs=[b], device=a.device)
"""
TILELANG = """
import tilelang
@tilelang.jit(out_idx=[1])
def build(n):
    def main(source, made, state):
        made[0] = source[0]
        state[0] = 1
    return main
"""
NONLOCAL = """
def outer(a, b):
    def middle():
        nonlocal b
        def inner():
            nonlocal b
            b = b
        b = a
    middle()
    b.zero_()
"""
REGISTRY = """
class Registry:
    def __init__(self): self.entries = {}
    def clear(self, t):
        if "a" in self.entries: t.zero_()
registry = Registry()
"""
LAYER = "class Layer:\n def step(self, source, target): target.copy_(source)"


EITHER = "if unseen.is_there():\n import unseen as backend\nelse:\n import numpy as backend"
HOLDER = """
class Holder:
    size = 4
    def __init__(self, item): self.item = item
    def clear(self): self.item.zero_()
"""


def other(statement):
    """A second operator, whose mark on `b` only its kernel can confirm."""
    defined = 'torch.library.define("SPACE::other", "(Tensor a, Tensor! b) -> ()")\n'
    return defined + (
        f'@torch.library.impl("SPACE::other", "cpu")\ndef k(a, b): {statement}' if statement else ""
    )


PYTHON = [
    (WRITTEN, TRITON, "kernel[(1,)](x, y)"),
    (READ, TRITON, "kernel[(1,)](y, x)"),
    (READ, TRITON, "kernel[(1,)](x, y, STORE=False)"),
    (WRITTEN, TRITON, "torch.library.wrap_triton(kernel)[(1,)](target=y, source=x)"),
    (WRITTEN, TRITON, "named = dict(source=x, target=y); kernel[(1,)](**named)"),
    (WRITTEN, TRITON + "def pick(): return kernel", "pick()[(1,)](*(x, y))"),
    (WRITTEN, "", "torch.distributed.all_reduce(y)"),
    (WRITTEN, "", "torch.nn.functional.relu(y, inplace=True)"),
    (WRITTEN, "", "for a, b in zip([x], [y]): b.copy_(a)"),
    (READ, "", "for a, b in zip([x], [y]): a.copy_(b)"),
    (READ, "", "z = torch.empty(2, 2); z[0] = y; z[0] += 1"),
    (WRITTEN, "class F(torch.autograd.Function):\n def forward(ctx, t): t.zero_()", "F.apply(y)"),
    (READ, "", "a, b = [t.view(-1) for t in (x, y)]; a.zero_()"),
    (READ, "", "(x * 2).to(y).zero_()"),
    (WRITTEN, "", "y.to(x.dtype).zero_()"),
    (UNKNOWN, "", "y.to(x.dtype, copy=True).zero_()"),
    (UNKNOWN, "", "y.to('cpu').zero_(); y.cpu().zero_()"),
    (UNKNOWN, "", "if y.dtype in (torch.half, torch.bfloat16): y.float().zero_()"),
    (WRITTEN, CUTE, "cute.compile(Copy(), a, b)(x, y)"),
    (READ, CUTE, "cute.compile(Copy(), a, b)(y, x)"),
    (WRITTEN, CUTE, "run.cache[key] = cute.compile(Copy(), x, y); run.cache[key](x, y)"),
    (UNKNOWN, CUTE, "cache[key] = cute.compile(Copy(), a, b); cache[key](y, x)"),
    (UNKNOWN, CUTE, "cache[key] = cute.compile(Copy(), a, b); others[key](x, y)"),
    (
        UNKNOWN,
        CUTE,
        "cache['a'] = cute.compile(Copy(), a, b); cache['b'] = unseen.kernel; cache['b'](x, y)",
    ),
    (WRITTEN, "", "table = {}; unseen.fill(table)\n    if 'a' in table: y.zero_()"),
    (UNKNOWN, "", "y.sum(); unseen.call(**locals())"),
    (READ, "", "while unseen.more():\n        i = 0; i += 1\n        if i > 2: y.zero_()"),
    (WRITTEN, "", "i = 0\n    while unseen.more():\n        if i > 2: y.zero_()\n        i = 3"),
    (UNKNOWN, "class C:\n t: object\n def __post_init__(self): self.t.zero_()", "C(y)"),
    (WRITTEN, REGISTRY, "registry.clear(y)"),
    (WRITTEN, other("b.zero_()"), "torch.ops.SPACE.other(x, y)"),
    (UNKNOWN, other("b.sum()"), "torch.ops.SPACE.other(x, y)"),
    (PROBABLY, other("unseen.call(b)"), "torch.ops.SPACE.other(x, y)"),
    (WRITTEN, other(None), "torch.ops.SPACE.other(x, y)"),
    (UNKNOWN, "", "unseen.call(y)"),
    (WRITTEN, STREAMED, "cute.compile(launch, a, b, stream)(x, y)"),
    (READ, STREAMED, "cute.compile(launch, a, b, stream)(y, x)"),
    (WRITTEN, other("a.zero_()"), "torch.ops.SPACE.other(y, x)"),
    (WRITTEN, WARP, "go(wp.from_torch(x), wp.from_torch(y, return_ctype=True))"),
    (READ, WARP, "wp.launch(kernel, 4, [wp.from_torch(y), wp.from_torch(x)])"),
    (WRITTEN, WARP, "wp.from_torch(y).zero_()"),
    (WRITTEN, TILELANG, "build(4)(x, y)"),
    (WRITTEN, "def make():" + TILELANG.replace("\n", "\n ") + "return build", "make()(4)(x, y)"),
    (UNKNOWN, TILELANG, "build(4)(y, x)"),
    (UNKNOWN, TILELANG.replace("[1]", "where"), "build(4)(x, y)"),
    (WRITTEN, LAYER, "unseen.layers[0].step(x, target=y)"),
    (UNKNOWN, LAYER, "unseen.layers[0].step(y, x)"),
    (UNKNOWN, LAYER, "unseen.layers[0].step(x, y, 1)"),
    (WRITTEN, LAYER + "\nlayer = Layer()", "layer.step(x, y)"),
    (WRITTEN, EITHER, "backend.copyto(y.numpy(), x.numpy())"),
    (UNKNOWN, EITHER, "backend.copyto(x.numpy(), y.numpy())"),
    (READ, HOLDER, "unseen.call(Holder(y).size)"),
    (UNKNOWN, HOLDER, "unseen.call(Holder(y).clear)"),
    (WRITTEN, "def f(t): t.zero_()\nTABLE = {'a': f}", "TABLE.get(x.device.type)(y)"),
    (UNKNOWN, "class C:\n @classmethod\n def f(cls, a, b=None): a.zero_()", "C.f(x, y)"),
    (WRITTEN, "@unseen.tune\ndef f(t): t.zero_()", "f.fn(y)"),
    (READ, NONLOCAL, "outer(x, y)"),
    (READ, "", "y.numpy()"),
    (WRITTEN, "", "y.numpy()[0] = 1"),
    (UNKNOWN, "", "y.shard_(x)"),
    (UNKNOWN, "def f(a, b, c): b.zero_()", "f(x, y)"),
]


def cpp_file(space, before, statements):
    bound = "".join(
        f'm.def("{n}{s}"); m.impl("{n}", torch::kCPU, &run);' for n, s in SCHEMAS.items()
    )
    return (
        f"namespace {space} {{\n{before}\n"
        "void run(at::Tensor out, at::Tensor x, at::Tensor y, bool flag) {\n"
        f"out.zero_();\n{statements}\n}}\nTORCH_LIBRARY({space}, m) {{ {bound} }}\n}}\n"
    )


def python_file(space, before, statements):
    before, statements = (part.replace("SPACE", space) for part in (before, statements))
    bound = "".join(
        f'lib.define("{n}{s}"); lib.impl("{n}", run, "CPU")\n' for n, s in SCHEMAS.items()
    )
    return (
        f"import torch, triton, unseen\nimport triton.language as tl\n{before}\n"
        f"def run(out, x, y, flag):\n    out.zero_()\n    {statements}\n"
        f'lib = torch.library.Library("{space}", "DEF")\n{bound}'
    )


class Verdicts(harness.FolderTest):
    def expect(self, cases, file_of, suffix):
        for number, (_, before, statements) in enumerate(cases):
            self.write(f"case{number}{suffix}", file_of(f"case{number}", before, statements))
        verdicts = {}
        for found in self.json(".", "--select=unmarked-write,needless-write")["diagnostics"]:
            if "`y`" in found["message"]:
                sure = WRITTEN if found["code"] == "unmarked-write" else READ
                verdicts[found["file"]] = PROBABLY if found["severity"] == "note" else sure
        for number, (verdict, _, statements) in enumerate(cases):
            with self.subTest(statements[:100]):
                self.assertEqual(verdicts.get(f"case{number}{suffix}", UNKNOWN), verdict)

    def test_cpp(self):
        self.expect(CPP, cpp_file, ".cu")

    def test_python(self):
        self.expect(PYTHON, python_file, ".py")

    def test_a_kernel_that_calls_its_own_operator_hides_nothing(self):
        again = "def again(out, x, y, flag): torch.ops.SPACE.marked(out, {}, flag)\n"
        again += 'torch.library.impl("SPACE::marked", "AutocastCPU", again)'
        cases = [
            (READ, again.format("x, y"), "y.sum()"),
            (UNKNOWN, again.format("y, x"), "y.sum()"),
        ]
        self.expect(cases, python_file, ".py")

    def test_limits_give_unknown(self):
        def chain(length):
            calls = (f"void f{n + 1}(at::Tensor t) {{ f{n}(t); }}\n" for n in range(length - 1))
            return "void f0(at::Tensor t) { t.zero_(); }\n" + "".join(calls), f"f{length - 1}(y);"

        # Each level doubles the ways to call the next.
        doubling = "void g0(float* a) {}\n" + "".join(
            f"template <class... A> void g{n + 1}(A... a) {{ g{n}(a..., 1); g{n}(1, a...); }}\n"
            for n in range(40)
        )
        cases = [
            (WRITTEN, *chain(47)),
            (UNKNOWN, *chain(48)),
            (WRITTEN, "", "(" * 150 + "y.zero_()" + ")" * 150 + ";"),
            (UNKNOWN, "", "(" * 5000 + "y.zero_()" + ")" * 5000 + ";"),
            (UNKNOWN, "", "y" + ".t()" * 5000 + ".sum();"),
            (UNKNOWN, doubling, f"g40({Y});"),
            # A macro past the first 16,384 tokens is left as it is, and may hide a write.
            (WRITTEN, "#define CLEAR y.zero_()", ";" * 16000 + "y.sum(); CLEAR;"),
            (UNKNOWN, "#define CLEAR y.zero_()", ";" * 16400 + "y.sum(); CLEAR;"),
        ]
        self.expect(cases, cpp_file, ".cu")


harness.main()

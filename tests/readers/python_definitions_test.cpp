#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "models/reader.hpp"
#include "python_project.hpp"
#include "registration/python/evaluator/one_function.hpp"

namespace schemacheck::registration::python {
namespace {

/// Each definition as `namespace|schema`, with `~` for `|` if it only describes a function. Then
/// each skip as `namespace?pattern`.
std::string definitions_in(const PythonProject::Files& files, const Options& options = {}) {
  const PythonProject project(files);
  const auto reader = make_reader(project.workspace, options);
  std::string summary;
  for (const FileId file : project.workspace.files()) {
    for (const Definition& one : reader->facts(file).definitions) {
      summary += fmt::format("{}{}{};", one.library.name,
                             one.origin == Origin::Signature ? '~' : '|', one.schema.text());
    }
    for (const Skipped& one : reader->facts(file).skipped)
      summary += fmt::format("{}?{};", one.library.name, one.name_pattern);
  }
  return summary;
}

std::string definitions_in(const std::string& text, const Options& options = {}) {
  return definitions_in(PythonProject::Files{{"main.py", text}}, options);
}

/// Each binding as `role operator key function`, with `*` after an adapted function.
std::string bindings_in(const std::string& text) {
  const PythonProject project(text);
  std::string summary;
  for (const Binding& one : project.reader->facts(0).bindings) {
    summary +=
        fmt::format("{} {} {} {}{};", "KFBEO"[static_cast<int>(one.role)], one.op.written.text(),
                    one.key.kind == DispatchKey::Kind::Unknown ? "?" : one.key.name,
                    one.functions.empty() ? "" : one.functions.front()->name,
                    one.convention == Binding::Convention::Adapted ? "*" : "");
  }
  return summary;
}

struct PythonCase {
  const char* code;
  const char* expected;
};

constexpr std::string_view python_prelude =
    "import torch\nm = torch.library.Library('lab', 'DEF')\n";

void expect_summaries(std::string_view prelude, std::initializer_list<PythonCase> cases) {
  for (const PythonCase& one : cases) {
    EXPECT_EQ(definitions_in(std::string(prelude) + one.code), one.expected) << one.code;
  }
}

TEST(PythonDefinitions, ReadsEveryLiteralForm) {
  expect_summaries(
      python_prelude,
      {
          {R"py(m.define(u"f(" 'int a' + (R") -> ()")))py", "lab|f(int a) -> ();"},
          {"m.define('''f(\r\n)\\\r\n -> ()''')", "lab|f(\n) -> ();"},
          {R"py(m.define("f(str s=\"\x41\101\u00e9\q\") -> ()"))py",
           "lab|f(str s=\"AA\xC3\xA9\\q\") -> ();"},
          {R"py(m.define(r'f(str s="\n") -> ()'))py", "lab|f(str s=\"\\n\") -> ();"},
          {"m.define(\n  'f('  # m.define('g() -> ()')\n  ') -> ()',\n)", "lab|f() -> ();"},
          {"m \\\n .define (schema='f() -> ()'); m.define('')", "lab|f() -> ();lab|;"},
          {R"py(m.define(f"f(str s='{{}}') -> ()"))py", "lab|f(str s='{}') -> ();"},
          {R"py(x = f"{d["("]}"; m.define("f() -> ()"))py", "lab|f() -> ();"},
          {"'''\nm.define('f() -> ()')\n'''", ""},
          {"m.define(b'f() -> ()')", "lab?*;"},
          {"m.define('f_%d() -> ()' % 3)", "lab|f_3() -> ();"},
          {"m.define('f_{}() -> ()'.format(3))", "lab|f_3() -> ();"},
          {"m.define('f() -> ()' if old else 'g() -> ()')", "lab|f() -> ();lab|g() -> ();"},
          {"m.define('f(Tensor x", "?*;"},
          {"x = (1,\ndef f():\n  m.define('f() -> ()')", "lab|f() -> ();"},
      });
}

TEST(PythonDefinitions, ResolvesOnlyConstantsThatAreCertain) {
  expect_summaries(
      python_prelude,
      {
          {"n = 'f'\nm.define(f'{n}() -> ()')\nn = 'g'\nm.define(n + '() -> ()')",
           "lab|f() -> ();lab|g() -> ();"},
          {"N: int = 4\nS = f'f(int n={N}) -> ()'\nm.define(S)", "lab|f(int n=4) -> ();"},
          {"def go():\n  m.define(f'{n}() -> ()')\nn = 'f'", "lab|f() -> ();"},
          {"n = 'f'\ndef go():\n  m.define(f'{n}() -> ()')\nn = 'g'", "lab|g() -> ();"},
          {"n = 'f'\nif x: n = 'g'\nm.define(f'{n}() -> ()')", "lab|g() -> ();lab|f() -> ();"},
          {"n = 'f'\nfor n in names:\n  m.define(f'{n}_out() -> ()')", "lab?*_out;"},
          {"n = 'f'\nwhile x:\n  m.define(f'{n}() -> ()')\n  n = 'g'", "lab?*;"},
          {"n = 'f'\n[m.define(f'{n}() -> ()') for n in names]", "lab?*;"},
          {"n = 'f'\nn += 'g'\nm.define(f'{n}() -> ()')", "lab|fg() -> ();"},
          {"n = 'f'\ndef go(n):\n  m.define(f'{n}() -> ()')", "lab?*;"},
          {"n = 'f'\nm.define(f'g({n!r}) -> ()')", "lab?g;"},
          {"all = ['f', g()]\nfor s in all: m.define(s)", "lab|f;lab?*;"},
          {"n = n + 'f'\nm.define(n)", "lab?*f;"},
      });
}

TEST(PythonDefinitions, FollowsLibrariesAndPassesOverLookAlikes) {
  expect_summaries(
      "",
      {
          {"from torch.library import Library as L\nx = L('a', 'DEF')\ny = x\ny.define('f')",
           "a|f;"},
          {"from torch import library as tl\ntl.Library(ns='a', kind='DEF').define('f')", "a|f;"},
          {"import torch\nwith torch.library._scoped_library('a', 'DEF') as x:\n  x.define('f')",
           "a|f;"},
          {"import torch\nclass C:\n  def go(self): self.x.define('f')\n"
           "  def __init__(self): self.x = torch.library.Library('a', 'DEF')",
           "a|f;"},
          {"import torch\nx = None\ndef go():\n  global x\n  x = torch.library.Library('a', "
           "'DEF')\n"
           "def more(): x.define('f')",
           "a|f;"},
          {"from .base import lib\nlib.define('f(int a) -> int')", "|f(int a) -> int;"},
          {"from .base import ops\nops.define('f(Tensor a) -> int')", "|f(Tensor a) -> int;"},
          {"from .base import SafeLibrary\nx = SafeLibrary('a')\nx.define('f() -> ()')",
           "a|f() -> ();"},
          {"import torch\ntorch._C.parse_schema('f(Tensor a) -> ()')\ngrammar.define('f(x) -> y')",
           ""},
          {"import torch\nunit.define('def f(x: Tensor) -> Tensor: return x')", ""},
          {"def define(x): pass\ndefine('f(Tensor a) -> ()')\nlib.define('DEBUG')", ""},
          {"with pytest.raises(E):\n  lib.define('f(Tensor) -> ')\nlib.define('g() -> ()')",
           "|g() -> ();"},
          {"self.assertRaises(E, lambda: lib.define('f(Tensor) -> '))", ""},
      });
}

TEST(PythonDefinitions, JoinsNamesAndSignatures) {
  expect_summaries(
      python_prelude,
      {
          {"torch.library.define('a::f', '() -> ()')", "|a::f() -> ();"},
          {"from torch.library import define as d\nd(schema='() -> ()', qualname='a::f')",
           "|a::f() -> ();"},
          {"@torch.library.define(m, 'f() -> ()')\ndef f(): pass", "lab|f() -> ();"},
          {"torch.library.define('a::f', signature())", "?a::f;"},
          {"@torch.library.custom_op('a::f', mutates_args=())\ndef f() -> None: pass",
           "|a::f() -> ();"},
          {"@torch.library.custom_op(full('f'), mutates_args=(), schema='() -> ()')\ndef f(): pass",
           "|f() -> ();"},
          {"@our_op('a::f', mutates_args=(), schema='() -> ()')\ndef f(): pass", "|a::f() -> ();"},
      });
}

TEST(PythonDefinitions, BuildsNamesAsPythonDoes) {
  expect_summaries(
      python_prelude,
      {
          {"for n in range(1, 3): m.define(f'f{n}d')", "lab|f1d;lab|f2d;"},
          {"for k, v in {'f': 1, 'g': 2}.items():\n  if v == 1: continue\n  m.define(k)", "lab|g;"},
          {"for i, (a, b) in enumerate(zip(['f'], ('g',))): m.define(a + b + str(i))", "lab|fg0;"},
          {"m.define('f(' + ', '.join(f'int {c}' for c in ['a', 'b']) + ')')",
           "lab|f(int a, int b);"},
          {"m.define('a::_F.x'.split('::')[-1].lstrip('_').lower().replace('.', '_'))", "lab|f_x;"},
          {"m.define('{n}_{0}{{}}'.format(2 * 4, n='_f'[1:]))", "lab|f_8{};"},
          {"all = []\ndef add(s): all.append(s)\nadd('f')\nfor s in all: m.define(s)", "lab|f;"},
          {"all = ['f']\nall.extend(more())\nfor s in all: m.define(s)", "lab|f;lab?*;"},
          {"if x: a, b = 'f', '1'\nelse: a, b = 'g', '2'\nm.define(a + '_' + b)", "lab?*;"},
          {"def new(): return torch.cuda.get_device_capability()[0] == 10\nfor s in ['f']:\n  if "
           "new(): m.define(s)",
           "lab|f;"},
          {"ON = False\nif ON: m.define('f')\nif False: m.define('g')", "lab|f;"},
          {"from torch.ao.decomposed import own_lib\nown_lib.define('f(int a) -> int')",
           "|f(int a) -> int;"},
          {"torch.library.define(f'{space()}::f', '() -> ()')", "|f() -> ();"},
      });
}

TEST(PythonDefinitions, FollowsWrappersByWhatTheyDo) {
  expect_summaries(
      python_prelude,
      {
          {"def _add(k, s): m.define(s)\ndef _twice(s): _add(2, s)\n_add(1, s='f')\n_twice('g')",
           "lab|f;lab|g;"},
          {"def add(s): m.define(s)\nadd('f')", "lab|f;"},
          {"def add(s): m.define(s)", "lab?*;"},
          {"def add(s):\n  try: parse(s); m.define(s)\n  except E: pass\nadd('f'); add('g()')",
           "lab|g();"},
          {"def add(s): m.define('x' + s[len(s.split('(')[0]):])\nadd('name()')", "lab|x();"},
          {"def _add(s):\n  s = fix(s)\n  m.define(s)\n_add('f')", "lab?*;"},
          {"@register_op('f(Tensor x) -> ()')\ndef f(x): pass", "|f(Tensor x) -> ();"},
          {"@skip('f(Tensor x) -> ()')\ndef f(x): pass", ""},
          {"def custom_op(n, mutates_args): return lambda f: f\n@custom_op('a::f', "
           "mutates_args=())\ndef f() -> int: pass",
           ""},
          {"import functools\nop = functools.partial(torch.library.custom_op, "
           "mutates_args=())\n@op('a::f')\ndef f() -> int: pass",
           "|a::f() -> SymInt;"},
          {"def op(*a, **k): return torch.library.custom_op(*a, **k)\n@op('a::f', "
           "mutates_args=['x'])\ndef f(x: torch.Tensor) -> None: pass",
           "|a::f(Tensor(a0!) x) -> ();"},
          {"def make(n):\n  @torch.library.custom_op(f'a::f{n}', mutates_args=())\n  def f(k: int "
           "= n) -> None: pass\nmake(1); make(2)",
           "|a::f1(SymInt k=1) -> ();|a::f2(SymInt k=2) -> ();"},
          {"try: from torch.library import custom_op as op\nexcept ImportError:\n  def op(*a, "
           "**k): return lambda f: f\n"
           "@op('a::f', mutates_args=())\ndef f() -> None: pass",
           "|a::f() -> ();"},
          {"class Kit:\n  def __init__(self, ns): self.lib = torch.library.Library(ns, "
           "'FRAGMENT')\n"
           "  def __call__(self, f): self.lib.define(f.__name__ + torch.library.infer_schema(f, "
           "mutates_args=()))\n"
           "@Kit('a')\ndef f() -> None: pass",
           "a|f() -> ();"},
          {"class Own(torch.library.Library):\n  def define(self, s): super().define(s + "
           "'_v2')\nOwn('a', 'DEF').define('f')",
           "a|f_v2;"},
          {"import functools\ndef timed(f):\n  @functools.wraps(f)\n  def g(*a, **k): return f(*a, "
           "**k)\n  return g\n"
           "@torch.library.custom_op('a::f', mutates_args=())\n@timed\ndef f(n: int) -> None: pass",
           "|a::f(SymInt n) -> ();"},
      });
}

TEST(PythonDefinitions, DescribesWhatItCannotInfer) {
  expect_summaries(
      python_prelude,
      {
          {"def f(g: torch.Generator | None, o: dict = {}) -> int: pass\n"
           "m.define('f' + torch.library.infer_schema(f, mutates_args=()).replace('(', '(Tensor t, "
           "'))",
           "lab~f(Generator? g, Any o=None) -> SymInt;"},
          {"import inspect\ndef f(x: torch.Tensor): pass\nm.define('f(' + ', "
           "'.join(inspect.signature(f).parameters) + ')')",
           "lab~f(Tensor x) -> ...;"},
          {"from kit import Index\n@torch.library.custom_op('a::f', mutates_args=())\ndef f(i: "
           "Index) -> None: pass",
           "~a::f(Any i) -> ();"},
          {"from kit import f\ntorch.library.custom_op('a::f', f, mutates_args=())", "?a::f;"},
          {"@torch.library.custom_op('a::f', mutates_args=names())\ndef f() -> None: pass",
           "?a::f;"},
          {"from kit import op\n@op('a::f', mutates_args=())\ndef f() -> None: pass", "?a::f;"},
      });
}

TEST(PythonDefinitions, FollowsWrappersAcrossFiles) {
  const std::string core =
      "from torch.library import Library\nfrom . import ops\nlib = Library('lab', 'FRAGMENT')\n"
      "def add(name, tail='() -> ()'): lib.define(name + tail)\n";
  EXPECT_EQ(definitions_in(
                {{"kit/__init__.py", "from .outer import *"},
                 {"kit/core.py", core},
                 {"kit/ops.py", "import kit\n@kit.op\ndef f(): pass"},
                 {"kit/outer.py", "from .core import add as _add\ndef op(f): _add(f.__name__)"},
                 {"use.py", "from kit.core import lib\nlib.define('g')"}}),
            "lab|f() -> ();lab|g;");
  EXPECT_EQ(definitions_in({{"kit/__init__.py", ""}, {"kit/core.py", core}}), "lab?*;");
  EXPECT_EQ(
      definitions_in(
          {{"kit/__init__.py", ""},
           {"kit/ops.py",
            "import torch\nfrom ._ops import prefix\n"
            "@torch.library.custom_op(prefix('f'), mutates_args=())\ndef f() -> None: pass"}}),
      "{TORCH_EXTENSION_NAME}|f() -> ();");
}

TEST(PythonDefinitions, LeavesCallersThatCannotTellMore) {
  const std::string kit =
      "import torch\nlib = torch.library.Library('lab', 'FRAGMENT')\n"
      "def lower(model):\n  for node in model.graph.nodes: lib.define(node.schema)\n";
  const PythonProject project(
      PythonProject::Files{{"kit.py", kit}, {"use.py", "from kit import lower\nlower(m)"}});
  EXPECT_EQ(project.reader->facts(0).skipped.size(), 1U);
  EXPECT_TRUE(project.reader->facts(1).skipped.empty());
}

TEST(PythonDefinitions, KnowsWhatTheSettingsDescribe) {
  const std::string code =
      "from kit import add as a\na(1, 'f() -> ()')\na('n::g', '() -> ()')\na(x)";
  EXPECT_EQ(definitions_in(code), "");
  EXPECT_EQ(
      definitions_in(code, {.models = {models::entry_of({.function = "kit.add", .schema = "*"})}}),
      "|f() -> ();|n::g() -> ();?*;");

  const std::string function = "def f(x: Tensor) -> None: pass\n";
  EXPECT_EQ(definitions_in("from host.utils import direct_register_custom_op as d\n" + function +
                           "d('g', f, ['x'])"),
            "host|g(Tensor(a0!) x) -> ();");
  const Options options{
      .models = {models::entry_of(
          {.function = "kit.op", .space = "lab", .name = "called", .mutates_args = "writes"})}};
  EXPECT_EQ(definitions_in("import kit\n@kit.op\n" + function +
                               "@kit.op(called='g', writes=['x'])\n" + function,
                           options),
            "lab|f(Tensor x) -> ();lab|g(Tensor(a0!) x) -> ();");
}

TEST(PythonDefinitions, KnowsWhatModelsDescribe) {
  const auto entries = [](const std::string& more) {
    return models::read_entries(*toml::parse("[[models]]\n" + more).get("models"));
  };
  const std::string head = "functions = 'kit.add'\nparameters = 'f, writes='\n";
  EXPECT_EQ(
      definitions_in(
          "import kit\ndef f(x: Tensor) -> None: pass\nkit.add(f, ['x'])",
          {.models = entries(
               head + "defines = {namespace = 'lab', kernel = 'f', mutates-args = 'writes'}")}),
      "lab|f(Tensor(a0!) x) -> ();");
  for (const std::string& bad :
       {head + "defines = {kernel = 'g'}", head + "defines = {kernal = 'f'}",
        head + "defines = 'f'", std::string("functions = 'kit.*'\ndefines = {}")})
    EXPECT_THROW(entries(bad), std::runtime_error) << bad;

  const PythonProject project("from kit import native\nnative.f()");
  const auto reader = make_reader(
      project.workspace, {.models = entries("attributes = 'kit.native'\nlike = 'torch.ops.lab'")});
  EXPECT_EQ(reader->facts(0).uses.at(0).op.library.name, "lab");
}

TEST(PythonBindings, AreGuardedByWhatAConditionResolvesTo) {
  const auto is_guarded = [](const std::string& code) {
    const PythonProject project(std::string(python_prelude) + code + ": m.impl('f', k)");
    return project.reader->facts(0).bindings.at(0).is_guarded;
  };
  for (const char* code :
       {"if hasattr(torch.ops.lab, 'f')", "ok = hasattr(torch.ops.lab, 'f')\nif ok",
        "def has(): return 'f' in dir(torch.ops.lab)\nif has()",
        "try:\n torch.ops.lab.f\n ok = True\nexcept: ok = False\nif ok"})
    EXPECT_TRUE(is_guarded(code)) << code;
  for (const char* code : {"props = torch.cuda.get_device_properties(0)\nif props.major >= 9",
                           "if flops.count", "with praises()"})
    EXPECT_FALSE(is_guarded(code)) << code;
}

TEST(PythonBindings, GiveRoleKeyAndFunction) {
  const std::string prelude = std::string(python_prelude) +
                              "import functools\nfrom torch import library as tl\ndef k(x): pass\n";
  for (const PythonCase& one : std::initializer_list<PythonCase>{
           {"m.impl('f', k, 'CPU'); m.impl('g', k); m.impl('h', k, key())",
            "K f CPU k;K g  k;K h ? k;"},
           {"tl.Library('lab', 'IMPL', 'Meta').impl(torch.ops.lab.f.default, k)", "K f Meta k;"},
           {"tl.impl('lab::f', ['cpu', 'cuda'], k); tl.impl(m, 'g', 'CPU')(k)",
            "K lab::f cpu k;K lab::f cuda k;K g CPU k;"},
           {"m.impl('f', k, 'CPU', with_keyset=True); m.impl('g', functools.partial(k, 1))",
            "K f CPU k*;K g  *;"},
           {"@tl.register_fake('lab::f')\n@tl.impl_abstract('lab::g')\ndef a(x): pass",
            "F lab::g  a;F lab::f  a;"},
           {"m._register_fake('f', k); tl.register_autograd('lab::f', k, setup_context=s)",
            "F f  k;B lab::f  k;"},
           {"@tl.custom_op('lab::f', mutates_args=(), device_types='cpu')\ndef f() -> None: pass\n"
            "f.register_kernel('cuda')(k); f.register_fake(k); f.register_vmap(k); "
            "f.register_effect(e)",
            "K lab::f cpu f;K lab::f cuda k;F lab::f  k;O lab::f  k;E lab::f  ;"},
           {"torch.ops.lab.f.out.py_impl(torch._C.DispatchKey.Meta)(k)", "F f.out  k;"},
           {"K = torch._C.DispatchKey\nm.impl('f', k, K.CPU.name); m.impl('g', k, K.CPU.value)\n"
            "m.impl('h', k, K.parse('CPU'))",
            "K f CPU k;K g ? k;K h ? k;"},
           {"torch.fx.node.has_side_effect(torch.ops.lab.f.default)", "E f  ;"},
           {"m.impl('f', lambda *a, **b: k(*a, **b))", "K f  k;"},
           {"from kit import cached\n@tl.register_fake('lab::f')\n@cached\ndef a(x): pass",
            "F lab::f  a*;"},
           {"self.impl('f', k); kit.impl(3)", ""},
       }) {
    EXPECT_EQ(bindings_in(prelude + one.code), one.expected) << one.code;
  }
}

TEST(PythonLibraries, DieWithAFunctionThatKeepsNone) {
  const auto dies = [](std::string_view rest) {
    const PythonProject project(
        fmt::format("import torch\ndef go():\n  lib = torch.library.Library('lab', 'DEF')\n  "
                    "lib.define('f')\n  {}",
                    rest));
    return project.reader->facts(0).libraries.at(0).dies_with_function;
  };
  EXPECT_TRUE(dies("lib.impl('f', k)"));
  EXPECT_FALSE(dies("return lib"));
  EXPECT_FALSE(dies("kept.append(lib)"));
  EXPECT_FALSE(dies("run_the_model()"));
}

TEST(PythonDefinitions, GivesUpOnRunawayInput) {
  const auto repeated = [](std::string_view line, int count) {
    std::string text(python_prelude);
    for (int index = 0; index < count; ++index)
      text += fmt::format(fmt::runtime(line), index + 1, index);
    return text;
  };
  for (const std::string& code : {
           repeated("a{0} = a{1} + a{1}\n", 100).insert(0, "a0 = 'x'\n") + "m.define(a100)",
           repeated("a{0} = a{1} + a{1}\n", 100).insert(0, "a0 = ['x']\n") + "m.define(a100[0])",
           repeated("def f{0}(): return f{1}()\n", 2000) +
               "def f0(): return 'f'\nm.define(f2000())",
           repeated("def f{0}(): f{1}(); f{1}()\n", 40) + "def f0(): m.impl(x)\nf40()",
           repeated("", 0) + "def f(n): return f(n + 1)\nm.define(f(0))",
       }) {
    const std::string found = definitions_in(code);
    EXPECT_EQ(found.find('|'), std::string::npos) << found;
    EXPECT_NE(found.find("?*;"), std::string::npos) << found;
  }
}

TEST(PythonDefinitions, TestsInstancesOfTheProjectsClasses) {
  expect_summaries(
      std::string(python_prelude) +
          "class A: pass\nclass B(A): pass\nclass P(Protocol): pass\ndef k(): pass\n"
          "def pick(x, of): return 'yes() -> ()' if isinstance(x, of) else 'no() -> ()'\n",
      {
          {"m.define(pick(B(), A))", "lab|yes() -> ();"},
          {"m.define(pick(A(), B))", "lab|no() -> ();"},
          {"m.define(pick(k, (A, B)))", "lab|no() -> ();"},
          {"m.define(pick(k, P))", "lab|yes() -> ();lab|no() -> ();"},
      });
}

TEST(PythonDefinitions, LeavesAFileWhoseUseOfAWrapperYieldsNothing) {
  const auto after = [](const std::string& code) {
    const std::string busy =
        "from kit import add\ndef spin(n):\n  for i in range(n): x = [add, i, i, i, i, i, i, i]\n";
    return definitions_in(
        {{"kit.py", std::string(python_prelude) + "def add(name): m.define(name + '() -> ()')"},
         {"main.py", busy + code}});
  };
  std::string barren;
  std::string fruitful;
  std::string all;
  for (int count = 0; count < 40; ++count) {
    barren += "spin(200)\n";
    fruitful += fmt::format("spin(200); add('f{}')\n", count);
    all += fmt::format("lab|f{}() -> ();", count);
  }
  EXPECT_EQ(after(fruitful), all);
  EXPECT_EQ(after("add('f')\n" + barren + "add('g')"), "lab|f() -> ();?*;");
  EXPECT_TRUE(after(barren).ends_with("?;")) << after(barren);
}

TEST(PythonFunction, GivesItsSchemaOrThePlaceAtFault) {
  const std::vector<std::string> written{"out"};
  const auto schema = evaluator::infer_schema(
      "def f(out: Tensor, n: Optional[int] = None) -> None: ...", "", "", written, {});
  ASSERT_TRUE(schema);
  EXPECT_EQ(schema->text(), "f(Tensor(a0!) out, SymInt? n=None) -> ()");

  const auto refused =
      evaluator::infer_schema("def f(x: dict) -> None: ...\ndef g(): ...", "f", "lab::f", {}, {});
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.diagnostics().front().code, "invalid-hint");
  EXPECT_EQ(refused.diagnostics().front().span, (Span{9, 13}));
  EXPECT_FALSE(evaluator::infer_schema("x = 1", "", "", {}, {}));
}

}  // namespace
}  // namespace schemacheck::registration::python

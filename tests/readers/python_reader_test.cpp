#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sources/python/reader.hpp"

namespace schemacheck::sources {
namespace {

/// Each definition as `namespace|schema`, then each skipped one as `namespace?pattern`.
std::string python_summary(const std::string& text, const ReaderOptions& options = {}) {
  const SourceFacts facts = python::read(text, options);
  std::string summary;
  for (const Definition& one : facts.definitions) {
    summary += fmt::format("{}|{};", one.library.name, one.schema.text());
  }
  for (const Skipped& one : facts.skipped) {
    summary += fmt::format("{}?{};", one.library.name, one.name_pattern);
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
    EXPECT_EQ(python_summary(std::string(prelude) + one.code), one.expected) << one.code;
  }
}

TEST(PythonReader, ReadsEveryLiteralForm) {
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
          {"m.define('f_%d() -> ()' % 3)", "lab?f_*;"},
          {"m.define('f_{}() -> ()'.format(3))", "lab?f_*;"},
          {"m.define('f() -> ()' if old else 'g() -> ()')", "lab?*;"},
          {"m.define('f(Tensor x", "lab?*;"},
          {"x = (1,\ndef f():\n  m.define('f() -> ()')", "lab|f() -> ();"},
      });
}

TEST(PythonReader, ResolvesOnlyConstantsThatAreCertain) {
  expect_summaries(
      python_prelude,
      {
          {"n = 'f'\nm.define(f'{n}() -> ()')\nn = 'g'\nm.define(n + '() -> ()')",
           "lab|f() -> ();lab|g() -> ();"},
          {"N: int = 4\nS = f'f(int n={N}) -> ()'\nm.define(S)", "lab|f(int n=4) -> ();"},
          {"def go():\n  m.define(f'{n}() -> ()')\nn = 'f'", "lab|f() -> ();"},
          {"n = 'f'\ndef go():\n  m.define(f'{n}() -> ()')\nn = 'g'", "lab?*;"},
          {"n = 'f'\nif x: n = 'g'\nm.define(f'{n}() -> ()')", "lab?*;"},
          {"n = 'f'\nfor n in names:\n  m.define(f'{n}_out() -> ()')", "lab?*_out;"},
          {"n = 'f'\nwhile x:\n  m.define(f'{n}() -> ()')\n  n = 'g'", "lab?*;"},
          {"n = 'f'\n[m.define(f'{n}() -> ()') for n in names]", "lab?*;"},
          {"n = 'f'\nn += 'g'\nm.define(f'{n}() -> ()')", "lab?*;"},
          {"n = 'f'\ndef go(n):\n  m.define(f'{n}() -> ()')", "lab?*;"},
          {"n = 'f'\nm.define(f'g({n!r}) -> ()')", "lab?g;"},
          {"all = ['f', g()]\nfor s in all: m.define(s)", "lab|f;lab?*;"},
          {"n = n + 'f'\nm.define(n)", "lab?*f;"},
      });
}

TEST(PythonReader, FollowsLibrariesAndPassesOverLookAlikes) {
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

TEST(PythonReader, JoinsNamesAndSignatures) {
  expect_summaries(
      python_prelude,
      {
          {"torch.library.define('a::f', '() -> ()')", "|a::f() -> ();"},
          {"from torch.library import define as d\nd(schema='() -> ()', qualname='a::f')",
           "|a::f() -> ();"},
          {"@torch.library.define(m, 'f() -> ()')\ndef f(): pass", "lab|f() -> ();"},
          {"torch.library.define('a::f', signature())", "?a::f;"},
          {"@torch.library.custom_op('a::f', mutates_args=())\ndef f(): pass", "?a::f;"},
          {"@torch.library.custom_op(full('f'), mutates_args=(), schema='() -> ()')\ndef f(): pass",
           "|f() -> ();"},
          {"@our_op('a::f', mutates_args=(), schema='() -> ()')\ndef f(): pass", "|a::f() -> ();"},
      });
}

TEST(PythonReader, FollowsWrappers) {
  expect_summaries(
      python_prelude,
      {
          {"def _add(k, s): m.define(s)\ndef _twice(s): _add(2, s)\n_add(1, s='f')\n_twice('g')",
           "lab|f;lab|g;"},
          {"def add(s): m.define(s)\nadd('f')", "lab|f;lab?*;"},
          {"def _add(s):\n  s = fix(s)\n  m.define(s)\n_add('f')", "lab?*;"},
          {"@register_op('f(Tensor x) -> ()')\ndef f(x): pass", "|f(Tensor x) -> ();"},
          {"@skip('f(Tensor x) -> ()')\ndef f(x): pass", ""},
      });
  const std::string code =
      "from kit import add as a\na(1, 'f() -> ()')\na('n::g', '() -> ()')\na(x)";
  EXPECT_EQ(python_summary(code), "");
  EXPECT_EQ(python_summary(code, {{"kit.add"}}), "|f() -> ();|n::g() -> ();?*;");
}

TEST(PythonReader, GivesUpOnRunawayInput) {
  std::string doubling = std::string(python_prelude) + "a = 'x'\n";
  for (int i = 0; i < 100; ++i) doubling += "a = a + a\n";
  EXPECT_TRUE(python::read(doubling + "m.define(a)").definitions.empty());
  const auto parenthesised = [](std::size_t depth) {
    return python_summary(fmt::format("{}m.define({}'f'{})", python_prelude,
                                      std::string(depth, '('), std::string(depth, ')')));
  };
  EXPECT_EQ(parenthesised(32), "lab|f;");
  EXPECT_EQ(parenthesised(33), "lab?*;");
  EXPECT_EQ(parenthesised(100'000), "lab?*;");
}

}  // namespace
}  // namespace schemacheck::sources

#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "python_project.hpp"

namespace schemacheck::registration::python {
namespace {

/// Each call of the first file, as `namespace::name(arguments)>results` and its marks.
std::string calls_in(const PythonProject& project) {
  project.reader->prepare();
  std::string all;
  for (const OperatorUse& use : project.reader->facts(0).uses) {
    if (!use.is_call) continue;
    all += fmt::format("{}{}::{}(", all.empty() ? "" : " ", use.op.library.name,
                       use.op.written.text());
    for (const PassedArgument& argument : use.calls.at(0).known) {
      all += fmt::format("{}{}{},", argument.keyword, argument.keyword.empty() ? "" : "=",
                         argument.type);
    }
    all += use.calls.at(0).has_spread ? "*)" : ")";
    if (use.results)
      all += fmt::format(">{}{}", use.results->count, use.results->is_open ? "+" : "");
    all += fmt::format("{}{}{}", use.is_guarded ? "?" : "", use.may_raise ? "!" : "",
                       use.is_scripted ? "$" : "");
  }
  return all;
}

void expect_calls(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(calls_in(PythonProject(std::string("import torch\nlab = torch.ops.lab\n") + text)),
              expected)
        << text;
  }
}

TEST(PythonUses, AreFoundUnderAnyName) {
  expect_calls({
      {"torch.ops.lab.f.out(); lab.f.default()", "lab::f.out() lab::f.default()"},
      {"def g(): op()\nop = getattr(lab, 'f')", "lab::f()"},
      {"from torch import ops as o\no.lab.f()", "lab::f()"},
      {"op = lab.f if c else lab.g\nop()", "lab::f() lab::g()"},
      {"op = lab.f if c else lab.g\nif c: op()", ""},
      {"class C:\n def a(self): self.op = lab.f\n def b(self): self.op()", "lab::f()"},
      {"def get(): return lab\nget().f()", "lab::f()"},
      {"def get(n): return lambda *a: getattr(lab, n)(*a)\nget('f')(1); get(c)()", "lab::f(int,)"},
      {"def get(n): return lambda *a: getattr(lab, n)(*a[1:])\nget('f')(1)", ""},
      {"def g(lab): lab.f()\nother.torch.ops.lab.f()", ""},
      {"torch.ops.load_library(p); lab.f.overloads(); lab.f.default._schema.g()", ""},
  });
  EXPECT_EQ(calls_in(PythonProject("import torch as t\nt.ops.lab.f()")), "lab::f()");
}

TEST(PythonUses, AreFoundThroughOtherFiles) {
  const std::pair<const char*, const char*> cases[] = {
      {"from .base import lab\nlab.f()", "lab::f()"},
      {"from kit import *\nshort()", "lab::f()"},
      {"import kit.more as m\nm.short()", "lab::f()"},
      {"from kit import pool as p\np()", "::lab::pool()"},
      {"from ._ops import ops\nops.f()", "{TORCH_EXTENSION_NAME}::f()"},
      {"from ._C import ops\nops.f()", ""},
      {"from .base import lab, HAS_F\nif HAS_F: lab.f()", "lab::f()?"},
  };
  for (const auto& [text, expected] : cases) {
    const PythonProject project(
        {{"kit/main.py", text},
         {"kit/__init__.py", "from .more import short\nfrom .base import *"},
         {"kit/more.py", "from .base import lab as space\nshort = space.f"},
         {"kit/base.py", R"(import torch
lab = torch.ops.lab
HAS_F = hasattr(lab, "f")
@torch.library.custom_op("lab::pool", mutates_args=())
def pool(x: torch.Tensor) -> torch.Tensor: ...)"}});
    EXPECT_EQ(calls_in(project), expected) << text;
  }
}

TEST(PythonUses, FollowComputedNamesAndRenamedTorch) {
  expect_calls({
      {"A = 'l'\nB = f'{A}a' + 'b'\ngetattr(torch.ops, B).f()", "lab::f()"},
      {"A = 'l' if c else 'm'\ngetattr(torch.ops, f'{A}ab').f()", ""},
      {"A = 'l'\nwhile c: A = A + A\ngetattr(torch.ops, A).f()", ""},
      {"import os, torch as t\nt.ops.lab.f()", "lab::f()"},
  });
}

TEST(PythonUses, FollowANamespaceThroughManyFiles) {
  PythonProject::Files files{{"main.py", "import m8\nm8.n8.f()"},
                             {"m0.py", "import torch\nn0 = torch.ops.lab"}};
  for (int link = 0; link < 8; ++link)
    files.emplace_back(fmt::format("m{}.py", link + 1),
                       fmt::format("import m{0}\nn{1} = m{0}.n{0}", link, link + 1));
  EXPECT_EQ(calls_in(PythonProject(files)), "lab::f()");
}

TEST(PythonUses, KnowLiteralsAndAVisibleNone) {
  expect_calls({
      {"lab.f(x, -1, 2., 'a', [1, 2], [1, x], k=None)",
       "lab::f(,int,float,str,int[],,k=NoneType,)"},
      {"lab.f(True, *a, 1, k=1, **b)", "lab::f(bool,k=int,*)"},
      {"lab.f(a for a, b in c)", "lab::f(,)"},
      {"def g():\n a = None\n lab.f(a)", "lab::f(NoneType,)"},
      {"def g():\n a = None\n if c: a = 1\n lab.f(a)", "lab::f(,)"},
      {"def g(a=None): lab.f(a)", "lab::f(NoneType,)"},
      {"def g(a=None):\n assert a is not None\n lab.f(a)", "lab::f(,)"},
      {"def g(a=None):\n if c: lab.f(a)", "lab::f(,)"},
  });
}

TEST(PythonUses, CountTheResultsThatAreTaken) {
  expect_calls({
      {"a, b = lab.f(); [a, *b] = lab.f()", "lab::f()>2 lab::f()>1+"},
      {"lab.f()[3] + lab.f()[-2] + lab.f()[:2]", "lab::f()>4+ lab::f()>2+ lab::f()"},
      {"a, b = lab.f(), 1", "lab::f()"},
      {"r = lab.f()\nprint(r[0])\nprint(r[2])", "lab::f()>3+"},
      {"r = lab.f()\nr = g(r)\na, b = r", "lab::f()"},
      {"r = lab.f()\nif len(r) > 3: r[3]", "lab::f()"},
  });
}

TEST(PythonUses, KnowWhatGuardsThem) {
  expect_calls({
      {"lab.e()\nif hasattr(lab, 'f'): lab.f()\nlab.g()", "lab::e() lab::f()? lab::g()"},
      {"if hasattr(x, 'f'): lab.f()", "lab::f()"},
      {"def g():\n lab.e()\n if not hasattr(lab, 'f'): return\n lab.f()", "lab::e() lab::f()?"},
      {"def has(): return 'f' in dir(lab)\nok = has()\nok and lab.f()", "lab::f()?"},
      {"try:\n lab.f\n ok = True\nexcept: ok = False\n@skipIf(not ok)\ndef g(): lab.f()",
       "lab::f()?"},
      {"try: lab.f()\nexcept E: pass\ntry: lab.g()\nfinally: pass", "lab::f()! lab::g()"},
      {"with pytest.raises(E): lab.f()", "lab::f()!"},
      {"def t(s):\n lab.e()\n def bad(): lab.f()\n s.assertRaises(E, bad)", "lab::e() lab::f()!"},
      {"@torch.jit.script\ndef g(): lab.f()", "lab::f()$"},
  });
}

TEST(PythonUses, MapTheNameToItsSpelling) {
  const PythonProject project("import torch\nif torch.ops.lab.f.out(x, k=1):\n  pass");
  const OperatorUse& use = project.reader->facts(0).uses.at(0);
  EXPECT_EQ(project.text_at(use.op.written.location()), "f.out");
  EXPECT_EQ(project.text_at(use.op.library.where), "lab");
  EXPECT_EQ(project.text_at(use.calls.at(0).known.at(1).keyword_where), "k");
  EXPECT_EQ(project.text_at(use.statement), "if torch.ops.lab.f.out(x, k=1)");
}

TEST(PythonUses, IncludeAutogradFunctionsAndFollowEdits) {
  PythonProject project({{"main.py",
                          "from base import Base, run\nclass Own(Base):\n def backward(c, g): "
                          "pass\nrun(1, 2); run(*a)"},
                         {"base.py",
                          "from torch.autograd import Function\nclass Base(Function):\n def "
                          "forward(c): pass\nrun = Base.apply"}});
  const Facts& facts = project.reader->facts(0);
  ASSERT_EQ(facts.autograd_functions.size(), 1U);
  EXPECT_EQ(facts.autograd_functions[0].forward->where.file, 1U);
  EXPECT_FALSE(facts.autograd_functions[0].has_setup_context);
  ASSERT_EQ(facts.autograd_applies.size(), 1U);
  EXPECT_EQ(facts.autograd_applies[0].forward, facts.autograd_functions[0].forward);
  EXPECT_EQ(facts.autograd_applies[0].arguments, 2U);

  project.workspace.replace(1, "import torch\nclass Base: pass\nrun = torch.ops.lab.f");
  EXPECT_EQ(calls_in(project), "lab::f(int,int,) lab::f(*)");
  EXPECT_TRUE(project.reader->facts(0).autograd_functions.empty());
}

}  // namespace
}  // namespace schemacheck::registration::python

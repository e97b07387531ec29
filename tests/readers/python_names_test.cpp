#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "python_project.hpp"

namespace schemacheck::registration::python {
namespace {

/// What the argument of `see(...)` may stand for: an outside name, or `path:code`.
std::string seen_in(const PythonProject& project) {
  const auto offset = static_cast<std::uint32_t>(project.workspace.text(0).find("see(") + 3);
  std::string all;
  for (const Symbol& symbol :
       project.modules.symbols(project.main(), project.main().tree().path_to(offset).back()[1])) {
    all += all.empty() ? "" : " | ";
    if (symbol.module == nullptr) {
      all += symbol.is == Symbol::Is::Unknown  ? "?"
             : symbol.is == Symbol::Is::Module ? symbol.path
                                               : symbol.dotted;
      continue;
    }
    const bool is_named = symbol.is == Symbol::Is::Function || symbol.is == Symbol::Is::Class;
    all += fmt::format("{}:{}{}{}", project.workspace.path(symbol.module->file()),
                       (is_named ? symbol.node[0] : symbol.node).text(),
                       symbol.dotted.empty() ? "" : ".", symbol.dotted);
  }
  return all;
}

std::string seen_in(const PythonProject::Files& files) { return seen_in(PythonProject(files)); }

TEST(PythonNames, FollowScopesAndTheOrderOfAssignments) {
  const std::pair<const char*, const char*> cases[] = {
      {"from torch import library as l\nop = l.custom_op\nsee(op)", "torch.library.custom_op"},
      {"import torch.library\nsee(getattr(torch, 'ops').lab)", "torch.ops.lab"},
      {"see(int)", "builtins.int"},
      {"from typing import *\nsee(List)", "typing.List"},
      {"a = 1\na = 2\nsee(a)\na = 3", "main.py:2"},
      {"a = 1\nif c: a = 2\nsee(a)", "main.py:2 | main.py:1"},
      {"a = 1\nfor i in c:\n see(a)\n a = 2", "main.py:1 | main.py:2"},
      {"with c: a, b = 1, 2\nsee(b)", "main.py:2"},
      {"def f(): see(a)\na = 1\na = 2", "main.py:2"},
      {"a = 1\ndef f(a): see(a.b)", "main.py:a.b"},
      {"a = 1\ndef f(a=see(a)): pass", "main.py:1"},
      {"a = 1\nclass C:\n a = 2\n def f(self): see(a)", "main.py:1"},
      {"a = 1\n[see(a) for a in c]", "main.py:a"},
      {"a = 1\n[a for a in see(a)]", "main.py:1"},
      {"[(a := 1) for b in c]\nsee(a)", "main.py:1"},
      {"a = 1\ndef f():\n global a\n a = 2\nsee(a)", "main.py:1 | main.py:2"},
      {"def f():\n a = 1\n def g():\n  nonlocal a\n  a = 2\n see(a)", "main.py:1 | main.py:2"},
      {"class B:\n def f(): pass\nclass C(B): pass\nsee(C.f)", "main.py:f"},
      {"class C:\n def a(s): s.op = torch.add\n def b(s): see(s.op)", "torch.add"},
      {"class C:\n def a(s, op): s.op = op\n def b(s): see(s.op)", "main.py:s.op"},
      {"def get(): return torch.ops.lab\nsee(get().f)", "torch.ops.lab.f"},
      {"lib = Library('lab')\nsee(lib.define)", "main.py:Library('lab').define"},
      {"def f(): see(a)\nwhile c: a = b; b = a", "?"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(seen_in(PythonProject(text)), expected) << text;
}

TEST(PythonNames, FollowImportsAcrossFiles) {
  const std::pair<const char*, const char*> cases[] = {
      {"from ..ops import f\nsee(f)", "src/kit/ops.py:f"},
      {"from .. import ops as o\nsee(o.f)", "src/kit/ops.py:f"},
      {"import kit.ops\nsee(kit.ops.f)", "src/kit/ops.py:f"},
      {"from kit import renamed\nsee(renamed)", "src/kit/ops.py:f"},
      {"from kit import *\nsee(f)", "src/kit/ops.py:f"},
      {"from kit import *\nsee(_hidden)", "_hidden"},
      {"from kit.bare import deep\nsee(deep)", "src/kit/bare/deep"},
      {"from .. import _C\nsee(_C.fill)", "kit._C.fill"},
      {"from kit.ops import absent\nsee(absent)", "?"},
      {"import triton\nsee(triton.jit)", "triton.jit"},
      {"import deep\nsee(deep)", "deep"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(seen_in({{"src/kit/nn/main.py", text},
                       {"src/kit/nn/__init__.py", ""},
                       {"src/kit/__init__.py",
                        "from . import ops\nfrom .ops import *\nfrom .ops import f as renamed"},
                       {"src/kit/ops.py", "from kit import *\ndef f(): pass\n_hidden = 1"},
                       {"src/kit/bare/deep.py", ""},
                       {"src/triton.py", ""}}),
              expected)
        << text;
  }
}

TEST(PythonNames, AScriptOrATestFindsTheNearestRoot) {
  const auto from = [](const char* path) {
    return seen_in({{path, "from kit import f\nsee(f)"},
                    {"one/ext/kit/__init__.py", "def f(): pass"},
                    {"two/ext/kit/__init__.py", "def f(): pass"},
                    {"tools/kit.py", "def f(): pass"}});
  };
  EXPECT_EQ(from("two/tests/main.py"), "two/ext/kit/__init__.py:f");
  EXPECT_EQ(from("tools/main.py"), "tools/kit.py:f");
  EXPECT_EQ(from("./tools/main.py"), "tools/kit.py:f");
  EXPECT_EQ(from("three/main.py"), "kit.f");
}

TEST(PythonNames, FindPackagesWithoutInitFilesAndModulesOnAnExtendedPath) {
  const char* text = "from kit.cpu import f\nsee(f)";
  EXPECT_EQ(seen_in({{"kit/main.py", text}, {"kit/cpu.py", "f = 1"}}), "kit/cpu.py:1");
  EXPECT_EQ(seen_in({{"other/main.py", text}, {"other/cpu.py", "f = 1"}}), "kit.cpu.f");
  const auto after = [](const std::string& first) {
    return seen_in(
        {{"main.py", first + "from guard import f\nsee(f)"}, {"jit/utils/guard.py", "f = 1"}});
  };
  EXPECT_EQ(after("sys.path.insert(0, folder)\n"), "jit/utils/guard.py:1");
  EXPECT_EQ(after(""), "guard.f");
}

TEST(PythonIndex, HasWhatAFileMayTakeFromOthers) {
  const auto has = [](const std::string& text) {
    // The index reads blocks of 64 bytes, so each text is tried across their edges.
    std::set<bool> answers;
    for (std::size_t shift = 0; shift < 130; ++shift)
      answers.insert(FileIndex(std::string(shift, '\n') + text, {}).has("fill"));
    EXPECT_EQ(answers.size(), 1U) << text;
    return *answers.begin();
  };
  for (const char* text :
       {"from kit import fill", "from kit import (a,  # see b()\n fill as f)",
        "from kit \\\r\n import a, \\\r\n fill",
        "try: import os, kit as k\nexcept: pass\nk.ops.fill()", "def f(): kit.fill()\nimport kit",
        "import kit\nk = kit\nk.fill()", "import kit\n(kit\n  .fill)", "import kit\n(kit.\n  fill)",
        "import kit\ngetattr(kit, 'fill')", "import_module('kit').fill", "import kit\nkit .fill()",
        "import kit\nkit\t. ops  .fill()", "import kit\nkit \\\n .fill()",
        "import kit\n(kit  # why\n  .ops.  # how\n  fill())", "import kit\n(kit).fill()",
        "import kit\nk = kit  # short\nk.fill()", "import kit\nk = kit; k.fill()",
        "def f(): b.fill()\ndef g(): b = a\ndef h(): a = kit\nimport kit\n",
        "from kit import *\nfill()"})
    EXPECT_TRUE(has(text)) << text;
  for (const char* text : {"", "fill()", "import kit\nx.fill()", "from kit import a as fill",
                           "from kit.fill import a", "from kit import refill, filler"})
    EXPECT_FALSE(has(text)) << text;
}

TEST(PythonNames, TheIndexFollowsAnyNumberOfAliasesUpwards) {
  for (const int links : {10, 5000}) {
    std::string text = "def f(): a0.fill()\n";
    for (int link = 0; link < links; ++link)
      text += fmt::format("def f(): a{} = a{}\n", link, link + 1);
    EXPECT_TRUE(FileIndex(text + fmt::format("import a{}", links), {}).has("fill")) << links;
  }
}

TEST(PythonNames, ALongChainIsUnknown) {
  std::string text = "a0 = torch\n";
  for (int link = 0; link < 2000; ++link)
    text += fmt::format("a{0} = a{1} if c else a{1}\n", link + 1, link);
  EXPECT_EQ(seen_in(PythonProject(text + "see(a2000)")), "?");
}

}  // namespace
}  // namespace schemacheck::registration::python

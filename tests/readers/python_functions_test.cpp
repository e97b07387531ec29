#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "analysis/returns.hpp"
#include "python_project.hpp"

namespace schemacheck::registration::python {
namespace {

class NoProject final : public analysis::Linker {
  std::vector<analysis::Implementation> operators(FileId, const OperatorName&) const override {
    return {};
  }
  ir::Functions exported(FileId, std::string_view) const override { return {}; }
};

std::string returns_of(const std::string& body) {
  using analysis::Returned;
  const auto letter = [](Returned::Kind kind) { return "?NTS(["[static_cast<int>(kind)]; };
  const PythonProject project("import torch\ndef f(x, y):\n " + body);
  const models::Models models({});
  std::string all;
  for (const Returned& returned : analysis::returns_of(
           {project.workspace.clock(), models, NoProject()}, project.function("f"), {true})) {
    all += fmt::format("{}{}", all.empty() ? "" : " ", letter(returned.kind));
    for (const Returned::Kind element : returned.elements.value_or(std::vector<Returned::Kind>()))
      all += letter(element);
    if (returned.elements) all += ")";
  }
  return all;
}

TEST(PythonFunctions, TellWhatTheyPlainlyReturn) {
  const std::pair<const char*, const char*> cases[] = {
      {"pass", "N"},
      {"raise E", ""},
      {"if y: assert False; return 1\n return x", "T"},
      {"assert False\n return x", ""},
      {"yield x", "?"},
      {"return x * 2, y, None, 1", "(T?NS)"},
      {"out = torch.empty_like(y)\n if y: return out\n return [y.new_empty(1)]", "T [T)"},
      {"return (x,) + (None,) * 2 if y else (x, *[None] * 2)", "(TNN) (TNN)"},
      {"return (x, *y)", "("},
      {"outs = [x]\n outs.append(x)\n return tuple(outs)", "(TT)"},
      {"out = x\n if y: out = x, x\n return out", "?"},
      {"x = y()\n return x", "?"},
      {"def g(): return 1\n return", "N"},
      {"return x y", ""},
  };
  for (const auto& [body, expected] : cases) EXPECT_EQ(returns_of(body), expected) << body;
}

TEST(PythonFunctions, AreDisguisedOnlyByWhatMayChangeThem) {
  const std::string prelude = R"(import torch, triton, other
def same(f): return f
def fake(name): return lambda f: torch.library.register_fake(name)(f)
def guard(f):
    def wrapper(ctx, *args, **kwargs):
        with ctx: return f(ctx, *map(g, args), **kwargs)
    return wrapper
def pair(): return same, getattr(torch, device).amp.custom_bwd
first, second = pair()
third, fourth = other.pair()
def adds(f): return lambda *args: f(1, *args)
def drops(f): return lambda x: f(x)
)";
  const auto is_disguised = [&](const char* decorator) {
    return PythonProject(fmt::format("{}@{}\ndef f(): pass", prelude, decorator))
        .function("f")
        .is_disguised;
  };
  for (const char* one : {"same", "fake('a')", "guard", "first", "torch.no_grad()", "staticmethod",
                          "same.register_fake"})
    EXPECT_FALSE(is_disguised(one)) << one;
  for (const char* one : {"adds", "third", "drops", "other.wrap", "classmethod"})
    EXPECT_TRUE(is_disguised(one)) << one;
  EXPECT_TRUE(PythonProject(prelude + "@other.tune()\n@triton.jit(debug=True)\ndef f(): pass")
                  .function("f")
                  .takes_pointers);
  EXPECT_FALSE(PythonProject(prelude + "@other.jit\ndef f(): pass").function("f").takes_pointers);
}

TEST(PythonFunctions, ResolveWhatTheyCall) {
  const PythonProject project({{"kit/main.py", R"(import torch, triton.language as tl
from . import _C
from .more import *
def f(): len, tl.store, _C.fill, torch.ops.lab.g.out, tuned, Base, Scale.apply, table.get)"},
                               {"kit/__init__.py", ""},
                               {"kit/more.py", R"(import torch, triton
def kernel(): pass
tuned = triton.autotune([])(kernel)
table = {}
class Base(torch.autograd.Function):
    def __init__(self): pass
class Scale(Base):
    @staticmethod
    def forward(ctx): pass)"}});
  const ir::Body& body = *ir::body_of(project.workspace.clock(), project.function("f"));
  std::string all;
  for (const ir::Node* name : body.routines[0].code->operand().operands) {
    const ir::Target& target = body.resolve(name->number);
    for (const std::string& external : target.externals) all += external;
    if (target.op) all += target.op->library.name + "::" + target.op->written.text();
    for (const Function* function : target.functions) all += function->name;
    all += target.is_class ? " class;" : target.takes_context ? " ctx;" : ";";
  }
  EXPECT_EQ(all,
            "builtins.len;triton.language.store;kit._C.fill;lab::g.out;kernel;__init__ "
            "class;forward ctx;;");
}

}  // namespace
}  // namespace schemacheck::registration::python

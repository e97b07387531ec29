#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "python_project.hpp"
#include "registration/body.hpp"

namespace schemacheck::registration::python {
namespace {

std::string returns_of(const std::string& body) {
  const auto letter = [](Returned::Kind kind) { return "?NTS(["[static_cast<int>(kind)]; };
  const PythonProject project("import torch\ndef f(x: torch.Tensor, y):\n " + body);
  std::string all;
  for (const Returned& returned : project.function("f").returned()) {
    all += fmt::format("{}{}", all.empty() ? "" : " ", letter(returned.kind));
    for (const Returned::Kind element : returned.elements.value_or(std::vector<Returned::Kind>()))
      all += letter(element);
    if (returned.elements) all += ")";
  }
  return all;
}

std::string steps_of(const Body& body, NodeId id) {
  constexpr std::pair<Step, const char*> names[] = {
      {Step::Fresh, "fresh"},   {Step::Unknown, "unknown"}, {Step::Field, "."},
      {Step::Index, "index"},   {Step::Slice, "slice"},     {Step::Not, "not"},
      {Step::IsNone, "none"},   {Step::Group, "group"},     {Step::Call, "call"},
      {Step::Lambda, "lambda"}, {Step::Assign, "set"},      {Step::Each, "each"},
      {Step::Return, "return"}, {Step::Leave, "leave"},     {Step::If, "if"},
      {Step::Choice, "choice"}, {Step::Loop, "loop"}};
  const Node& node = body.nodes[id];
  if (node.step == Step::Local) return fmt::format("${}", node.index);
  if (node.step == Step::Global || node.step == Step::Literal) return std::string(node.name);
  std::string text;
  for (const auto& [step, name] : names) text += step == node.step ? name : "";
  text += std::string(node.name) + "(";
  for (const NodeId operand : body.operands_of(node))
    text += (text.ends_with('(') ? "" : " ") + steps_of(body, operand);
  return text + ")";
}

TEST(PythonFunctions, TellWhatTheyPlainlyReturn) {
  const std::pair<const char*, const char*> cases[] = {
      {"pass", "N"},
      {"raise E", ""},
      {"if y: assert False; return 1\n return x", "T"},
      {"assert False\n return x", ""},
      {"yield x", ""},
      {"return x * 2, y, None, 1", "(T?NS)"},
      {"out = torch.empty_like(y)\n if y: return out\n return [y.new_empty(1)]", "T [T)"},
      {"return (x,) + (None,) * 2 if y else (x, *[None] * 2)", "(TNN) (TNN)"},
      {"return (x, *y)", "("},
      {"outs = [x]\n outs.append(x)\n return tuple(outs)", "("},
      {"out = x\n if y: out = x, x\n return out", "?"},
      {"x = y()\n return x", "?"},
      {"def g(): return 1\n return", "N"},
      {"return x y", "?"},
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

TEST(PythonFunctions, AreLoweredWithScopesResolved) {
  const std::pair<const char*, const char*> cases[] = {
      {"z = x.a[1:, ...]; z += y", "set($2 index(.a($0) slice(1) slice())) +=($2 $1)"},
      {"import torch\n torch.add(*x, out=y)", "fresh() call(torch.add *($0) out($1))"},
      {"k[y](x - 1)", "call(index(k $1) -($0 1))"},
      {"[x for x in x if y]", "group(*(loop((each($2 $0) $1 $2))))"},
      {"def g(x, *z): return y", "set($2 lambda($3 *($4) (return($1))))"},
      {"if x is not None: y\n elif y: raise E", "if(not(none($0)) ($1) if($1 (leave()) ()))"},
      {"for a, b in x: a", "loop((each(group($2 $3) $0) ($2)))"},
      {"try: x\n except E: y", "choice((($0) ()) ($1))"},
      {"with x as z: z", "(set($2 $0) ($2))"},
      {"global g; g = x", "fresh() set(g $0)"},
      {"y z", "unknown($1)"},
  };
  for (const auto& [text, expected] : cases) {
    const PythonProject project(std::string("def f(x, y):\n ") + text);
    const Body& body = *project.function("f").body();
    EXPECT_EQ(steps_of(body, body.root), fmt::format("({})", expected)) << text;
  }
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
  const Body& body = *project.function("f").body();
  std::string all;
  for (const Node& node : body.nodes) {
    if (node.step != Step::Global) continue;
    const Target& target = body.resolve(node);
    all += target.outside +
           (target.op ? target.op->library.name + "::" + target.op->written.text() : "");
    for (const Function* function : target.functions) all += function->name;
    for (const Function* method : target.methods)
      all += (method->is_method ? " ." : " ") + method->name;
    all += ";";
  }
  EXPECT_EQ(all,
            "len;triton.language.store;kit._C.fill;lab::g.out;kernel;__init__ .__init__;apply "
            "forward .__init__;;");
}

}  // namespace
}  // namespace schemacheck::registration::python

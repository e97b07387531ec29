// The examples in the manual of version 0.2.0.
#include <cassert>
#include <schemacheck/checker.hpp>
#include <schemacheck/schemacheck.hpp>

static int example0() {
  const auto parsed = schemacheck::parse("lab::pad(Tensor x, int width=1.5) -> Tensor");
  const auto found = parsed ? schemacheck::validate(*parsed) : parsed.diagnostics();
  for (const schemacheck::Diagnostic& problem : found) {
    fmt::print("{} at byte {}: {}\n", problem.code, problem.span.begin, problem.message);
  }
  return 0;
}

static int example1() {
  const auto before = schemacheck::parse("blur(Tensor x, int radius=1) -> Tensor");
  const auto after = schemacheck::parse("blur(Tensor x, int radius=2) -> Tensor");
  const auto comparison = schemacheck::compare(*before, *after);
  assert(comparison.breaking && !comparison.torch_backward);
  const schemacheck::Change& change = comparison.changes.front();
  assert(change.code == "default-changed" && change.new_span->in(after->text()) == "2");
  fmt::print("{}: {}\n", change.message, change.advice);
  return 0;
}

static int example2() {
  schemacheck::Registry registry;
  registry.add(*schemacheck::parse("gain.by(Tensor x, Tensor by) -> Tensor"), "lab");
  registry.add(*schemacheck::parse("gain(Tensor x, float by, *, bool clip=True) -> Tensor"), "lab");

  // lab.gain(x, by=2), where the type of x is unknown
  schemacheck::Call call{.arguments = {{}, {.keyword = "by", .type = "int"}}, .results = 1};
  const auto bound = schemacheck::bind_call(registry.overloads("lab::gain"), call);
  assert(bound && bound.binding->schema == registry.find("lab::gain"));
  const auto& clip = bound.binding->arguments[2];
  assert(!clip.argument && clip.parameter.default_value()->spelling() == "True");

  call.results = 2;
  const auto refused = schemacheck::bind_call(registry.overloads("lab::gain"), call);
  assert(!refused && refused.mismatches.size() == 2);
  assert(refused.mismatches[1].message == "`gain` returns 1 value, but the call expects 2");
  return 0;
}

static int example3() {
  const std::string_view text = "lab::crop(Tensor x, int64_t size) -> Tensor";
  const auto parsed = schemacheck::parse(text);
  assert(!parsed);
  const schemacheck::Diagnostic& error = parsed.diagnostics().front();
  assert(error.code == "unknown-type" && error.span.in(text) == "int64_t");
  assert(error.fix->safe && error.fix->edits[0].text == "int");
  return 0;
}

static int example4() {
  schemacheck::Parser parser({.dialect = schemacheck::Dialect::Script});
  for (const char* text : {"lab::first(t[] items) -> t", "lab::size(t[] items) -> int"}) {
    assert(parser.parse(text)->arguments().size() == 1);
  }
  return 0;
}

static int example5() {
  const schemacheck::ParseOptions old{.torch = *schemacheck::parse_torch_range("1.13..2.14")};
  assert(schemacheck::parse("lab::gate(SymBool on) -> ()"));
  assert(!schemacheck::parse("lab::gate(SymBool on) -> ()", old));
  return 0;
}

static int example6() {
  const auto parsed = schemacheck::parse(
      "lab::pool.out(Tensor x, SymInt[2] size=3, *, Tensor(a!) out) -> Tensor(a!)");
  assert(parsed->name() == "lab::pool" && parsed->overload() == "out");

  const schemacheck::Argument size = parsed->arguments()[1];
  assert(size.type().kind() == schemacheck::TypeKind::List && size.list_size() == 2);
  assert(size.type().elements()[0].kind() == schemacheck::TypeKind::SymInt);
  assert(size.default_value()->elements()[1].integer() == 3);

  const schemacheck::Argument out = parsed->arguments().back();
  assert(out.is_out() && out.alias()->before()[0].name() == "a");
  return 0;
}

static int example7() {
  const auto parsed = schemacheck::parse("loss( Tensor x,int reduction=Mean )->Tensor");
  assert(schemacheck::format(*parsed) == "loss(Tensor x, int reduction=Mean) -> Tensor");
  assert(schemacheck::torch_string(*parsed) == "loss(Tensor x, int reduction=1) -> Tensor");
  fmt::print("{}\n", *parsed);  // as `format`
  return 0;
}

static int example8() {
  const auto parsed = schemacheck::parse("lab::pad(Tensor x, int width=1.5) -> Tensor");
  schemacheck::ValidateOptions options;
  assert(schemacheck::validate(*parsed, options).front().code == "default-type");
  options.rules.disable("default-type");
  assert(schemacheck::validate(*parsed, options).empty());
  return 0;
}

static int example9() {
  auto parts = schemacheck::parts_of(*schemacheck::parse("lab::fill(Tensor x, *, int n=1) -> ()"));
  parts.find("x")->alias = "a!";
  parts.find("n")->type = "SymInt";
  parts.arguments.push_back({.type = "float", .name = "value", .default_value = "0."});
  assert(schemacheck::build(parts)->text() ==
         "lab::fill(Tensor(a!) x, float value=0., *, SymInt n=1) -> ()");

  parts.find("value")->name = "value=1, int more";
  assert(!schemacheck::build(parts));
  return 0;
}

static int example10() {
  const schemacheck::Checker checker({.settings = {{"torch", {"2.4..2.14"}}}, .isolated = true});
  const schemacheck::Files files{.texts = {{"ops.cpp", R"(
TORCH_LIBRARY(lab, m) { m.def("hash(Tensor keys, int seed=0x2A) -> Tensor"); })"}}};

  const schemacheck::Report report = checker.check(files);
  assert(!report.passed && report.failures.empty());
  assert(report.diagnostics[0].code == "misread-number" && report.diagnostics[0].place.line == 2);
  assert(report.operators[0].schema.name() == "lab::hash");
  fmt::print("{}", report.render(schemacheck::OutputFormat::Sarif));

  const schemacheck::FileChange change = checker.fix(files).changes[0];
  const schemacheck::DiffReport diff = checker.diff(files, {.texts = {{"ops.cpp", change.after}}});
  assert(diff.operators[0].changes[0].code == "default-changed");
  return 0;
}

static int example11() {
  const auto inferred = schemacheck::infer_schema(
      "import torch\ndef fill(x: torch.Tensor, n: int = 1) -> None: ...", {.mutates_args = {"x"}});
  assert(schemacheck::format(*inferred) == "fill(Tensor(a0!) x, SymInt n=1) -> ()");
  return 0;
}

static int example12() {
  auto parsed = schemacheck::parse("lab::hash(Tensor keys, int seed=0x2A) -> Tensor");
  auto found = schemacheck::validate(*parsed);
  assert(found.size() == 1 && found[0].code == "misread-number");
  assert(found[0].fix->safe && found[0].fix->edits[0].text == "42");
  return 0;
}

static int example13() {
  std::vector<schemacheck::Schema> schemas{*schemacheck::parse("lab::gain(Tensor x) -> Tensor"),
                                           *schemacheck::parse("lab::gain(float x) -> float")};
  auto found = schemacheck::validate(schemas);
  assert(found.size() == 1 && found[0].diagnostic.code == "duplicate-operator");
  assert(found[0].schema == 1 && found[0].first_definition == 0);
  return 0;
}

int main() {
  return example0() || example1() || example2() || example3() || example4() || example5() ||
         example6() || example7() || example8() || example9() || example10() || example11() ||
         example12() || example13();
}

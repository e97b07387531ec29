// Uses every class and function of the C++ interface of version 0.1.0, and links that library
// alone.

#undef NDEBUG
#include <array>
#include <cassert>
#include <unordered_set>

#include <schemacheck/schemacheck.hpp>

namespace {

using namespace schemacheck;

void walks() {
  const std::string_view text =
      "lab::mix.v( Tensor(a! -> b)[] xs,SymInt[2] n=3,*,float eps=5e-1,str s='a' )->int r";
  const Schema schema = *parse(text);
  assert(schema.text() == text && schema.dialect() == Dialect::Library);
  assert(schema.name() == "lab::mix" && schema.name_span().in(text) == "lab::mix");
  assert(schema.namespace_name() == "lab" && schema.namespace_span() == (Span{0, 3}));
  assert(schema.base_name() == "mix" && schema.overload() == schema.overload_span().in(text));
  assert(schema.span().size() == text.size() && !schema.arguments_span().empty());
  assert(schema.returns_span().in(text) == "int r" && schema.returns().front().name() == "r");
  assert(!schema.is_vararg() && !schema.is_varret() && schema.is_mutable());
  assert(schema.dropped_aliases().empty() && schema.arguments().size() == 4);

  const Argument xs = *schema.arguments().begin();
  assert(xs.is_write() && !xs.is_out() && xs.name_span().in(text) == "xs");
  const Alias element = *xs.alias()->element();
  assert(element.is_write() && element.span().in(text) == "(a! -> b)");
  assert(element.before()[0].name() == "a" && element.after()[0].span().in(text) == "b");

  const Argument n = schema.arguments()[1];
  const Type size = n.type().elements()[0];
  assert(n.list_size() == 2 && n.list_size_span().in(text) == "2" && n.span().size() == 13);
  assert(size.kind() == TypeKind::SymInt && size.fake_kind() == TypeKind::Int);
  assert(size.name().empty() && size.spelling() == "SymInt" && size.is_subtype_of(size));
  assert(n.default_value()->kind() == ValueKind::List);
  assert(n.default_value()->elements()[1].integer() == 3);
  assert(schema.arguments()[2].default_value()->number() == 0.5);
  assert(schema.arguments().back().is_kwarg_only());
  assert(schema.arguments().back().default_value()->string() == "a");
}

void prints() {
  const ParseResult parsed = parse("loss( Tensor x,int reduction=Mean )->Tensor");
  assert(parsed.has_value() && fmt::format("{}", *parsed) == format(*parsed));
  assert(format(*parsed) == "loss(Tensor x, int reduction=Mean) -> Tensor");
  assert(torch_string(*parsed) == "loss(Tensor x, int reduction=1) -> Tensor");
  assert(torch_string(parsed->arguments()[1]) == "int reduction=1");
  assert(torch_string(parsed->arguments()[1].type()) == "int");
  const std::unordered_set<Schema> distinct{*parsed, *parse(torch_string(*parsed))};
  assert(distinct.size() == 1);
}

void refuses() {
  const ParseResult parsed = parse("f(int64_t n) -> ()");
  const auto& [code, severity, span, message, notes, fix] = parsed.diagnostics().at(0);
  assert(!parsed && code == "unknown-type" && severity == Severity::Error && !message.empty());
  assert(notes.at(0).kind == Note::Kind::Help && !notes[0].span);
  assert(fix->safe && fix->edits.at(0).span == span && fix->edits[0].text == "int");
  assert(*parse_name("aten::add.Tensor") == (OperatorName{"aten::add", "Tensor"}));

  const ParseOptions in_order{Dialect::Script, *parse_torch_range("1.13..2.14"), {}, 99, 8, 4, 2};
  assert(in_order.torch.oldest == oldest_torch && newest_torch >= (TorchVersion{2, 14}));
  Parser parser(in_order);
  assert(parser.parse("f(t x) -> t") && !parser.parse("f(SymBool b) -> ()"));
  assert(!parse("f(int[5] n=1) -> ()", {.max_repeat = 4}));
  assert(parse("f(Queue q) -> ()", {.opaque_types = {"Queue"}}));
}

void validates() {
  const std::array schemas{*parse("f(int n=1.5) -> int"), *parse("f() -> int")};
  assert(validate(schemas[0]).at(0).code == "default-type");
  ValidateOptions options{RuleSet::defaults(), {}, "lab", false, false};
  const bool known = options.rules.disable("default-type") && options.rules.enable("style");
  assert(known && options.rules.contains("prefer-symint") && options.rules.contains_at(0));
  const std::vector<RegistryDiagnostic> found = validate(schemas, options);
  assert(found.at(0).schema == 1 && found[0].first_definition == 0U);
  const Rule& rule = *find_rule(found[0].diagnostic.code);
  assert(rule.code == "duplicate-operator" && rule.group == "registration" && rule.on_by_default);
  assert(!rule.summary.empty() && !rule.harm.empty() && rule.bad != rule.good);
  assert(rules().front().severity == Severity::Error);
}

void compares_and_binds() {
  Registry before;
  Registry after;
  before.add(*parse("gain(Tensor x, float by=1.) -> Tensor"), "lab");
  after.add(*parse("lab::gain(Tensor x, float by=2.) -> Tensor"));
  assert(before.size() == 1 && before.entries()[0].name == "lab::gain");
  const std::vector<OperatorChange> changes = compare(before, after);
  const auto& [name, status, old_schema, new_schema, comparison] = changes.at(0);
  assert(name == "lab::gain" && status == OperatorChange::Status::Changed);
  assert(old_schema == before.find(name) && new_schema == after.find(name, "default"));
  assert(comparison.breaking && comparison.breaks_forward && !comparison.torch_backward);
  const Change& change = comparison.changes.at(0);
  assert(change.code == "default-changed" && change.new_span->in(new_schema->text()) == "2.");
  assert(compare(*new_schema, *new_schema).torch_forward && !change.advice.empty());

  const BindResult bound = bind_call(after.overloads(name), Call{{CallArgument{}}, 1});
  assert(bound && bound.binding->schema == new_schema && !bound.binding->arguments[1].argument);
  const BindResult refused = bind_call(*new_schema, {.arguments = {{.keyword = "y"}}});
  assert(!refused && !refused.mismatches.at(0).message.empty());
}

}  // namespace

int main() try {
  walks();
  prints();
  refuses();
  validates();
  compares_and_binds();
  return 0;
} catch (const std::exception&) {
  return 1;
}

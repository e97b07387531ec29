#include "registration/python/evaluator/one_function.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "registration/python/evaluator/hint_faults.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/torch_calls.hpp"
#include "support/quote.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

class OneFile final : public support::Snapshot {
 public:
  explicit OneFile(std::string_view text) : text_(text) {}

  [[nodiscard]] std::span<const FileId> files() const override { return {&file_, 1}; }
  [[nodiscard]] std::optional<FileId> find(std::string_view /*path*/) const override {
    return std::nullopt;
  }
  [[nodiscard]] std::string_view path(FileId /*file*/) const override { return "__main__.py"; }
  [[nodiscard]] support::Language language(FileId /*file*/) const override {
    return support::Language::Python;
  }
  [[nodiscard]] std::string_view text(FileId /*file*/) const override { return text_; }
  [[nodiscard]] const support::Clock& clock() const override { return clock_; }

 private:
  std::string_view text_;
  FileId file_ = 0;
  support::Clock clock_;
};

Result<Schema> no_schema(std::string_view code, Diagnostic diagnostic) {
  diagnostic.code = code;
  return Result<Schema>(std::vector{std::move(diagnostic)});
}

Value last_function(const Interpreter& interpreter, std::string_view name) {
  Value found = nullptr;
  for (const Value value : interpreter.objects.closures()) {
    const Closure& closure = *as<Closure>(value);
    const bool is_at_top =
        closure.node.is(Kind::Def) && closure.scope->parent == nullptr && closure.owner == nullptr;
    if (is_at_top && (name.empty() || closure.node.name().is_name(name))) found = value;
  }
  return found;
}

Result<Schema> parse_inferred(const MappedText& text, TorchRange releases) {
  ParseResult parsed = parse(text.text(), {.torch = releases});
  if (parsed) return parsed;
  std::vector<Diagnostic> placed;
  for (const Diagnostic& diagnostic : parsed.diagnostics())
    placed.push_back(text.locate(diagnostic).diagnostic);
  return Result<Schema>(std::move(placed));
}

}  // namespace

Result<Schema> infer_schema(std::string_view module_text, std::string_view function_name,
                            std::string_view op_name, std::span<const std::string> mutates_args,
                            TorchRange releases) {
  const OneFile snapshot(module_text);
  const Modules modules(snapshot);
  const Options options{.torch = releases};
  const Names no_words;
  TorchCalls calls(modules, modules.module(0), options, no_words);
  calls.interpreter.scopes.run_root();
  SignatureReader reader(modules, calls.interpreter, calls.heap, releases);
  std::optional<Signature> signature = reader.read(last_function(calls.interpreter, function_name));
  if (!signature) {
    const std::vector<Span>& unread = modules.module(0).tree().unread();
    if (!unread.empty())
      return no_schema("invalid-hint",
                       {.span = unread.front(), .message = "this is not valid Python"});
    return no_schema("invalid-hint",
                     {.message = fmt::format(
                          "the text defines no function{}{}", function_name.empty() ? "" : " ",
                          function_name.empty() ? "" : support::quote(function_name))});
  }

  const Syntax name = signature->function->node.name();
  MutatedArguments mutated{{0, name.span()}};
  for (const std::string& one : mutates_args) mutated.names.push_back({one, mutated.where});
  mutated.is_string = mutates_args.size() == 1 && mutates_args.front() == "unknown";
  signature->set_mutated(std::move(mutated));
  const torch::Inference found = torch::infer_schema(signature->hinted, releases);
  if (found.fault) {
    const Refusal refusal = explain_fault(*signature, *found.fault, releases);
    return no_schema(refusal.kind == Refusal::Kind::Hint ? "invalid-hint" : "mutates-args-mismatch",
                     refusal.finding.diagnostic);
  }
  if (found.unknown) {
    return no_schema("invalid-hint", {.span = signature->locate(*found.unknown).span,
                                      .message = explain_unknown(*signature, *found.unknown)});
  }
  MappedText text = placed_text(op_name.empty() ? name.text() : op_name, {0, name.span()});
  text.append(signature->schema(found.schema));
  return parse_inferred(text, releases);
}

}  // namespace schemacheck::registration::python::evaluator

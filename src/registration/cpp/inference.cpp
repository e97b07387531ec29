#include "registration/cpp/inference.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "registration/cpp/expression.hpp"
#include "semantic/cpp/function.hpp"
#include "support/quote.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::registration::cpp {
namespace {

void append_at(MappedText& schema, std::string_view text, Location where) {
  MappedText part(where.file);
  part.append_decoded(text, where.span, support::Quoting::ReadOnly);
  schema.append(part);
}

Inference unknown_type(const DeclaredType& type) {
  if (type.spelling.empty() || type.spelling == "auto")
    return {.obstacle = "whose result type is not written"};
  return {.obstacle = fmt::format("whose type {} is not known", support::quote(type.spelling))};
}

/// The result that is written, or that plainly follows from the body: none without a `return`, and
/// that of `f` for `{ return f(...); }`.
DeclaredType result_of(const Function& kernel) {
  if (!kernel.result.spelling.empty() && kernel.result.spelling != "auto") return kernel.result;
  const std::optional<syntax::cpp::Expansion> body = kernel.body_tokens();
  if (!body || body->is_cut) return kernel.result;
  const Tokens tokens = body->tokens;
  DeclaredType result{.where = kernel.where};
  if (std::ranges::none_of(tokens, [](const Token& token) { return token.is("return"); })) {
    result.resolved = "void";
  } else if (tokens.size() > 4 && tokens[1].is("return")) {
    const std::optional<Reference> call = as_reference(tokens.subspan(2, tokens.size() - 4));
    const Found callee = call && call->arguments ? kernel.look_up(call->name) : Found{};
    if (callee.functions.size() == 1) result.resolved = callee.functions[0]->result.resolved;
  }
  return result;
}

Inference infer_from(const Function& kernel, const MappedText& name,
                     const torch::ClassNames& class_names) {
  if (kernel.is_disguised || kernel.is_method)
    return {.obstacle = "whose parameters cannot be read"};
  std::span<const Parameter> parameters = kernel.parameters;
  if (!parameters.empty() && torch::is_dispatch_key_set(parameters[0].type.resolved)) {
    parameters = parameters.subspan(1);
  }
  MappedText schema = name.read_only();
  append_at(schema, "(", name.location());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const auto type =
        torch::schema_spelling(torch::kernel_type(parameter.type.resolved), class_names);
    if (!type) return unknown_type(parameter.type);
    append_at(schema, fmt::format("{}{} ", i > 0 ? ", " : "", *type), parameter.type.where);
    append_at(schema, fmt::format("_{}", i), parameter.where);
  }
  const DeclaredType result = result_of(kernel);
  const torch::KernelType whole = torch::kernel_type(result.resolved);
  const auto types = whole.is(TypeKind::Tuple) ? std::span(whole.elements) : std::span(&whole, 1);
  std::string returns;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::optional<std::string> type = torch::schema_spelling(types[i], class_names);
    if (!type) return unknown_type(result);
    returns += fmt::format("{}{} _{}", i > 0 ? ", " : "", *type, i);
  }
  const bool is_bare = types.size() == 1 && !returns.starts_with('(');
  append_at(schema, ") -> " + (is_bare ? returns : '(' + returns + ')'), result.where);
  return {std::move(schema)};
}

}  // namespace

Inference infer_schema(const Binding& binding, const torch::ClassNames& class_names) {
  if (binding.convention != Binding::Convention::Typed)
    return {.obstacle = "which is behind an adaptor"};
  Inference agreed{.obstacle = "which is not in the project"};
  for (const semantic::Function* function : binding.functions) {
    if (std::ranges::count(binding.linked_functions, function) > 0) continue;
    Inference inference =
        infer_from(static_cast<const Function&>(*function), binding.op.written, class_names);
    if (!inference.schema) return inference;
    if (agreed.schema && agreed.schema->text() != inference.schema->text()) {
      return {.obstacle = "which has several signatures"};
    }
    if (!agreed.schema) agreed = std::move(inference);
  }
  return agreed;
}

}  // namespace schemacheck::registration::cpp

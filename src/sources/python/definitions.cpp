#include "sources/python/definitions.hpp"

#include <fmt/format.h>

#include "sources/python/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::sources::python {
namespace {

constexpr std::uint32_t max_collection_tokens = 1024;

Span whole_span(const StringValue& value) {
  return value.mapped.to_file(Span{0, static_cast<std::uint32_t>(value.text().size())});
}

Diagnostic wrong_form(const StringValue& value, std::string message, std::string help) {
  return {"definition-form",
          Severity::Error,
          whole_span(value),
          std::move(message),
          {{Note::Kind::Help, std::move(help)}}};
}

std::optional<Diagnostic> check_form(const StringValue& name, const StringValue& signature,
                                     bool needs_one_line) {
  const std::string& text = signature.text();
  if (!contains(name.text(), "::")) {
    return wrong_form(name,
                      fmt::format("the name {} has no namespace", support::quote(name.text())),
                      "write it as `namespace::name`");
  }
  if (starts_like_schema(text)) {
    return wrong_form(signature, "the signature has a name, which this function takes apart",
                      "start the signature at its `(`");
  }
  if (needs_one_line &&
      (!text.starts_with('(') || contains(text, "\n") || !contains(text, ") -> "))) {
    return wrong_form(signature, "`torch.library.define` refuses a signature with this spacing",
                      "write it on one line, from `(` on, with `) -> ` before the returns");
  }
  return std::nullopt;
}

/// The value of a name that has just one, or else the expression itself.
Tokens through_constant(const Module& module, Tokens expression) {
  const Assignment* constant =
      expression.size() == 1 ? module.names.certain(expression.begin) : nullptr;
  const bool is_value = constant != nullptr && constant->kind == Assignment::Kind::Value;
  return is_value && constant->value.size() <= max_collection_tokens ? constant->value : expression;
}

/// The items of `for variable in [...]`; empty for any other assignment.
Tokens looped_items(const Module& module, const Assignment* variable) {
  if (variable == nullptr) return {};
  const Code& code = module.code;
  const Statement& loop = code.statement(variable->statement);
  const TokenId first = loop.tokens.begin;
  if (loop.keyword != "for" || !code.is(first + 1, variable->name) || !code.is(first + 2, "in"))
    return {};
  const Tokens items = through_constant(module, {first + 3, loop.tokens.end});
  return code.is_bracketed(items) ? code.inside(items.begin) : Tokens{};
}

/// The string of `prefixed("blur")`, where only the namespace is taken to be computed.
Tokens own_name(const Code& code, Tokens name) {
  const TokenId open = name.begin + 1;
  const bool is_prefixed =
      name.size() == 4 && code.opens_call(open) && code.is(open + 1, TokenKind::String);
  return is_prefixed ? code.inside(open) : name;
}

}  // namespace

void DefinitionReader::read_method(const CallSite& call) {
  const Tokens receiver = module_.receiver(call);
  const Tokens schema = call.arguments.at(0, "schema");
  if (receiver.empty() || (schema.empty() && !call.arguments.first_star)) return;
  const Library library = module_.library(receiver);
  if (library.evidence != Library::Evidence::Certain) {
    const StringValue value = module_.strings.evaluate(schema);
    const bool has_shape = looks_like_schema(value.text());
    const bool is_definition =
        library.evidence == Library::Evidence::Spelling
            ? has_shape || (!value.is_static && module_.mentions_torch)
            : is_plainly_schema(value.text()) ||
                  (has_shape && module_.mentions_torch && contains(value.text(), "Tensor"));
    if (!is_definition) return;
  }
  define(call, schema, library.space);
}

std::optional<PythonKernel> DefinitionReader::read_torch_define(const CallSite& call) {
  const Tokens first = call.arguments.at(0, "qualname");
  const Tokens second = call.arguments.at(1, "schema");
  const Library library = module_.library(first);
  if (library.evidence == Library::Evidence::Certain || code_.decorated_by(call.callee.begin)) {
    define(call, second, library.space);
    return PythonKernel{name_pattern_of(module_.strings.evaluate(second).text()), library.space};
  }
  add_apart(call, first, second, Signature::OneLine);
  return std::nullopt;
}

std::optional<PythonKernel> DefinitionReader::read_custom_op(const CallSite& call, bool is_torch) {
  // A function that hands its own `mutates_args` on is read where it is called.
  const Assignment* source = module_.names.certain(call.arguments.named("mutates_args").begin);
  if (source != nullptr && source->kind == Assignment::Kind::Parameter &&
      source->name == "mutates_args") {
    return std::nullopt;
  }
  Tokens name_argument = call.arguments.at(0, "name");
  if (name_argument.empty()) name_argument = call.arguments.named("op_name");
  PythonKernel kernel{
      name_pattern_of(module_.strings.evaluate(own_name(code_, name_argument)).text())};
  const Tokens schema = call.arguments.named("schema");
  auto mutated = mutated_arguments(call.arguments.named("mutates_args"));
  if (schema.empty() || code_.is(schema.begin, "None")) {
    facts_.skipped.push_back(
        {module_.span(call), "inferred from type hints", {}, kernel.operator_name});
    if (!mutated || mutated->is_string) return std::nullopt;
    kernel.mutates_args = std::move(mutated);
    return kernel;
  }
  Definition* definition =
      add_apart(call, name_argument, schema, is_torch ? Signature::Nameless : Signature::Any);
  if (definition != nullptr) definition->mutates_args = std::move(mutated);
  return kernel;
}

void DefinitionReader::define(const CallSite& call, Tokens schema,
                              const LibraryNamespace& library) {
  const Span span = schema.empty() ? module_.span(call) : code_.span(schema);
  const Assignment* source = schema.size() == 1 ? module_.names.certain(schema.begin) : nullptr;
  if (const Tokens items = looped_items(module_, source); !items.empty()) {
    if (!loop_variables_.insert(source).second) return;
    for (const Tokens item : code_.split(items, ",")) {
      Definition* definition = add(call, module_.strings.evaluate(item), code_.span(item), library);
      if (definition != nullptr) definition->statement = code_.span(item);
    }
  } else if (source == nullptr || source->kind != Assignment::Kind::Parameter) {
    add(call, module_.strings.evaluate(schema), span, library);
  } else if (wrapper_parameters_.insert(source).second) {
    const Statement& statement = code_.statement(code_.statement_of(call.open));
    own_wrappers_.push_back({source, library, span, statement.parent == source->scope});
  }
}

Definition* DefinitionReader::add(const CallSite& call, StringValue schema, Span span,
                                  const LibraryNamespace& library) {
  if (!schema.is_static) {
    facts_.skipped.push_back(
        {span, "computed at run time", library, name_pattern_of(schema.text())});
    return nullptr;
  }
  facts_.definitions.push_back(
      {std::move(schema.mapped), library, module_.branches(call.open), module_.span(call)});
  read_tags(call.arguments.named("tags"), facts_.definitions.back());
  return &facts_.definitions.back();
}

Definition* DefinitionReader::add_apart(const CallSite& call, Tokens name_argument,
                                        Tokens signature, Signature form) {
  const Tokens written = own_name(code_, name_argument);
  StringValue name = module_.strings.evaluate(written);
  const StringValue rest = module_.strings.evaluate(signature);
  const Span span = signature.empty() ? module_.span(call) : code_.span(signature);
  if (!name.is_static || !rest.is_static) {
    name.is_static = false;
    return add(call, std::move(name), span, {});
  }
  std::optional<Diagnostic> fault;
  if (form != Signature::Any && written.begin == name_argument.begin)
    fault = check_form(name, rest, form == Signature::OneLine);
  if (starts_like_schema(rest.text())) name.mapped = {};
  name.mapped.append(rest.mapped);
  Definition* definition = add(call, std::move(name), span, {});
  definition->wrong_form = std::move(fault);
  return definition;
}

std::optional<MutatedArguments> DefinitionReader::mutated_arguments(Tokens expression) {
  if (expression.empty()) return std::nullopt;
  MutatedArguments mutated{code_.span(expression)};
  expression = through_constant(module_, expression);
  if (const StringValue alone = module_.strings.evaluate(expression); alone.is_static) {
    mutated.is_string = true;
    mutated.names.push_back({alone.text(), mutated.span});
    return mutated;
  }
  if (!code_.is_bracketed(expression)) return std::nullopt;
  for (const Tokens item : code_.split(code_.inside(expression.begin), ",")) {
    const StringValue name = module_.strings.evaluate(item);
    if (!name.is_static) return std::nullopt;
    mutated.names.push_back({name.text(), code_.span(item)});
  }
  return mutated;
}

void DefinitionReader::read_tags(Tokens tags, Definition& definition) const {
  tags = through_constant(module_, tags);
  if (code_.is_bracketed(tags)) tags = code_.inside(tags.begin);
  for (const Tokens tag : code_.split(tags, ",")) {
    if (!code_.is_dotted_name(tag)) continue;
    const std::string origin = module_.names.certain_origin(tag);
    if (origin.ends_with("Tag.out")) definition.out_tag = code_.span(tag);
    if (origin.ends_with("Tag.inplace")) definition.inplace_tag = code_.span(tag);
  }
}

}  // namespace schemacheck::sources::python

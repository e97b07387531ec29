// The part of `DefinitionReader` for a project's own functions that take a schema.

#include <algorithm>
#include <map>

#include "sources/python/definitions.hpp"
#include "sources/python/shapes.hpp"

namespace schemacheck::sources::python {
namespace {

/// For a call that may allow repeats: branches that no other statement shares.
std::vector<Branch> branches_apart(const CallSite& call) { return {{0, ~call.open}}; }

}  // namespace

void DefinitionReader::read_wrapper(const CallSite& call) {
  wrapper_calls_.insert(call.open);
  const LibraryNamespace library = library_among(call);
  Tokens schema = call.arguments.named("schema");
  Tokens name;
  for (const WrittenArgument& argument : call.arguments.all) {
    const StringValue value = module_.strings.evaluate(argument.value);
    if (value.text().starts_with('(') && !name.empty()) {
      Definition* definition = add_apart(call, name, argument.value, Signature::Any);
      if (definition != nullptr) definition->library = library;
      return;
    }
    if (schema.empty() && contains(value.text(), "(")) schema = argument.value;
    if (name.empty() && value.text() != "*") name = argument.value;
  }
  define(call, schema, library);
}

void DefinitionReader::read_decorator(const CallSite& call) {
  if (wrapper_calls_.contains(call.open)) return;
  const bool takes_library =
      module_.library(call.arguments.at(0)).evidence == Library::Evidence::Certain;
  if (!takes_library && !sounds_like_definer(code_.word(call.open - 1))) return;
  const Tokens argument = call.arguments.at(takes_library ? 1 : 0);
  StringValue schema = module_.strings.evaluate(argument);
  if (!schema.is_static || !is_plainly_schema(schema.text())) return;
  add(call, std::move(schema), code_.span(argument), library_among(call))->branches =
      branches_apart(call);
}

void DefinitionReader::follow_own_wrappers() {
  if (own_wrappers_.empty()) return;
  std::map<StatementId, std::vector<TokenId>> calls_by_function;
  for (TokenId open = 0; open < code_.token_count(); ++open) {
    if (!code_.opens_call(open) || code_.is(open - 2, ".")) continue;
    const Assignment* callee = module_.names.certain(open - 1);
    if (callee == nullptr || callee->kind != Assignment::Kind::Function) continue;
    if (code_.statement(code_.statement_of(open)).expects_error) continue;
    calls_by_function[callee->statement].push_back(open);
  }
  // Reading the calls of one wrapper may find another.
  while (!own_wrappers_.empty()) {
    const OwnWrapper wrapper = std::move(own_wrappers_.back());
    own_wrappers_.pop_back();
    const StatementId function = wrapper.parameter->scope;
    const bool is_method = code_.statement(code_.statement(function).scope).keyword == "class";
    // The calls of such a method are read as those of `Library.define` are.
    if (is_method && code_.is(code_.defined_name(function), "define")) continue;
    const std::vector<TokenId> calls = std::exchange(calls_by_function[function], {});
    const bool has_other_callers = code_.statement(function).scope == 0 &&
                                   !code_.word(code_.defined_name(function)).starts_with('_');
    if (calls.empty() || has_other_callers) {
      facts_.skipped.push_back(
          {wrapper.use, "passed in by the function's caller", wrapper.library});
    }
    if (!calls.empty()) read_calls_of(wrapper, calls);
  }
}

void DefinitionReader::read_calls_of(const OwnWrapper& wrapper, const std::vector<TokenId>& calls) {
  const std::string_view name = wrapper.parameter->name;
  const std::vector<Parameter> parameters = code_.parameters(wrapper.parameter->scope);
  const auto parameter = std::find_if(parameters.begin(), parameters.end(),
                                      [&](const Parameter& p) { return code_.is(p.name, name); });
  for (const TokenId open : calls) {
    if (!wrapper_calls_.insert(open).second) continue;
    const CallSite call = module_.call_at(open);
    const Tokens schema = parameter->is_positional
                              ? call.arguments.at(parameter - parameters.begin(), name)
                              : call.arguments.named(name);
    const std::size_t count = facts_.definitions.size();
    define(call, schema, wrapper.library.name.empty() ? library_among(call) : wrapper.library);
    if (facts_.definitions.size() > count && !wrapper.always_defines) {
      facts_.definitions.back().branches = branches_apart(call);
    }
  }
}

LibraryNamespace DefinitionReader::library_among(const CallSite& call) {
  for (const WrittenArgument& argument : call.arguments.all) {
    Library library = module_.library(argument.value);
    if (!library.space.name.empty()) return std::move(library.space);
  }
  return {.span = module_.span(call)};
}

}  // namespace schemacheck::sources::python

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <schemacheck/call.hpp>

#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

struct schemacheck_binding {
  struct Mismatch {
    std::string overload;
    CallMismatch value;  // without its schema
  };
  std::optional<schemacheck_schema> schema;
  std::vector<schemacheck_bound_argument_info> arguments;
  std::vector<Mismatch> mismatches;
};

namespace {

static_assert(same_value(SCHEMACHECK_MISMATCH_RESULT_COUNT, CallMismatch::Kind::ResultCount));

Call read_call(const schemacheck_call& call) {
  Call read;
  for (const auto& [keyword, type] : std::span(call.arguments, call.argument_count)) {
    read.arguments.push_back({keyword != nullptr ? keyword : "", type != nullptr ? type : ""});
  }
  if (call.has_result_count) read.results = call.result_count;
  return read;
}

schemacheck_status bind_first(std::span<const Schema* const> candidates,
                              const schemacheck_call& call, const schemacheck_options* options,
                              schemacheck_binding** binding) {
  if (call.arguments == nullptr && call.argument_count != 0) return SCHEMACHECK_NULL_ARGUMENT;
  if (candidates.empty()) return SCHEMACHECK_INVALID_ARGUMENT;
  BindResult result =
      bind_call(candidates, read_call(call), options != nullptr ? options->parse : ParseOptions{});
  auto made = std::make_unique<schemacheck_binding>();
  if (result.binding) {
    made->schema = {*result.binding->schema};
    for (const BoundArgument& bound : result.binding->arguments) {
      made->arguments.push_back({bound.argument.value_or(0), !bound.argument});
    }
  }
  for (CallMismatch& mismatch : result.mismatches) {
    const Schema* candidate = std::exchange(mismatch.schema, nullptr);
    made->mismatches.push_back({std::string(candidate->overload()), std::move(mismatch)});
  }
  *binding = made.release();
  return SCHEMACHECK_OK;
}

schemacheck_mismatch_info describe_mismatch(const schemacheck_binding::Mismatch& mismatch) {
  const CallMismatch& value = mismatch.value;
  return {.overload = to_c(mismatch.overload),
          .message = to_c(value.message),
          .kind = static_cast<schemacheck_mismatch_kind>(value.kind),
          .argument = value.argument.value_or(0),
          .parameter = value.parameter.value_or(0),
          .has_argument = value.argument.has_value(),
          .has_parameter = value.parameter.has_value()};
}

}  // namespace

schemacheck_status schemacheck_bind_call(const schemacheck_schema* schema,
                                         const schemacheck_call* call,
                                         const schemacheck_options* options,
                                         schemacheck_binding** binding) {
  clear(binding);
  const auto body = [&] {
    const Schema* const candidate = &schema->value;
    return bind_first({&candidate, 1}, *call, options, binding);
  };
  return guard(body, schema, call, binding);
}

schemacheck_status schemacheck_registry_bind_call(const schemacheck_registry* registry,
                                                  const char* name, const schemacheck_call* call,
                                                  const schemacheck_options* options,
                                                  schemacheck_binding** binding) {
  clear(binding);
  const auto body = [&] {
    return bind_first(registry->value.overloads(name), *call, options, binding);
  };
  return guard(body, registry, name, call, binding);
}

schemacheck_status schemacheck_binding_describe(const schemacheck_binding* binding,
                                                schemacheck_binding_info* info) {
  const auto make = [&]() -> schemacheck_binding_info {
    return {binding->schema ? &*binding->schema : nullptr, binding->mismatches.size()};
  };
  return produce(info, make, binding);
}

schemacheck_status schemacheck_binding_argument(const schemacheck_binding* binding, size_t index,
                                                schemacheck_bound_argument_info* info) {
  const auto items = [&] { return std::span(binding->arguments); };
  return produce_item(info, items, index, std::identity(), binding);
}

schemacheck_status schemacheck_binding_mismatch(const schemacheck_binding* binding, size_t index,
                                                schemacheck_mismatch_info* info) {
  const auto items = [&] { return std::span(binding->mismatches); };
  return produce_item(info, items, index, describe_mismatch, binding);
}

void schemacheck_binding_free(schemacheck_binding* binding) { delete binding; }

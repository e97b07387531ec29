#include <string>
#include <vector>

#include "fuzz/c_api/mirror.hpp"

namespace schemacheck::fuzz {
namespace {

bool is_same_schema(const schemacheck_schema* c, const Schema* schema) {
  if (c == nullptr || schema == nullptr) return c == nullptr && schema == nullptr;
  return same(result_of<schemacheck_schema_info>(schemacheck_schema_describe, c).text,
              schema->text());
}

/// One registry in both interfaces.
struct Registries {
  Owned<schemacheck_registry> c{result_of<schemacheck_registry*>(schemacheck_registry_new),
                                schemacheck_registry_free};
  Registry cpp;

  void add(Twins schema) {
    const bool was_added = schemacheck_registry_add(c.get(), schema.c, "lab") == SCHEMACHECK_OK;
    require(was_added == cpp.add(schema.cpp, "lab"), "C adds the same operators");
  }
};

void require_same_entries(const Registries& both) {
  require(result_of<std::size_t>(schemacheck_registry_count, both.c.get()) == both.cpp.size(),
          "C has as many operators");
  const auto require_same = [&](schemacheck_schema* copy, const Registry::Entry& entry) {
    const Owned<schemacheck_schema> got(copy, schemacheck_schema_free);
    const std::string overload(entry.schema.overload());
    const Owned<schemacheck_schema> found(
        result_of<schemacheck_schema*>(schemacheck_registry_find, both.c.get(), entry.name.c_str(),
                                       overload.c_str()),
        schemacheck_schema_free);
    require(is_same_schema(got.get(), &entry.schema) &&
                is_same_schema(found.get(), both.cpp.find(entry.name, overload)),
            "C gets the same operator");
  };
  for_each_pair<schemacheck_schema*>(both.cpp.entries(), require_same, schemacheck_registry_get,
                                     both.c.get());
}

void require_same_changes(const Registries& before, const Registries& after) {
  const Owned<schemacheck_registry_changes> c(
      result_of<schemacheck_registry_changes*>(schemacheck_registry_compare, before.c.get(),
                                               after.c.get()),
      schemacheck_registry_changes_free);
  const std::vector<OperatorChange> changes = compare(before.cpp, after.cpp);
  require(result_of<std::size_t>(schemacheck_registry_changes_count, c.get()) == changes.size(),
          "C gets as many changed operators");
  const auto require_same = [](const schemacheck_operator_change_info& info,
                               const OperatorChange& change) {
    require(same(info.name, change.name) &&
                static_cast<OperatorChange::Status>(info.status) == change.status,
            "C gets the same changed operator");
    require_same_comparison(info.comparison, change.comparison);
  };
  for_each_pair<schemacheck_operator_change_info>(changes, require_same,
                                                  schemacheck_registry_changes_get, c.get());
}

void require_same_binding(schemacheck_binding* c, const BindResult& result) {
  const Owned<schemacheck_binding> owned(c, schemacheck_binding_free);
  const Binding binding = result.binding.value_or(Binding{});
  require(
      is_same_schema(result_of<schemacheck_binding_info>(schemacheck_binding_describe, c).schema,
                     binding.schema),
      "C binds to the same schema");
  const auto require_same_filling = [](const schemacheck_bound_argument_info& info,
                                       const BoundArgument& bound) {
    require(info.uses_default ? !bound.argument : bound.argument == info.argument,
            "C fills an argument in the same way");
  };
  const auto require_same_mismatch = [](const schemacheck_mismatch_info& info,
                                        const CallMismatch& mismatch) {
    require(same(info.message, mismatch.message) &&
                static_cast<CallMismatch::Kind>(info.kind) == mismatch.kind &&
                (info.has_argument ? mismatch.argument == info.argument : !mismatch.argument),
            "C gets the same mismatch");
  };
  for_each_pair<schemacheck_bound_argument_info>(binding.arguments, require_same_filling,
                                                 schemacheck_binding_argument, c);
  for_each_pair<schemacheck_mismatch_info>(result.mismatches, require_same_mismatch,
                                           schemacheck_binding_mismatch, c);
}

/// A call of `caller` with all but its defaulted arguments, tried on `callee` and on the registry.
void require_same_calls(const Schema& caller, Twins callee, const Registries& both) {
  Call call{.results = caller.returns().size()};
  for (const Argument argument : caller.arguments()) {
    if (argument.default_value()) continue;
    call.arguments.push_back({std::string(argument.is_kwarg_only() ? argument.name() : ""),
                              torch_string(argument.type())});
  }
  std::vector<schemacheck_call_argument> arguments;
  for (const auto& [keyword, type] : call.arguments) {
    arguments.push_back({keyword.c_str(), type.c_str()});
  }
  const schemacheck_call c{arguments.data(), arguments.size(), caller.returns().size(), true};
  require_same_binding(
      result_of<schemacheck_binding*>(schemacheck_bind_call, callee.c, &c, nullptr),
      bind_call(callee.cpp, call));
  const std::string name = both.cpp.entries().front().name;
  require_same_binding(result_of<schemacheck_binding*>(schemacheck_registry_bind_call, both.c.get(),
                                                       name.c_str(), &c, nullptr),
                       bind_call(both.cpp.overloads(name), call));
}

}  // namespace

void require_same_comparison(const schemacheck_comparison* c, const Comparison& comparison) {
  const auto whole = result_of<schemacheck_comparison_info>(schemacheck_comparison_describe, c);
  require(
      whole.breaking == comparison.breaking && whole.torch_backward == comparison.torch_backward,
      "C gets the same verdict on a change");
  const auto require_same = [](const schemacheck_change_info& info, const Change& change) {
    require(same(info.message, change.message) && info.breaking == change.breaking,
            "C gets the same change");
  };
  for_each_pair<schemacheck_change_info>(comparison.changes, require_same,
                                         schemacheck_comparison_change, c);
}

void require_same_rule(std::string_view code) {
  schemacheck_rule_info found{};
  const Rule* const rule = find_rule(code);
  const schemacheck_status status = schemacheck_rule_find(std::string(code).c_str(), &found);
  require((status == SCHEMACHECK_OK) == (rule != nullptr), "C knows the same rules",
          schemacheck_status_message(status));
  if (rule == nullptr) return;
  const auto position = static_cast<std::size_t>(rule - rules().data());
  require(schemacheck_rule_count() == rules().size() && same(found.summary, rule->summary) &&
              same(result_of<schemacheck_rule_info>(schemacheck_rule_get, position).code, code),
          "C gets the same rule");
}

void require_same_registries(Twins base, Twins other) {
  Registries before;
  before.add(base);
  Registries after;
  after.add(other);
  after.add(base);
  require_same_entries(after);
  require_same_changes(before, after);
  require_same_calls(other.cpp, base, after);
}

}  // namespace schemacheck::fuzz

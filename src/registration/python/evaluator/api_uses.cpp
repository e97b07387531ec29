#include "registration/python/evaluator/api_uses.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "registration/api_use.hpp"
#include "registration/python/evaluator/hint_faults.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// The name in the table of releases, or empty.
std::string api_name_of(Value value) {
  const auto* method = as<Method>(value);
  if (method == nullptr) return std::string(torch::api_name(external_name(value)));
  if (!is<LibraryObject, OperatorObject>(method->self)) return {};
  return fmt::format("{}.{}", is<LibraryObject>(method->self) ? "Library" : "CustomOpDef",
                     method->name);
}

}  // namespace

void ApiUses::check_api_name(std::string_view name, Location where) {
  if (interpreter_.is_silent() || !is_lacking(name, torch_)) return;
  if (auto refusal = refuse_api_use(name, where, torch_, recorder_.release_guard(where)))
    recorder_.add(*std::move(refusal));
}

void ApiUses::note_look_up(Value found, Location where) {
  if (is<External, Method>(found)) check_api_name(api_name_of(found), where);
}

void ApiUses::note_call(Value callee, const Module& module, Syntax call) {
  if (!is<External, Method, Union>(callee) || interpreter_.is_silent()) return;
  // A name may be PyTorch's function or a stand-in, but not either of two of PyTorch's.
  const std::vector<Value> choices =
      is<Union>(callee) ? as<Union>(callee)->values : std::vector{callee};
  std::vector<std::string> functions;
  for (const Value one : choices) {
    const bool is_moved = external_name(one) == "torch._library.infer_schema.infer_schema";
    const std::string name = is_moved ? "library.infer_schema" : api_name_of(one);
    if (torch::releases_with(name)) functions.push_back(name);
  }
  if (functions.size() != 1) return;
  const std::string& function = functions.front();
  // `custom_op` and `triton_op` say themselves what must be passed by position or by keyword.
  const bool has_own_checks = function.ends_with("_op");
  bool has_mutates_args = has_own_checks;
  for (const Syntax argument : call.arguments()) {
    const std::string_view keyword = argument.is(Kind::Keyword) ? argument.name().text() : "";
    has_mutates_args =
        has_mutates_args || keyword == "mutates_args" || argument.is(Kind::DoubleStarred);
    if (keyword.empty() || (has_own_checks && is_one_of(keyword, {"name", "fn"}))) continue;
    check_api_name(fmt::format("{}({}=)", function, keyword), module.locate(argument.name()));
  }
  const Location where = module.locate(call.callee());
  const auto needing = torch::releases_with(function + "(mutates_args!)");
  if (has_mutates_args || !needing ||
      !schema::overlaps(*needing, recorder_.release_guard(where).narrow(torch_)))
    return;
  recorder_.add(make_refusal(Refusal::Kind::Form, where,
                             "the call lacks the keyword `mutates_args`",
                             "pass `mutates_args=()` if the function writes nothing"));
}

}  // namespace schemacheck::registration::python::evaluator

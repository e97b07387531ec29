#include "project/effects/survey.hpp"

#include <algorithm>
#include <cstddef>

#include "extract/body.hpp"
#include "torch/outside_functions.hpp"
#include "torch/tensor_methods.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr std::size_t max_functions_surveyed = 16;

enum class Called : std::uint8_t { Aten, Printer, Other };

Called kind_of_outside(const extract::Function& caller, const extract::Target& target) {
  using enum torch::Outside::Role;
  if (target.op) return target.op->library.name == "aten" ? Called::Aten : Called::Other;
  const torch::Outside outside = caller.language == support::Language::Python
                                     ? torch::outside_python_function(target.outside)
                                     : torch::outside_cpp_function(target.outside);
  if (outside.role == Prints) return Called::Printer;
  return outside.role == Unknown || outside.role == Writes ? Called::Other : Called::Aten;
}

/// Whether the functions, or those of the project that they call, call something of that kind.
template <typename Test>
bool calls_any(std::vector<const extract::Function*> functions, Test is_wanted) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    const extract::Function& function = *functions[next];
    const extract::Body* body = next < max_functions_surveyed ? function.body() : nullptr;
    if ((body == nullptr || function.takes_pointers) && is_wanted(Called::Other)) return true;
    if (body == nullptr) continue;
    for (const extract::Node& node : body->nodes) {
      const bool is_stream =
          node.step == extract::Step::Global && (node.name == "cout" || node.name == "cerr");
      const bool takes_address = node.step == extract::Step::Field &&
                                 torch::tensor_use(node.name) >= torch::TensorUse::Pointer;
      if ((is_stream && is_wanted(Called::Printer)) || (takes_address && is_wanted(Called::Other)))
        return true;
      if (node.step != extract::Step::Call) continue;
      const extract::Node& callee = body->nodes[body->operands_of(node)[0]];
      if (callee.step == extract::Step::Field) continue;
      static const extract::Target unknown;
      const extract::Target& target =
          callee.step == extract::Step::Global ? body->resolve(callee) : unknown;
      if (target.functions.empty() && is_wanted(kind_of_outside(function, target))) return true;
      for (const extract::Function* called : target.functions) {
        if (std::ranges::count(functions, called) == 0) functions.push_back(called);
      }
    }
  }
  return false;
}

}  // namespace

bool uses_only_aten(const std::vector<const extract::Function*>& kernels) {
  return !calls_any(kernels, [](Called called) { return called != Called::Aten; });
}

bool acts_outside(const std::vector<const extract::Function*>& kernels) {
  return calls_any(kernels, [](Called called) { return called == Called::Printer; });
}

}  // namespace schemacheck::project::effects

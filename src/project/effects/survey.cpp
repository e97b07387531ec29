#include "project/effects/survey.hpp"

#include <algorithm>
#include <cstddef>

#include "registration/body.hpp"
#include "torch/outside_functions.hpp"
#include "torch/tensor_methods.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr std::size_t max_functions_surveyed = 16;

enum class Called : std::uint8_t { Aten, Printer, Other };

Called kind_of_outside(const semantic::Function& caller, const registration::Target& target) {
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
bool calls_any(std::vector<const semantic::Function*> functions, Test is_wanted) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    const semantic::Function& function = *functions[next];
    const registration::Body* body = next < max_functions_surveyed ? function.body() : nullptr;
    if ((body == nullptr || function.takes_pointers) && is_wanted(Called::Other)) return true;
    if (body == nullptr) continue;
    for (const registration::Node& node : body->nodes) {
      const bool is_stream =
          node.step == registration::Step::Global && (node.name == "cout" || node.name == "cerr");
      const bool takes_address = node.step == registration::Step::Field &&
                                 torch::tensor_use(node.name) >= torch::TensorUse::Pointer;
      if ((is_stream && is_wanted(Called::Printer)) || (takes_address && is_wanted(Called::Other)))
        return true;
      if (node.step != registration::Step::Call) continue;
      const registration::Node& callee = body->nodes[body->operands_of(node)[0]];
      if (callee.step == registration::Step::Field) continue;
      static const registration::Target unknown;
      const registration::Target& target =
          callee.step == registration::Step::Global ? body->resolve(callee) : unknown;
      if (target.functions.empty() && is_wanted(kind_of_outside(function, target))) return true;
      for (const semantic::Function* called : target.functions) {
        if (std::ranges::count(functions, called) == 0) functions.push_back(called);
      }
    }
  }
  return false;
}

}  // namespace

bool uses_only_aten(const std::vector<const semantic::Function*>& kernels) {
  return !calls_any(kernels, [](Called called) { return called != Called::Aten; });
}

bool acts_outside(const std::vector<const semantic::Function*>& kernels) {
  return calls_any(kernels, [](Called called) { return called == Called::Printer; });
}

}  // namespace schemacheck::project::effects

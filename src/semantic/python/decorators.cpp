#include "semantic/python/decorators.hpp"

#include <algorithm>

#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

using syntax::python::Passing;

/// Also as another package passes it on, such as `host.utils.triton.jit`.
bool is_from_triton(std::string_view dotted) {
  return dotted.starts_with("triton.") || dotted.find(".triton.") != std::string_view::npos;
}

/// Whether a function only ever passes its arguments on, as in `return f(ctx, *args, **kwargs)`.
bool is_forwarder(const Modules& modules, const Symbol& function) {
  const auto parameters = function.node.parameters();
  const auto rest = std::ranges::find(parameters, Passing::Rest, &Syntax::passing);
  const std::vector<Syntax> values = returned_values(function.node);
  if (rest == parameters.end() || values.empty()) return false;
  const auto named = static_cast<std::size_t>(std::distance(parameters.begin(), rest));
  return std::ranges::all_of(values, [&](Syntax value) {
    const Symbol result = modules.symbol(*function.module, value);
    return result.is == Symbol::Is::Value && result.dotted.empty() &&
           ends_in_spread(result.node, named) &&
           modules.symbol(*result.module, result.node.callee()).is == Symbol::Is::Parameter;
  });
}

/// Takes a decorator, a factory of one, and what either returns alike: each must come down to the
/// given function, a forwarder to it, or a decorator that is known.
class DecoratorJudge {
 public:
  explicit DecoratorJudge(const Modules& modules) : modules_(modules) {}

  bool keeps(const Module& module, Syntax expression, bool is_called) {
    if (++steps_ > max_steps) return false;
    return std::ranges::all_of(modules_.symbols(module, expression),
                               [&](const Symbol& symbol) { return keeps(symbol, is_called); });
  }

 private:
  static constexpr unsigned max_steps = 64;

  bool keeps(const Symbol& symbol, bool is_called) {
    // Each device's module has these.
    if (symbol.dotted.ends_with("amp.custom_fwd") || symbol.dotted.ends_with("amp.custom_bwd"))
      return true;
    if (symbol.is == Symbol::Is::External) return keeps_signature(symbol.dotted);
    if (symbol.module == nullptr) return false;
    // The methods of a `custom_op` object.
    if (!symbol.dotted.empty()) return symbol.dotted.starts_with("register_");
    if (symbol.is == Symbol::Is::Parameter) return !is_called;
    const Syntax node = symbol.node;
    if (symbol.is == Symbol::Is::Variable) {
      // One of several that are unpacked together, which must then all keep it.
      const std::vector<Syntax> path = symbol.module->tree().path_to(node.span().begin);
      const Syntax statement = path[path.size() - 3];
      return statement.is(Kind::Assign) && keeps(*symbol.module, statement.back(), is_called);
    }
    if (node.is(Kind::Tuple)) {
      return std::ranges::all_of(node.children(),
                                 [&](Syntax one) { return keeps(*symbol.module, one, true); });
    }
    if (node.is(Kind::Call)) {
      const bool is_partial =
          modules_.symbol(*symbol.module, node.callee()).is_external("functools.partial");
      return keeps(*symbol.module, is_partial ? node.argument(0) : node.callee(), true);
    }
    if (!is_any(node, {Kind::Def, Kind::Lambda})) return node.is(Kind::None);
    const std::vector<Syntax> values = returned_values(node);
    if (values.empty()) return is_called;
    return is_forwarder(modules_, symbol) || std::ranges::all_of(values, [&](Syntax value) {
             return keeps(*symbol.module, value, false);
           });
  }

  const Modules& modules_;
  unsigned steps_ = 0;
};

}  // namespace

bool keeps_signature(std::string_view external) {
  constexpr std::string_view packages[] = {
      "torch.library.",  "torch.compiler.", "torch._dynamo.", "torch.jit.",        "torch.amp.",
      "torch.cuda.amp.", "torch.fx.",       "typing.",        "typing_extensions."};
  static const support::WordSet functions(
      "abc.abstractmethod builtins.staticmethod warp.kernel warp.func "
      "functools.wraps functools.cache "
      "functools.lru_cache cutlass.cute.jit cutlass.cute.kernel cutlass.cutlass_dsl.dsl_user_op "
      "torch.compile torch.no_grad torch.enable_grad torch.inference_mode torch.autocast "
      "torch.autograd.function.once_differentiable torch.profiler.record_function "
      "torch.autograd.profiler.record_function torch.cuda.nvtx.range");
  return is_from_triton(external) || functions.contains(external) ||
         std::ranges::any_of(packages,
                             [&](std::string_view one) { return external.starts_with(one); });
}

bool keeps_signature(const Modules& modules, const Module& module, Syntax decorator) {
  return DecoratorJudge(modules).keeps(module, decorator, true);
}

bool is_triton_jit(const Modules& modules, const Module& module, Syntax decorator) {
  // A stand-in for machines without Triton is often among the symbols.
  return std::ranges::any_of(
      modules.symbols(module, decorator.is(Kind::Call) ? decorator.callee() : decorator),
      [](const Symbol& symbol) {
        return symbol.is == Symbol::Is::External && is_from_triton(symbol.dotted) &&
               last_name(symbol.dotted) == "jit";
      });
}

}  // namespace schemacheck::semantic::python

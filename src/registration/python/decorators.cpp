#include "registration/python/decorators.hpp"

#include <algorithm>

#include "registration/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

using syntax::python::Passing;

/// Also as another package passes it on, such as `host.utils.triton.jit`.
bool is_from_triton(std::string_view dotted) {
  return dotted.starts_with("triton.") || dotted.find(".triton.") != std::string_view::npos;
}

bool is_harmless_outside(std::string_view dotted) {
  constexpr std::string_view packages[] = {
      "torch.library.",  "torch.compiler.", "torch._dynamo.", "torch.jit.",        "torch.amp.",
      "torch.cuda.amp.", "torch.fx.",       "typing.",        "typing_extensions."};
  return is_from_triton(dotted) ||
         std::ranges::any_of(
             packages, [&](std::string_view package) { return dotted.starts_with(package); }) ||
         is_listed(dotted,
                   " builtins.staticmethod functools.wraps functools.cache functools.lru_cache "
                   "torch.compile"
                   " torch.no_grad torch.enable_grad torch.inference_mode torch.autocast"
                   " torch.autograd.function.once_differentiable torch.profiler.record_function"
                   " torch.autograd.profiler.record_function torch.cuda.nvtx.range ");
}

/// Whether a function only ever passes its arguments on, as in `return f(ctx, *args, **kwargs)`.
bool is_forwarder(const Modules& modules, const Meaning& function) {
  const auto parameters = parameters_of(function.node).children();
  const auto rest = std::ranges::find(parameters, Passing::Rest, &Syntax::passing);
  const std::vector<Syntax> values = returned_values(function.node);
  if (rest == parameters.end() || values.empty()) return false;
  const auto named = static_cast<std::size_t>(std::distance(parameters.begin(), rest));
  return std::ranges::all_of(values, [&](Syntax value) {
    const Meaning result = modules.meaning(*function.module, value);
    const Syntax call = result.node;
    const auto is_spread = [](Syntax argument) { return argument.is(Kind::DoubleStarred); };
    return result.is == Meaning::Is::Value && result.dotted.empty() && call.is(Kind::Call) &&
           call[named + 1].is(Kind::Starred) &&
           std::ranges::all_of(call.children(named + 2), is_spread) &&
           modules.meaning(*result.module, call[0]).is == Meaning::Is::Parameter;
  });
}

/// Takes a decorator, a factory of one, and what either returns alike: each must come down to the
/// given function, a forwarder to it, or a decorator that is known.
class DecoratorJudge {
 public:
  explicit DecoratorJudge(const Modules& modules) : modules_(modules) {}

  bool keeps(const Module& module, Syntax expression, bool is_called) {
    if (++steps_ > max_steps) return false;
    return std::ranges::all_of(modules_.meanings(module, expression),
                               [&](const Meaning& meaning) { return keeps(meaning, is_called); });
  }

 private:
  static constexpr unsigned max_steps = 64;

  bool keeps(const Meaning& meaning, bool is_called) {
    // Each device's module has these.
    if (meaning.dotted.ends_with("amp.custom_fwd") || meaning.dotted.ends_with("amp.custom_bwd"))
      return true;
    if (meaning.is == Meaning::Is::Outside) return is_harmless_outside(meaning.dotted);
    if (meaning.module == nullptr) return false;
    // The methods of a `custom_op` object.
    if (!meaning.dotted.empty()) return meaning.dotted.starts_with("register_");
    if (meaning.is == Meaning::Is::Parameter) return !is_called;
    const Syntax node = meaning.node;
    if (meaning.is == Meaning::Is::Variable) {
      // One of several that are unpacked together, which must then all keep it.
      const std::vector<Syntax> path = meaning.module->tree().path_to(node.span().begin);
      const Syntax statement = path[path.size() - 3];
      return statement.is(Kind::Assign) && keeps(*meaning.module, statement.back(), is_called);
    }
    if (node.is(Kind::Tuple)) {
      return std::ranges::all_of(node.children(),
                                 [&](Syntax one) { return keeps(*meaning.module, one, true); });
    }
    if (node.is(Kind::Call)) {
      const bool is_partial =
          modules_.meaning(*meaning.module, node[0]).is_outside("functools.partial");
      return keeps(*meaning.module, node[is_partial ? 1 : 0], true);
    }
    if (!is_any(node, {Kind::Def, Kind::Lambda})) return node.is(Kind::None);
    const std::vector<Syntax> values = returned_values(node);
    if (values.empty()) return is_called;
    return is_forwarder(modules_, meaning) || std::ranges::all_of(values, [&](Syntax value) {
             return keeps(*meaning.module, value, false);
           });
  }

  const Modules& modules_;
  unsigned steps_ = 0;
};

}  // namespace

bool keeps_signature(const Modules& modules, const Module& module, Syntax decorator) {
  return DecoratorJudge(modules).keeps(module, decorator, true);
}

bool is_triton_jit(const Modules& modules, const Module& module, Syntax decorator) {
  // A stand-in for machines without Triton is often among the meanings.
  return std::ranges::any_of(
      modules.meanings(module, decorator.is(Kind::Call) ? decorator[0] : decorator),
      [](const Meaning& meaning) {
        return meaning.is == Meaning::Is::Outside && is_from_triton(meaning.dotted) &&
               last_name(meaning.dotted) == "jit";
      });
}

}  // namespace schemacheck::registration::python

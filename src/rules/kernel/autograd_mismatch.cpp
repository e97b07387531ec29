#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "registration/context_use.hpp"
#include "rules/kernel/backwards.hpp"
#include "rules/kernel/name_order.hpp"
#include "rules/names.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule autograd_mismatch_rule{
    .code = "autograd-mismatch",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary =
        "A `setup_context` or a backward that does not fit the operator, or what the other saved",
    .harm =
        "Inference works, and training raises: `setup_context` and the backward run only when an "
        "input requires a gradient. Values that are unpacked in another order give wrong gradients "
        "in silence.",
    .bad = R"py(# ops.py
torch.library.define("lab::scale", "(Tensor x, float gain, bool clip) -> Tensor")
def setup(ctx, inputs, output): x, ctx.gain = inputs
def backward(ctx, grad): return grad * ctx.gain, None, None
torch.library.register_autograd("lab::scale", backward, setup_context=setup))py",
    .good = R"py(# ops.py
torch.library.define("lab::scale", "(Tensor x, float gain, bool clip) -> Tensor")
def setup(ctx, inputs, output): x, ctx.gain, clip = inputs
def backward(ctx, grad): return grad * ctx.gain, None, None
torch.library.register_autograd("lab::scale", backward, setup_context=setup))py",
    .limits =
        "It checks `register_autograd` and subclasses of `autograd.Function` in Python. If "
        "`save_for_backward` is called in several places, the backward must fit one of them. An "
        "attribute of `ctx` need only be set on one path. `ctx` is not checked once it is stored, "
        "or passed to a function that cannot be followed. An input of an `autograd.Function` "
        "counts as a number only if its type hint says so, and another input gets `None`.",
};

namespace {

using registration::ContextUse;
using registration::Unpacking;
using support::quote;

/// A backward with the functions that prepare its `ctx`, of an operator or an `autograd.Function`.
class BackwardCheck {
 public:
  BackwardCheck(const std::string& owner, Reporter& reporter)
      : owner_(quote(owner)), reporter_(reporter) {}

  /// An input, for a gradient's sake.
  struct Input {
    std::string name;
    bool is_number = false;
    support::Location where{};
  };

  std::vector<Input> inputs;

  /// PyTorch calls a registered `setup_context` with keywords.
  bool takes_keywords(const semantic::Function& setup, bool has_keyword_only) {
    using Kind = semantic::Parameter::Kind;
    std::vector<std::string_view> open{"ctx", "inputs", "keyword_only_inputs", "output"};
    if (!has_keyword_only) std::erase(open, "keyword_only_inputs");
    const std::string wanted = fmt::to_string(fmt::join(open, ", "));
    const semantic::Parameter* stranger = nullptr;
    for (const semantic::Parameter& parameter : setup.parameters) {
      if (parameter.kind == Kind::KeywordRest) open.clear();
      const bool is_filled =
          parameter.kind != Kind::PositionalOnly && std::erase(open, parameter.name) > 0;
      if (!is_filled && !parameter.has_default && parameter.kind < Kind::Rest &&
          stranger == nullptr)
        stranger = &parameter;
    }
    if (open.empty() && stranger == nullptr) return true;
    report(stranger != nullptr ? stranger->where : setup.parameters_where, "`setup_context`",
           open.empty()
               ? fmt::format("requires {}, which PyTorch does not pass", quote(stranger->name))
               : fmt::format("cannot take {} by keyword", quote(open.front())))
        .kind("keyword")
        .help(fmt::format("name its parameters `{}`", wanted));
    return false;
  }

  void check_inputs(const semantic::Function& setup, std::string_view parameter,
                    support::Location source) {
    Unpacking given{.count = inputs.size(), .where = source};
    for (const Input& input : inputs) given.names.push_back(input.name);
    compare(registration::unpackings_of(setup, parameter), {given}, "`setup_context`", "input");
  }

  void check_outputs(const semantic::Function& setup, std::size_t count, support::Location source) {
    compare(registration::unpackings_of(setup, "output"), {{.count = count, .where = source}},
            "`setup_context`", "result");
  }

  /// `help` is for a `ctx` that nothing prepares.
  void check_context(const ContextUse& forward, const semantic::Function& backward,
                     const std::string& help = {}) {
    if (forward.escapes || project::arity_of(backward).most == 0) return;
    const ContextUse used = registration::use_of_context(backward, backward.parameters[0].name);
    if (used.escapes) return;
    if (!forward.saves.empty()) {
      compare(used.loads, forward.saves, "backward", "saved tensor");
    } else if (!used.loads.empty() && used.loads.front().count > 0) {
      report(used.loads.front().where, "backward", "takes saved tensors, but nothing saves any")
          .kind("saved-count")
          .help(help);
      return;
    }
    for (const auto& [name, where] : used.read_attributes) {
      if (forward.set_attributes.contains(name) || used.set_attributes.contains(name)) continue;
      report(where, "backward", fmt::format("reads `ctx.{}`, which nothing sets", name))
          .kind("attribute")
          .help(help);
      return;
    }
  }

  /// Nothing enforces a hint, so it counts only beside another input that goes without a gradient.
  void check_gradients(const std::vector<analysis::Returned>& returns, bool are_hints) {
    using Kind = analysis::Returned::Kind;
    for (const analysis::Returned& returned : returns) {
      // With another count the places mean little, and `gradient-count` has the finding.
      if (returned.kind != Kind::Tuple || !returned.elements ||
          returned.elements->size() != inputs.size())
        continue;
      bool is_sure = !are_hints;
      for (std::size_t i = 0; i < inputs.size(); ++i)
        is_sure |= !inputs[i].is_number && (*returned.elements)[i] == Kind::None;
      for (std::size_t i = 0; is_sure && i < inputs.size(); ++i) {
        if (!inputs[i].is_number || (*returned.elements)[i] != Kind::Tensor) continue;
        report(returned.where, "backward",
               fmt::format("returns a gradient for {}, which is no tensor", quote(inputs[i].name)))
            .kind("gradient-place")
            .also(inputs[i].where, "the input")
            .help("return the gradients in the order of the inputs, with `None` for each number");
        return;
      }
    }
  }

 private:
  Report report(support::Location where, std::string_view part, const std::string& fault) {
    return reporter_.report(where, fmt::format("the {} of {} {}", part, owner_, fault));
  }

  /// Each unpacking must fit one of the tuples that it may be given.
  void compare(const std::vector<Unpacking>& taken, const std::vector<Unpacking>& given,
               std::string_view part, std::string_view noun) {
    for (const Unpacking& one : taken) {
      const auto has_length = [&](const Unpacking& tuple) {
        return tuple.is_open ? one.is_open || one.count >= tuple.count : one.fits(tuple.count);
      };
      const auto swap_with = [&](const Unpacking& tuple) {
        return first_swap(one.names, tuple.names);
      };
      const auto fits = [&](const Unpacking& tuple) {
        return has_length(tuple) && !swap_with(tuple);
      };
      if (std::ranges::any_of(given, fits)) continue;
      const auto like = std::ranges::find_if(given, has_length);
      const Unpacking& tuple = like == given.end() ? given.front() : *like;
      const std::optional<std::size_t> at = swap_with(tuple);
      report(one.where, part,
             at ? fmt::format("takes the {} {} as its {}", noun, quote(tuple.names[*at]),
                              quote(one.names[*at]))
                : fmt::format("gets {}{}, but {}", tuple.is_open ? "at least " : "",
                              support::counted(tuple.count, noun), one.in_words()))
          .kind(at                   ? "order"
                : part == "backward" ? "saved-count"
                                     : "count")
          .also(tuple.where, fmt::format("the {}s", noun));
      return;
    }
  }

  std::string owner_;
  Reporter& reporter_;
};

void check_registered(const project::Project& project, const project::Operator& op,
                      const project::Binding& binding, const semantic::Function& backward,
                      Reporter& reporter) {
  if (op.is_from_registry() || op.schema->is_vararg()) return;
  BackwardCheck check(op.name.display(), reporter);
  const bool is_exact = op.origin() != registration::Origin::Signature;
  for (const Argument argument : op.schema->arguments()) {
    if (argument.is_kwarg_only()) break;
    const TypeKind kind = base_type(argument.type()).kind();
    check.inputs.push_back({std::string(argument.name()),
                            is_exact && kind != TypeKind::Tensor && kind != TypeKind::Any,
                            op.locate(argument.span())});
  }
  check.check_gradients(gradients_of(project, backward, &op), false);
  if (!binding->setup_contexts)
    return check.check_context({}, backward, "pass `setup_context=` to `register_autograd`");
  for (const semantic::Function* setup : *binding->setup_contexts) {
    if (setup->is_disguised || setup->is_method ||
        !check.takes_keywords(*setup, check.inputs.size() < op.schema->arguments().size())) {
      continue;
    }
    check.check_inputs(*setup, "inputs", op.locate(op.schema->arguments_span()));
    if (const std::size_t results = op.schema->returns().size(); results > 1 && is_exact)
      check.check_outputs(*setup, results, op.locate(op.schema->returns_span()));
    // Of several, each may go with another backward.
    if (binding->setup_contexts->size() > 1) continue;
    ContextUse prepared = registration::use_of_context(*setup, "ctx");
    for (Unpacking& saved : prepared.saves) {
      if (saved.spread == "inputs") saved = {saved.count + check.inputs.size(), false, saved.where};
    }
    check.check_context(prepared, backward);
  }
}

void check_function(const project::Project& project, const registration::AutogradFunction& function,
                    Reporter& reporter) {
  const semantic::Function* const setup =
      function.has_setup_context ? function.setup_context : function.forward;
  const project::Arity taken = project::arity_of(*function.forward);
  if (function.forward->language != support::Language::Python || setup == nullptr ||
      setup->is_disguised || project::arity_of(*setup).most == 0) {
    return;
  }
  BackwardCheck check(function.name, reporter);
  for (std::size_t i = function.has_setup_context ? 0 : 1; i < taken.most; ++i) {
    const semantic::Parameter& input = function.forward->parameters[i];
    check.inputs.push_back(
        {input.name, is_one_of(input.type.spelling, {"int", "float", "bool", "str"}), input.where});
  }
  check.check_gradients(gradients_of(project, *function.backward), true);
  if (function.has_setup_context && !taken.is_open && project::arity_of(*setup).most > 1)
    check.check_inputs(*setup, setup->parameters[1].name, function.forward->parameters_where);
  check.check_context(registration::use_of_context(*setup, setup->parameters[0].name),
                      *function.backward);
}

}  // namespace

void check_autograd_mismatch(const project::Project& project, Reporter& reporter) {
  for_each_backward(project,
                    [&](const auto&... parts) { check_registered(project, parts..., reporter); });
  for_each_autograd_function(
      project, [&](const auto& function) { check_function(project, function, reporter); });
}

}  // namespace schemacheck::detail::rules

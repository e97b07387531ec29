#include "registration/python/targets.hpp"

#include <algorithm>

#include "semantic/python/classes.hpp"
#include "semantic/python/decorators.hpp"
#include "semantic/python/operators.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

using semantic::python::Lineage;
using semantic::python::NamedOperator;

std::string outside_name(std::string_view dotted) {
  constexpr std::string_view builtins = "builtins.";
  if (dotted.starts_with(builtins)) return std::string(dotted.substr(builtins.size()));
  // A host project passes Triton on under its usual short name.
  constexpr std::string_view language = ".tl.";
  const std::size_t at = dotted.find(language);
  if (at == std::string_view::npos) return std::string(dotted);
  return "triton.language." + std::string(dotted.substr(at + language.size()));
}

class TargetFinder {
 public:
  explicit TargetFinder(const Modules& modules) : modules_(modules) {}

  void add(const Module& module, Syntax expression) {
    if (++steps_ > max_steps) {
      is_partial_ = true;
      return;
    }
    for (const Symbol& symbol : modules_.symbols(module, expression)) {
      if (std::optional<NamedOperator> op = operator_of(modules_, module, expression, symbol)) {
        is_partial_ |= op->is_attribute || target_.op.has_value();
        target_.op = std::move(op->name);
      } else {
        add(symbol);
      }
    }
  }

  Target result() && {
    // A stand-in for machines without Triton never runs.
    if (target_.outside.starts_with("triton.")) return {.outside = std::move(target_.outside)};
    return is_partial_ ? Target() : std::move(target_);
  }

 private:
  static constexpr unsigned max_steps = 32;

  void add(const Symbol& symbol) {
    const Syntax node = symbol.node;
    if (symbol.is == Symbol::Is::External) {
      is_partial_ |= !target_.outside.empty();
      if (target_.outside.empty()) target_.outside = outside_name(symbol.dotted);
    } else if (symbol.is == Symbol::Is::Class) {
      add_class(symbol);
    } else if (symbol.dotted.empty() && is_any(node, {Kind::Def, Kind::Lambda})) {
      target_.functions.push_back(&symbol.module->function(node));
    } else if (symbol.dotted.empty() && node.is(Kind::Call) &&
               wraps_first_argument(*symbol.module, node)) {
      add(*symbol.module, node[1]);
    } else if (!node.is(Kind::None)) {
      is_partial_ = true;
    }
  }

  /// As `torch.compile(f)`, `triton.autotune(...)(f)` and `partial(f, size=1)` do.
  [[nodiscard]] bool wraps_first_argument(const Module& module, Syntax call) const {
    const auto is_keyword = [](Syntax argument) { return argument.is(Kind::Keyword); };
    return call.size() > 1 && std::ranges::all_of(call.children(2), is_keyword) &&
           (modules_.symbol(module, call[0]).is_external("functools.partial") ||
            keeps_signature(modules_, module, call[0]));
  }

  void add_class(const Symbol& symbol) {
    const Lineage lineage = lineage_of(modules_, symbol);
    const bool is_apply = symbol.dotted == "apply" && lineage.is_autograd_function;
    is_partial_ |= target_.is_class || (!is_apply && !symbol.dotted.empty());
    target_.is_class = true;
    if (is_apply) target_.outside = "apply";
    for (const Symbol& one : lineage.classes) {
      for (const Syntax statement : body_of(one.node).children()) {
        if (statement.is(Kind::Annotated)) target_.members.emplace_back(statement[0].text());
        if (!statement.is(Kind::Def)) continue;
        target_.methods.push_back(&one.module->function(statement));
        if (!is_apply && target_.functions.empty() && statement[0].text() == "__init__") {
          target_.functions.push_back(target_.methods.back());
        }
      }
    }
  }

  const Modules& modules_;
  Target target_;
  unsigned steps_ = 0;
  bool is_partial_ = false;  // it may also be something that `target_` does not tell
};

}  // namespace

Target target_of(const Modules& modules, const Module& module, Syntax name) {
  TargetFinder finder(modules);
  finder.add(module, name);
  return std::move(finder).result();
}

}  // namespace schemacheck::registration::python

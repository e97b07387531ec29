#include "ir/python/targets.hpp"

#include <algorithm>

#include "semantic/python/classes.hpp"
#include "semantic/python/decorators.hpp"
#include "semantic/python/operators.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::ir::python {
namespace {

using semantic::python::Lineage;
using semantic::python::Symbol;
using syntax::python::Kind;

Functions method_in(const Lineage& lineage, std::string_view name) {
  for (const Symbol& one : lineage.classes) {
    for (const Syntax statement : one.node.body().children()) {
      if (statement.is(Kind::Def) && statement.name().text() == name)
        return {&one.module->function(statement)};
    }
  }
  return {};
}

class TargetFinder {
 public:
  explicit TargetFinder(const Modules& modules) : modules_(modules) {}

  void add(const Module& module, Syntax expression) {
    is_partial_ |= ++steps_ > max_steps;
    if (steps_ > max_steps) return;
    const semantic::python::Symbols symbols = modules_.symbols(module, expression);
    for (const Symbol& symbol : symbols) {
      if (auto op = operator_of(modules_, module, expression, symbol)) {
        is_partial_ |= op->is_attribute || target_.op.has_value();
        target_.op = std::move(op->name);
      } else {
        add(symbol, symbols.size() == 1);
      }
    }
  }

  Target result() && {
    // A stand-in for machines without Triton never runs.
    if (!target_.externals.empty() && target_.externals[0].starts_with("triton."))
      return {.externals = {std::move(target_.externals[0])}};
    if (!target_.functions.empty()) target_.externals.clear();
    return is_partial_ ? Target() : std::move(target_);
  }

 private:
  static constexpr unsigned max_steps = 32;

  void add(const Symbol& symbol, bool is_alone) {
    const Syntax node = symbol.node;
    const bool is_whole = symbol.dotted.empty();
    if (symbol.is == Symbol::Is::External) {
      target_.externals.push_back(symbol.dotted);
    } else if (symbol.is == Symbol::Is::Class) {
      add_class(symbol);
    } else if (is_any(node, {Kind::Def, Kind::Lambda}) &&
               (is_whole || symbol.dotted == "fn" || symbol.dotted == "__wrapped__")) {
      // A decorator keeps the function under those names.
      target_.functions.push_back(&symbol.module->function(node));
      target_.takes_context =
          std::ranges::any_of(node.is(Kind::Def) ? node.decorators() : syntax::python::Nodes(),
                              [](Syntax one) { return one.is_name("classmethod"); });
    } else if (is_whole && node.is(Kind::Call) && wraps_first_argument(*symbol.module, node)) {
      add(*symbol.module, node.argument(0));
    } else if (symbol.dotted.find('.') == std::string::npos && is_alone &&
               symbol.is == Symbol::Is::Value && !node.is(Kind::None)) {
      const bool is_table = symbol.is_global && node.is(Kind::Dict);
      target_.value = lower(modules_, *symbol.module, node, is_table ? symbol.name : "");
      target_.method = symbol.dotted;
    } else if (!node.is(Kind::None)) {
      is_partial_ = true;
    }
  }

  /// As `torch.compile(f)` and `triton.autotune(...)(f)` do.
  [[nodiscard]] bool wraps_first_argument(const Module& module, Syntax call) const {
    const auto is_keyword = [](Syntax argument) { return argument.is(Kind::Keyword); };
    return call.argument(0) && std::ranges::all_of(call.children(2), is_keyword) &&
           keeps_signature(modules_, module, call.callee());
  }

  void add_class(const Symbol& symbol) {
    const Lineage lineage = lineage_of(modules_, symbol);
    const bool is_apply = symbol.dotted == "apply" && lineage.is_autograd_function;
    is_partial_ |=
        target_.is_class || !target_.functions.empty() || (!is_apply && !symbol.dotted.empty());
    target_.functions = method_in(lineage, is_apply ? "forward" : "__init__");
    // The constructor of a dataclass passes its fields on to this.
    is_partial_ |=
        !is_apply && target_.functions.empty() && !method_in(lineage, "__post_init__").empty();
    target_.takes_context = is_apply && method_in(lineage, "setup_context").empty();
    if (is_apply) target_.backwards = method_in(lineage, "backward");
    target_.is_class = !is_apply;
    for (auto one = lineage.classes.rbegin(); one != lineage.classes.rend(); ++one) {
      for (const Syntax statement : one->node.body().children()) {
        if (statement.is(Kind::Annotated)) target_.fields.emplace_back(statement.target().text());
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

Functions methods_named(const Module& module, std::string_view name) {
  Functions all;
  for (const semantic::python::Assignment& global : module.globals().assignments()) {
    if (!global.node.is(Kind::Class)) continue;
    std::ranges::copy(method_in({{{.module = &module, .node = global.node}}}, name),
                      std::back_inserter(all));
  }
  return all;
}

Functions methods_of(const Modules& modules, const Module& module, Syntax name,
                     std::string_view method) {
  const Symbol symbol = modules.symbol(module, name);
  if (symbol.is != Symbol::Is::Class || !symbol.dotted.empty()) return {};
  return method_in(lineage_of(modules, symbol), method);
}

}  // namespace schemacheck::ir::python

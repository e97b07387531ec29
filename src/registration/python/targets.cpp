#include "registration/python/targets.hpp"

#include <algorithm>

#include "registration/python/classes.hpp"
#include "registration/python/decorators.hpp"
#include "registration/python/operators.hpp"
#include "registration/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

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
    for (const Meaning& meaning : modules_.meanings(module, expression)) {
      if (std::optional<NamedOperator> op = operator_of(modules_, module, expression, meaning)) {
        is_partial_ |= op->is_attribute || target_.op.has_value();
        target_.op = std::move(op->name);
      } else {
        add(meaning);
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

  void add(const Meaning& meaning) {
    const Syntax node = meaning.node;
    if (meaning.is == Meaning::Is::Outside) {
      is_partial_ |= !target_.outside.empty();
      if (target_.outside.empty()) target_.outside = outside_name(meaning.dotted);
    } else if (meaning.is == Meaning::Is::Class) {
      add_class(meaning);
    } else if (meaning.dotted.empty() && is_any(node, {Kind::Def, Kind::Lambda})) {
      target_.functions.push_back(&meaning.module->function(node));
    } else if (meaning.dotted.empty() && node.is(Kind::Call) &&
               wraps_first_argument(*meaning.module, node)) {
      add(*meaning.module, node[1]);
    } else if (!node.is(Kind::None)) {
      is_partial_ = true;
    }
  }

  /// As `torch.compile(f)`, `triton.autotune(...)(f)` and `partial(f, size=1)` do.
  [[nodiscard]] bool wraps_first_argument(const Module& module, Syntax call) const {
    const auto is_keyword = [](Syntax argument) { return argument.is(Kind::Keyword); };
    return call.size() > 1 && std::ranges::all_of(call.children(2), is_keyword) &&
           (modules_.meaning(module, call[0]).is_outside("functools.partial") ||
            keeps_signature(modules_, module, call[0]));
  }

  void add_class(const Meaning& meaning) {
    const Lineage lineage = lineage_of(modules_, meaning);
    const bool is_apply = meaning.dotted == "apply" && lineage.is_autograd_function;
    is_partial_ |= target_.is_class || (!is_apply && !meaning.dotted.empty());
    target_.is_class = true;
    if (is_apply) target_.outside = "apply";
    for (const Meaning& one : lineage.classes) {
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

#include "registration/python/uses.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "registration/python/calls.hpp"
#include "semantic/python/classes.hpp"
#include "semantic/python/guards.hpp"
#include "semantic/python/operators.hpp"
#include "semantic/python/resolver.hpp"
#include "support/search.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

using semantic::python::Guards;
using semantic::python::is_conditional;
using semantic::python::is_presence_test;
using semantic::python::Lineage;
using semantic::python::NamedOperator;
using semantic::python::Probes;
using semantic::python::Resolver;

Path outward(Path path) { return path.first(path.size() - 1); }

/// Widens the path from a name to the whole dotted name that it is part of.
Path whole_name(Path path) {
  for (;; path = outward(path)) {
    const Syntax outer = outward(path).back();
    const bool is_getattr = outer.is(Kind::Call) && outer.callee().is_name("getattr") &&
                            outer.argument(0) == path.back();
    if (!outer.is(Kind::Attribute) && !is_getattr) return path;
  }
}

bool is_callee(Path path) {
  const Syntax outer = outward(path).back();
  return outer.is(Kind::Call) && outer.callee() == path.back();
}

/// The span of the enclosing statement, without the block that it may open.
Span head_of_statement(Path path) {
  const auto block =
      std::find_if(path.rbegin(), path.rend(), [](Syntax node) { return node.is(Kind::Block); });
  const Syntax statement = *(block - 1);
  if (statement.kind() < Kind::If) return statement.span();
  return {(statement.is(Kind::If) ? *(block - 2) : statement).span().begin, path.back().span().end};
}

class UseFinder {
 public:
  UseFinder(const Modules& modules, const Module& module, const Probes& probes, Facts& facts)
      : modules_(modules), module_(module), guards_(modules, module, probes), facts_(facts) {}

  void read_mention(Syntax name) {
    const std::vector<Syntax> nodes = module_.tree().path_to(name.span().begin);
    if (nodes.back() != name || steps_ > max_steps) return;
    Path path = whole_name(nodes);
    const Syntax outer = outward(path).back();
    if (outer.is(Kind::Class)) return read_class(outer);
    // What a function looks up may be a namespace or an operator.
    if (!read_name(path) && is_callee(path) && is_lookup(outer))
      read_name(whole_name(outward(path)));
  }

 private:
  static constexpr std::size_t max_steps = 2'000'000;

  /// Records the uses of a dotted name, and returns whether it names an operator.
  bool read_name(Path path) {
    const Syntax name = path.back();
    const Syntax outer = outward(path).back();
    const bool is_asked =
        outer.is(Kind::Call) && outer.callee().is_name("hasattr") && outer.argument(0) == name;
    if (name.is(Kind::Name) && !is_callee(path) && !is_asked && !is_sampled(path)) return false;
    if (!seen_.insert(name.id()).second) return true;
    Resolver resolver(modules_);
    Symbols symbols = resolver.expression(module_, name);
    steps_ += resolver.steps();
    if (is_asked) return read_hasattr(path, symbols), true;
    std::erase_if(symbols, [](const Symbol& one) { return one.node.is(Kind::None); });
    // The condition around the call may also decide which of the operators the variable holds.
    if (symbols.size() > 1 && is_conditional(path) && name.is(Kind::Name)) return true;
    bool is_operator = false;
    for (const Symbol& symbol : symbols) {
      if (symbol.is == Symbol::Is::Class && symbol.dotted == "apply" && is_callee(path))
        read_apply(outward(path), symbol);
      std::optional<NamedOperator> op = operator_of(modules_, module_, name, symbol);
      is_operator |= op.has_value();
      if (op) add_use(path, *std::move(op));
    }
    return is_operator;
  }

  void read_hasattr(Path path, const Symbols& owners) {
    const Syntax call = outward(path).back();
    const std::optional<std::string_view> attribute =
        syntax::python::plain_string(call.argument(1));
    for (const Symbol& owner : owners) {
      if (!attribute || owner.is != Symbol::Is::External) continue;
      std::optional<NamedOperator> op =
          operator_of(modules_, module_, call, modules_.member(owner, *attribute));
      if (op) add_use(outward(path), *std::move(op));
    }
  }

  bool imports_namesake(const std::string& space) {
    const auto is_namesake = [&](const Assignment& one) {
      if (one.form != Assignment::Form::Import) return false;
      const Syntax import = one.statement.is(Kind::Import) ? one.node : one.statement;
      if (!support::contains(import.path()[0].text(), space)) return false;
      const Symbol package = modules_.imported(module_, import);
      return package.is == Symbol::Is::External && !package.is_generated;
    };
    const auto [known, is_new] = namesakes_.try_emplace(space);
    if (is_new)
      known->second =
          !space.empty() && std::ranges::any_of(module_.globals().assignments(), is_namesake);
    return known->second;
  }

  [[nodiscard]] bool is_sampled(Path path) const {
    const Syntax outer = outward(path).back();
    return outer.argument(0) == path.back() && is_opcheck(modules_, module_, outer);
  }

  void add_use(Path path, NamedOperator op) {
    const Syntax name = path.back();
    const Syntax outer = outward(path).back();
    const bool is_sample = !op.is_attribute && is_sampled(path);
    const bool is_call = is_sample || (is_callee(path) && !op.is_attribute);
    if (!is_call && !op.is_spelt) return;
    const bool is_patched = outer.is(Kind::Assign) && outer.back() != name;
    OperatorUse use{
        .op = std::move(op.name),
        .is_spelt = op.is_spelt,
        .where = module_.locate(is_call ? outer : name),
        .callee = module_.locate(name),
        .statement = {module_.file(), head_of_statement(is_call ? outward(path) : path)},
        .is_call = is_call,
        .is_sample = is_sample,
        .is_guarded = is_patched || is_presence_test(name) || guards_.is_guarded(path),
        .may_raise = guards_.may_raise(path),
        .is_scripted = guards_.is_scripted(path)};
    use.imports_namesake = imports_namesake(use.op.library.name);
    if (is_sample) {
      use.calls = samples_of_opcheck(modules_, module_, outward(path));
    } else if (is_call) {
      use.calls = arguments_of_call(modules_, module_, outward(path));
      use.results = unpacking_of(module_, outward(path));
    }
    facts_.uses.push_back(std::move(use));
  }

  [[nodiscard]] const Function* method(const Symbol& of_class, std::string_view name) const {
    const Symbol found = modules_.member(
        {.is = Symbol::Is::Class, .module = of_class.module, .node = of_class.node}, name);
    // A `classmethod` takes its class before `ctx`.
    const auto takes_class = [](Syntax decorator) { return decorator.is_name("classmethod"); };
    return found.is == Symbol::Is::Function && found.dotted.empty() &&
                   std::ranges::none_of(found.node.decorators(), takes_class)
               ? &found.module->function(found.node)
               : nullptr;
  }

  void read_class(Syntax node) {
    const Symbol symbol{.is = Symbol::Is::Class, .module = &module_, .node = node};
    const Lineage lineage = lineage_of(modules_, symbol);
    if (!lineage.is_autograd_function) return;
    // A class that defines neither method is checked at the base class that does.
    const Scope& scope = module_.scope_of(node);
    if (scope.find("forward").empty() && scope.find("backward").empty()) return;
    const bool has_setup_context =
        modules_.member(symbol, "setup_context").dotted != "setup_context";
    facts_.autograd_functions.push_back({std::string(node.name().text()), method(symbol, "forward"),
                                         method(symbol, "backward"), has_setup_context,
                                         method(symbol, "setup_context")});
  }

  void read_apply(Path path, const Symbol& of_class) {
    const Syntax call = path.back();
    const auto is_plain = [](Syntax argument) {
      return !is_any(argument, {Kind::Starred, Kind::DoubleStarred, Kind::Keyword});
    };
    if (!std::ranges::all_of(call.arguments(), is_plain) || guards_.may_raise(path) ||
        !lineage_of(modules_, of_class).is_autograd_function) {
      return;
    }
    if (const Function* forward = method(of_class, "forward")) {
      facts_.autograd_applies.push_back({forward, module_.locate(call), call.size() - 1});
    }
  }

  const Modules& modules_;
  const Module& module_;
  Guards guards_;
  Facts& facts_;
  std::size_t steps_ = 0;                   // of resolving, in the whole file
  std::unordered_set<std::uint32_t> seen_;  // the ids of whole names
  std::map<std::string, bool> namesakes_;
};

}  // namespace

void add_uses(const Modules& modules, const Callers& callers, FileId file, Facts& facts) {
  const std::vector<Syntax> names = callers.candidates(file);
  if (names.empty()) return;
  const Module& module = modules.module(file);
  const Probes probes(module, names, callers.flags(file));
  UseFinder finder(modules, module, probes, facts);
  for (const Syntax name : names) finder.read_mention(name);
}

}  // namespace schemacheck::registration::python

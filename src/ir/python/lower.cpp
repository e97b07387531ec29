#include "ir/python/lower.hpp"

#include <algorithm>
#include <set>

#include "ir/python/lowering.hpp"
#include "ir/python/targets.hpp"
#include "syntax/python/lexer.hpp"

namespace schemacheck::ir::python {
namespace {

using semantic::python::Assignment;

constexpr std::uint32_t max_code_bytes = 1 << 20;

class PythonBody final : public Body {
 public:
  PythonBody(const Modules& modules, const Module& module)
      : Body(modules.snapshot().clock(), support::Language::Python),
        modules_(modules),
        module_(module) {}

  /// Python's names are cheap to look up.
  [[nodiscard]] std::string spelling(std::int64_t global) const override {
    const Target& target = resolve(global);
    return target.externals.size() == 1 ? target.externals[0] : std::string();
  }

 private:
  [[nodiscard]] Syntax node(std::int64_t global) const {
    return module_.tree().node(static_cast<std::uint32_t>(global));
  }
  [[nodiscard]] Target find_target(std::int64_t global) const override {
    return target_of(modules_, module_, node(global));
  }
  [[nodiscard]] Functions find_methods(std::int64_t global, std::string_view name) const override {
    return global >= 0 ? methods_of(modules_, module_, node(global), name)
                       : methods_named(module_, name);
  }

  const Modules& modules_;
  const Module& module_;
};

/// Leaves out the parameters that the decorator of the function which returns this one fills.
void drop_allocated(Lowering& lowering, Syntax function) {
  const Syntax outer = lowering.module.scope_around(function).owner();
  if (!outer.is(Kind::Def) || !function.is(Kind::Def)) return;
  const std::vector<std::int64_t>& allocated = lowering.module.function(outer).allocated;
  const auto is_it = [&](Syntax value) { return value.is_name(function.name().text()); };
  if (allocated.empty() || std::ranges::none_of(returned_values(outer), is_it)) return;
  std::vector<Parameter>& all = lowering.build.routine().parameters;
  const std::int64_t count = std::ssize(all);
  for (std::int64_t at = count - 1; at >= 0; --at) {
    if (std::ranges::count(allocated, at) + std::ranges::count(allocated, at - count) > 0)
      all.erase(all.begin() + at);
  }
}

/// `defaults` has a node or null for each parameter. Gives the routine's number.
std::size_t add_routine(Lowering& lowering, Syntax function,
                        const std::function<const Node*(std::size_t)>& default_at) {
  Builder& build = lowering.build;
  const std::size_t number = build.begin_routine();
  const Scope& inner = lowering.module.scope_of(function);
  for (const semantic::Parameter& given : lowering.module.function(function).parameters) {
    const std::size_t position = build.routine().parameters.size();
    const std::string_view name = function.parameters()[position].name().text();
    const Parameter parameter{.slot = lowering.slots[{&inner, name}] = build.add_slot(),
                              .name = name,
                              .kind = given.kind,
                              .default_value = given.has_default ? default_at(position) : nullptr};
    build.routine().parameters.push_back(parameter);
  }
  const Scope* outer = std::exchange(lowering.scope, &inner);
  const bool outer_yields =
      std::exchange(lowering.has_yield, function.op() == syntax::python::Op::Async);
  const Node* code = function.is(Kind::Def)
                         ? lower_block(lowering, function.body())
                         : lower_return(lowering, function.body(), lowering.at(function.body()));
  List statements;
  // Each call of an inner function has its own variables.
  const std::size_t parameter_count = build.routine().parameters.size();
  const Slot first_own = parameter_count == 0 ? 0 : build.routine().parameters.back().slot + 1;
  for (auto own = lowering.slots.lower_bound({&inner, {}});
       number > 0 && own != lowering.slots.end() && own->first.first == &inner; ++own) {
    if (own->second >= first_own)
      statements.push_back(build.declare(build.local(own->second), Builder::arbitrary()));
  }
  // A generator gives an object, and runs only as far as its consumer asks.
  if (std::exchange(lowering.has_yield, outer_yields))
    code = build.add({Op::Finally}, {build.when(Builder::arbitrary(), code),
                                     build.add({Op::Return}, {Builder::arbitrary()})});
  statements.push_back(code);
  if (number > 0) drop_allocated(lowering, function);
  lowering.scope = outer;
  build.end_routine(build.block(statements));
  return number;
}

}  // namespace

const Scope* Lowering::home_of(Syntax name) const {
  const Scope& home = scope->home_of(name.text());
  const Span span = home.owner().span();
  if (home.parent() == nullptr || span.begin < code.span().begin || span.end > code.span().end)
    return nullptr;
  const auto is_static = [&](const Assignment& assignment) {
    return assignment.form == Assignment::Form::Import ||
           (assignment.form == Assignment::Form::Value && is_module(assignment.node)) ||
           (assignment.form == Assignment::Form::Definition &&
            (assignment.node.is(Kind::Class) || module.function(assignment.node).takes_pointers));
  };
  const std::span<const Assignment> assignments = home.find(name.text());
  return assignments.size() <= semantic::python::max_reaching &&
                 std::ranges::all_of(assignments, is_static)
             ? nullptr
             : &home;
}

bool Lowering::is_module(Syntax value) const {
  return syntax::python::is_lookup(value) &&
         modules.symbol(module, value).is == semantic::python::Symbol::Is::Module;
}

const Node* Lowering::local(const Scope& home, Syntax name) {
  const auto [entry, is_new] = slots.try_emplace({&home, name.text()});
  if (is_new) entry->second = build.add_slot();
  return build.local(entry->second, at(name), name.text());
}

const Node* Lowering::temporary(const Node* value, List& statements) {
  const Node* variable = build.local(build.add_slot(), value->where);
  statements.push_back(build.declare(variable, value));
  return variable;
}

const Node* Lowering::unread(Syntax node, std::string_view what) {
  List spelt;
  std::set<Slot> seen;
  const std::string_view text = node.text();
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && syntax::python::is_name_part(text[end]);) ++end;
    const std::string_view word = text.substr(begin, end - begin);
    const auto known = slots.find({&scope->home_of(word), word});
    if (known != slots.end() && seen.insert(known->second).second)
      spelt.push_back(build.local(known->second, at(node), word));
  }
  return build.unknown(at(node), what, spelt);
}

const Node* lower_inner_function(Lowering& lowering, Syntax function) {
  List statements;
  List defaults;  // which are evaluated now, and not at each call
  for (const Syntax parameter : function.parameters()) {
    const Syntax value = parameter.default_value();
    defaults.push_back(value ? lowering.temporary(lower_expression(lowering, value), statements)
                             : nullptr);
  }
  const std::size_t number =
      add_routine(lowering, function, [&](std::size_t position) { return defaults[position]; });
  statements.push_back(lowering.build.add(
      {Op::Lambda, 0, lowering.at(function), static_cast<std::int64_t>(number)}));
  return lowering.build.block(statements);
}

std::unique_ptr<const Body> lower(const semantic::python::Function& function) {
  const Syntax node = function.node();
  if (node.span().size() > max_code_bytes) return nullptr;
  auto body = std::make_unique<PythonBody>(function.modules(), function.module());
  Lowering lowering{function.modules(), function.module(), node, Builder(*body),
                    &function.module().scope_around(node)};
  add_routine(lowering, node, [&](std::size_t position) {
    return lower_expression(lowering, node.parameters()[position].default_value());
  });
  return body;
}

std::unique_ptr<const Body> lower(const Modules& modules, const Module& module, Syntax expression,
                                  std::string_view table) {
  if (expression.span().size() > max_code_bytes / 16) return nullptr;
  auto body = std::make_unique<PythonBody>(modules, module);
  Lowering lowering{modules, module, expression, Builder(*body), &module.scope_around(expression)};
  Builder& build = lowering.build;
  const Location where = lowering.at(expression);
  build.begin_routine();
  List statements;
  const Node* value = lowering.temporary(lower_expression(lowering, expression), statements);
  syntax::python::for_each_statement(
      table.empty() ? Syntax() : module.globals().owner(), [&](Syntax statement) {
        if (!statement.is(Kind::Assign) || !statement.target().is(Kind::Subscript) ||
            !statement.target().value().is_name(table))
          return;
        const Node* item = build.add({Op::Index, 0, where}, {value, Builder::arbitrary()});
        statements.push_back(
            build.assign(where, item, lower_expression(lowering, statement.back())));
      });
  statements.push_back(build.add({Op::Return, 0, where}, {value}));
  build.end_routine(build.block(statements));
  return body;
}

}  // namespace schemacheck::ir::python

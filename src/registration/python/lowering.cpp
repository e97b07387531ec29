#include "registration/python/lowering.hpp"

#include <algorithm>
#include <set>

#include "registration/python/targets.hpp"
#include "syntax/python/lexer.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

constexpr std::uint32_t max_function_bytes = 1 << 20;

class PythonBody final : public Body {
 public:
  PythonBody(const Modules& modules, const Module& module)
      : Body(modules.snapshot().clock()), modules_(modules), module_(module) {}

 private:
  [[nodiscard]] Target find_target(std::uint32_t global) const override {
    return target_of(modules_, module_, module_.tree().node(global));
  }

  const Modules& modules_;
  const Module& module_;
};

}  // namespace

std::unique_ptr<const Body> lower(const Modules& modules, const Module& module, Syntax function) {
  auto body = std::make_unique<PythonBody>(modules, module);
  if (function.span().size() > max_function_bytes || !Lowering(module, function, *body).run())
    return nullptr;
  return body;
}

Lowering::Lowering(const Module& module, Syntax function, Body& body)
    : module_(module), function_(function), body_(body), scope_(&module.scope_of(function)) {}

bool Lowering::run() {
  for (const Syntax parameter : parameters_of(function_).children()) {
    slots_[{scope_, parameter[0].text()}] = body_.slot_count++;
    if (!is_any(parameter[2], {Kind::True, Kind::False, Kind::None, Kind::Number, Kind::String}))
      continue;
    const NodeId value = expression(parameter[2]);
    if (body_.nodes[value].step != Step::Literal) continue;
    body_.defaults.push_back(add(Step::Assign, parameter, {local(*scope_, parameter[0]), value}));
  }
  body_.root = function_block(function_);
  return !is_past_limit_;
}

NodeId Lowering::add(Step step, Syntax place, const Operands& operands, std::string_view name) {
  return body_.add({.step = step, .name = name, .where = module_.locate(place)}, operands);
}

NodeId Lowering::local(const Scope& scope, Syntax name) {
  const auto [entry, is_new] = slots_.try_emplace({&scope, name.text()}, body_.slot_count);
  if (is_new) ++body_.slot_count;
  return body_.add({.step = Step::Local,
                    .index = entry->second,
                    .name = name.text(),
                    .where = module_.locate(name)});
}

/// Null for a name from outside the function, and for one that can be looked up like those: an
/// import, a class or a Triton kernel.
const Scope* Lowering::home_of_local(Syntax name) const {
  const Scope& home = scope_->home_of(name.text());
  const Span span = home.owner().span();
  if (home.parent() == nullptr || span.begin < function_.span().begin ||
      span.end > function_.span().end)
    return nullptr;
  const auto is_static = [&](const Assignment& assignment) {
    return assignment.form == Assignment::Form::Import ||
           (assignment.form == Assignment::Form::Definition &&
            (assignment.node.is(Kind::Class) || module_.function(assignment.node).takes_pointers));
  };
  const std::span<const Assignment> assignments = home.find(name.text());
  return assignments.size() <= max_reaching && std::ranges::all_of(assignments, is_static) ? nullptr
                                                                                           : &home;
}

/// Code that is not followed may do anything with the variables that it spells.
NodeId Lowering::unread(Syntax node) {
  Operands spelt;
  std::set<Slot> seen;
  const std::string_view text = node.text();
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && syntax::python::is_name_part(text[end]);) ++end;
    const std::string_view word = text.substr(begin, end - begin);
    const auto known = slots_.find({&scope_->home_of(word), word});
    if (known == slots_.end() || !seen.insert(known->second).second) continue;
    spelt.push_back(body_.add({.step = Step::Local,
                               .index = known->second,
                               .name = word,
                               .where = module_.locate(node)}));
  }
  return add(Step::Unknown, node, spelt);
}

syntax::python::Nodes Lowering::nested(syntax::python::Nodes nodes) {
  is_past_limit_ |= nodes.size() > max_nested;
  return is_past_limit_ ? syntax::python::Nodes() : nodes;
}

NodeId Lowering::inner_function(Syntax function) {
  const Scope& inner = module_.scope_of(function);
  Operands steps;
  Operands parts;
  for (const Syntax parameter : parameters_of(function).children()) {
    if (parameter[2])
      steps.push_back(
          add(Step::Assign, parameter, {local(inner, parameter[0]), expression(parameter[2])}));
    parts.push_back(local(inner, parameter[0]));
    if (parameter.passing() < syntax::python::Passing::Rest) continue;
    const bool is_keywords = parameter.passing() == syntax::python::Passing::KeywordRest;
    parts.back() = add(Step::Spread, parameter, {parts.back()}, is_keywords ? "**" : "*");
  }
  const Scope* outer = std::exchange(scope_, &inner);
  parts.push_back(function_block(function));
  scope_ = outer;
  steps.push_back(add(Step::Lambda, function, parts));
  return steps.size() == 1 ? steps.front() : add(Step::Block, function, steps);
}

NodeId Lowering::function_block(Syntax function) {
  const Syntax body = body_of(function);
  if (function.is(Kind::Def)) return block(body);
  return add(Step::Block, body, {add(Step::Return, body, {expression(body)})});
}

}  // namespace schemacheck::registration::python

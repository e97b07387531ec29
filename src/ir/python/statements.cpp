#include <algorithm>

#include "ir/python/lowering.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::ir::python {
namespace {

const Node* assignment(Lowering& lowering, Syntax node) {
  List statements;
  const Node* value = lower_expression(lowering, node.value());
  if (node.targets().size() > 1) value = lowering.temporary(value, statements);
  for (const Syntax target : node.targets())
    statements.push_back(
        lowering.build.assign(lowering.at(node), lower_expression(lowering, target), value));
  return statements.size() == 1 ? statements[0] : lowering.build.block(statements);
}

const Node* if_statement(Lowering& lowering, Syntax node) {
  List parts;
  for (const Syntax arm : node.children()) {
    if (arm.condition()) parts.push_back(lower_expression(lowering, arm.condition()));
    parts.push_back(lower_block(lowering, arm.body()));
  }
  if (parts.size() % 2 == 0) parts.push_back(Builder::arbitrary());
  return lowering.build.if_chain(parts);
}

const Node* loop(Lowering& lowering, Syntax node) {
  Builder& build = lowering.build;
  const auto otherwise = [&] { return lower_block(lowering, node.otherwise()); };
  if (node.is(Kind::While)) {
    build.begin_loop();
    return build.end_loop({Op::Loop, detail(Testing::Before), lowering.at(node)},
                          {lower_expression(lowering, node.condition()),
                           lower_block(lowering, node.body()), Builder::arbitrary()},
                          otherwise);
  }
  const Node* items = lower_expression(lowering, node.iterable());
  const Node* element = build.local(build.add_slot());
  build.begin_loop();
  const Node* head =
      build.assign(lowering.at(node.target()), lower_expression(lowering, node.target()), element);
  return build.end_loop(
      {Op::Each, 0, lowering.at(node)},
      {element, items, build.block(List{head, lower_block(lowering, node.body())})}, otherwise);
}

bool changes_defaults(const semantic::python::Symbol& callee, Syntax call) {
  const auto turns_off = [](Syntax argument) {
    return argument.is(Kind::Keyword) && argument.value().text() == "False";
  };
  return callee.is_external("torch.device") ||
         (callee.dotted.starts_with("torch.") && callee.dotted.ends_with(".autocast") &&
          std::ranges::none_of(call.arguments(), turns_off));
}

bool sets_defaults(const Lowering& lowering, Syntax call) {
  return call.is(Kind::Call) && lowering.modules.symbol(lowering.module, call.callee())
                                    .dotted.starts_with("torch.set_default_");
}

const Node* with_statement(Lowering& lowering, Syntax node) {
  Builder& build = lowering.build;
  List statements;
  bool suppresses = false;
  for (const Syntax item : node.with_items()) {
    const Syntax manager = item.value();
    if (manager.is(Kind::Call)) {
      const semantic::python::Symbol callee =
          lowering.modules.symbol(lowering.module, manager.callee());
      suppresses |= callee.is_external("contextlib.suppress");
      if (changes_defaults(callee, manager))
        statements.push_back(build.unknown(lowering.at(item), other_defaults, {}));
    }
    const Node* value = lower_expression(lowering, manager);
    // What `__enter__` gives is not followed.
    statements.push_back(build.unknown(lowering.at(item), "a context manager", List{value}));
    if (item.target())
      statements.push_back(build.assign(
          lowering.at(item), lower_expression(lowering, item.target()), Builder::arbitrary()));
  }
  const Node* inside = lower_block(lowering, node.body());
  statements.push_back(
      suppresses ? build.add({Op::Try}, {inside, Builder::arbitrary(), Builder::arbitrary()})
                 : inside);
  return build.block(statements);
}

/// Any handler may take the exception, or none.
const Node* try_statement(Lowering& lowering, Syntax node) {
  Builder& build = lowering.build;
  const Node* attempt = lower_block(lowering, node.body());
  List handlers;
  for (const Syntax handler : node.handlers()) {
    const Node* named = handler.name() ? build.assign(lowering.at(handler),
                                                      lower_expression(lowering, handler.name()),
                                                      Builder::arbitrary())
                                       : Builder::arbitrary();
    handlers.insert(
        handlers.end(),
        {Builder::arbitrary(), build.block(List{named, lower_block(lowering, handler.body())})});
  }
  if (!handlers.empty()) {
    handlers.push_back(build.add({Op::Raise}));
    attempt = build.add(
        {Op::Try}, {attempt, build.if_chain(handlers), lower_block(lowering, node.otherwise())});
  }
  return node.finally() ? build.add({Op::Finally}, {attempt, lower_block(lowering, node.finally())})
                        : attempt;
}

/// Whether the subject matches. The names that a pattern captures are assigned on the way.
const Node* matches(Lowering& lowering, Syntax pattern, const Node* subject) {
  Builder& build = lowering.build;
  const Location where = lowering.at(pattern);
  if (pattern.is(Kind::Name))
    return build.block(List{pattern.is_name("_")
                                ? Builder::arbitrary()
                                : build.assign(where, lower_expression(lowering, pattern), subject),
                            build.constant(Literal::Bool, 1)});
  if (is_any(pattern, {Kind::Number, Kind::String, Kind::True, Kind::False, Kind::None,
                       Kind::Attribute, Kind::Unary}))
    return build.binary(Operator::Equal, where, subject, lower_expression(lowering, pattern));
  if (pattern.is(Kind::Binary))
    return build.add({Op::Or}, {matches(lowering, pattern.left(), subject),
                                matches(lowering, pattern.right(), subject)});
  List statements;
  const auto capture = [&](const auto& self, Syntax part) -> void {
    if (part.is(Kind::Name) && !part.is_name("_"))
      statements.push_back(
          build.assign(where, lower_expression(lowering, part), Builder::arbitrary()));
    if (part.is(Kind::Attribute)) return;
    for (const Syntax inner : part.children(is_any(part, {Kind::Call, Kind::Keyword}) ? 1 : 0))
      self(self, inner);
  };
  capture(capture, pattern);
  if (statements.empty()) return Builder::arbitrary();
  statements.push_back(build.unknown(where, "a pattern", List{subject}));
  return build.block(statements);
}

const Node* match_statement(Lowering& lowering, Syntax node) {
  Builder& build = lowering.build;
  List statements;
  const Node* subject = lowering.temporary(lower_expression(lowering, node.value()), statements);
  List parts;
  for (const Syntax one : node.children(1)) {
    const Node* test = matches(lowering, one.value(), subject);
    if (one.condition())
      test = build.add({Op::And}, {test, lower_expression(lowering, one.condition())});
    parts.insert(parts.end(), {test, lower_block(lowering, one.body())});
  }
  parts.push_back(Builder::arbitrary());
  statements.push_back(build.if_chain(parts));
  return build.block(statements);
}

const Node* statement(Lowering& lowering, Syntax node) {
  Builder& build = lowering.build;
  const Location where = lowering.at(node);
  const auto lowered = [&](Syntax part) { return lower_expression(lowering, part); };
  switch (node.kind()) {
    case Kind::Expression:
      if (sets_defaults(lowering, node.value())) return build.unknown(where, other_defaults, {});
      return node.value().is(Kind::String) ? Builder::arbitrary() : lowered(node.value());
    case Kind::Assign: return assignment(lowering, node);
    case Kind::Annotated:
      return node.value() ? build.assign(where, lowered(node.target()), lowered(node.value()))
                          : Builder::arbitrary();
    case Kind::Augmented:
      return build.add({Op::Update, detail(operator_of(node.op())), where},
                       {lowered(node.target()), lowered(node.value())});
    case Kind::Return: return lower_return(lowering, node.value(), where);
    case Kind::Raise: return build.add({Op::Raise, 0, where});
    case Kind::Assert:
      return build.when(lowered(node.condition()), Builder::arbitrary(),
                        build.add({Op::Raise, 0, where}));
    case Kind::Break:
    case Kind::Continue: {
      const Node* jump = build.leave(node.is(Kind::Continue));
      return jump != nullptr ? jump : Builder::arbitrary();
    }
    case Kind::Delete: {
      if (const Syntax item = node.back();
          node.size() == 1 && item.is(Kind::Subscript) && !item.back().is(Kind::Slice)) {
        const Node* pop = build.add({Op::Method, detail(Dispatch::Dynamic), where, 0, "pop"},
                                    {lowered(item.value()), Builder::arbitrary()});
        return build.add({Op::Call, 0, where}, {pop, lowered(item.back())});
      }
      List containers;
      for (const Syntax target : node.children()) {
        if (!target.is(Kind::Name))
          containers.push_back(lowered(
              is_any(target, {Kind::Subscript, Kind::Attribute}) ? target.value() : target));
      }
      return containers.empty() ? Builder::arbitrary()
                                : build.unknown(where, "a `del`", containers);
    }
    case Kind::If: return if_statement(lowering, node);
    case Kind::While:
    case Kind::For: return loop(lowering, node);
    case Kind::With: return with_statement(lowering, node);
    case Kind::Try: return try_statement(lowering, node);
    case Kind::Match: return match_statement(lowering, node);
    case Kind::Def:
      if (lowering.home_of(node.name()) == nullptr) return Builder::arbitrary();
      return build.assign(where, lowered(node.name()), lower_inner_function(lowering, node));
    case Kind::Class: return lowering.unread(node, "a class");
    case Kind::Error: return lowering.unread(node, "code that is not understood");
    default: return Builder::arbitrary();
  }
}

}  // namespace

/// Each arm of a conditional is a `return` of its own, so that a finding can point at it.
const Node* lower_return(Lowering& lowering, Syntax value, Location where) {
  Builder& build = lowering.build;
  if (value.is(Kind::Conditional)) {
    return build.add({Op::If}, {lower_expression(lowering, value.condition()),
                                lower_return(lowering, value.value(), where),
                                lower_return(lowering, value.otherwise(), where)});
  }
  const Node* result = value ? lower_expression(lowering, value) : build.constant(Literal::None);
  if (value && result->where.span.end == 0)
    result = build.add({Op::Cast, 0, lowering.at(value)}, {result});
  return build.add({Op::Return, 0, where}, {result});
}

/// An absent one is empty.
const Node* lower_block(Lowering& lowering, Syntax node) {
  List statements;
  for (const Syntax child : node.children()) statements.push_back(statement(lowering, child));
  return lowering.build.block(statements);
}

}  // namespace schemacheck::ir::python

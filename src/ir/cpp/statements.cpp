#include <algorithm>

#include "ir/cpp/lowering.hpp"

namespace schemacheck::ir::cpp {
namespace {

using tree::Kind;

/// Lowers the code of another routine, which no jump can leave.
template <typename Lower>
const Node* in_routine(Lowering& lowering, SharedBlock* block, Location where,
                       const Lower& lower_code) {
  const auto number = static_cast<std::int64_t>(lowering.build.begin_routine());
  SharedBlock* const outer_block = std::exchange(lowering.open_block, block);
  std::vector<Labels*> outer_labels = std::exchange(lowering.open_labels, {});
  lowering.build.end_routine(lower_code());
  lowering.open_labels = std::move(outer_labels);
  lowering.open_block = outer_block;
  return lowering.build.add({Op::Lambda, 0, where, number});
}

constexpr std::string_view lost_target = "a jump backwards or into a block";

/// A jump that the IR cannot express may have changed any variable.
const Node* lost_jump(Lowering& lowering, Location where) {
  List reached;
  for (const Declared& declared :
       lowering.scopes.all().last(std::min<std::size_t>(lowering.scopes.all().size(), 64))) {
    if (declared.slot && !declared.is_type) reached.push_back(lowering.build.local(*declared.slot));
  }
  lowering.is_partial = true;
  List statements{lowering.build.unknown(where, lost_target, reached)};
  // The code that runs again may assign any of them.
  for (const Node* variable : reached)
    statements.push_back(
        lowering.build.declare(variable, Builder::arbitrary(), Storage::Redeclared));
  return lowering.build.block(statements);
}

const Node* leave(Lowering& lowering, SharedBlock::Exit exit, Location where,
                  const Node* result = nullptr) {
  Builder& build = lowering.build;
  if (const Node* jump = result == nullptr ? build.leave(exit == SharedBlock::Continue) : nullptr)
    return jump;
  SharedBlock* const block = lowering.open_block;
  if (block == nullptr)
    return result != nullptr ? build.add({Op::Return, 0, where}, {result}) : Builder::arbitrary();
  block->uses[exit] = true;
  return build.block(
      List{result != nullptr ? build.assign(where, build.local(block->result), result)
                             : Builder::arbitrary(),
           build.assign(where, build.local(block->exit), build.constant(Literal::Integer, exit)),
           build.add({Op::Return, 0, where}, {Builder::arbitrary()})});
}

/// Braces fill the function's result, if that is a class inside its own.
const Node* returned(Lowering& lowering, Children children) {
  const tree::Node& braces = lowering.at(children[0]);
  const auto type =
      lowering.function == nullptr
          ? lowering.inner_names.end()
          : std::ranges::find(lowering.inner_names, lowering.function->result.spelling);
  if (braces.kind != Kind::Braces || type == lowering.inner_names.end() ||
      &lowering.build.routine() != &lowering.body.routines[0])
    return lowering.expressions(children)[0];
  Token name = *braces.token;
  name.text = *type;
  name.kind = syntax::cpp::TokenKind::Word;
  List parts = lowering.expressions(lowering.children(braces));
  parts.insert(parts.begin(), lower_global(lowering, {&name, 1}, name));
  return lowering.build.add({Op::Call, detail(CallForm::Braces), name.where()}, parts);
}

const Node* jump(Lowering& lowering, const Token& target) {
  if (target.is_any({"break", "continue"}))
    return leave(lowering, target.is("break") ? SharedBlock::Break : SharedBlock::Continue,
                 target.where());
  for (const Labels* labels : lowering.open_labels) {
    for (const auto& [name, label] : labels->ahead) {
      if (name == target.text) return lowering.build.jump(label);
    }
  }
  // The path does not go on from here, and what it returns in the end is not known.
  return lowering.build.block(List{lost_jump(lowering, target.where()),
                                   leave(lowering, SharedBlock::Return, target.where(),
                                         lowering.build.unknown(target.where(), lost_target, {}))});
}

/// The statements of one block lie side by side, also those in the arms of an `#if`, so that a jump
/// can reach a label in any of them.
class BlockLowering {
 public:
  BlockLowering(Lowering& lowering, const Node* subject)
      : lowering_(lowering), build_(lowering.build) {
    labels_.subject = subject;
  }

  List run(Children children) {
    find_labels(children, 0);
    lowering_.open_labels.push_back(&labels_);
    add_all(children, 0);
    lowering_.open_labels.pop_back();
    return std::move(statements_);
  }
  Labels& labels() { return labels_; }

 private:
  static constexpr int max_depth = 16;

  void find_labels(Children children, int depth) {
    for (const tree::NodeId id : children) {
      const tree::Node& node = lowering_.at(id);
      if (node.kind == Kind::Label && labels_.ahead.size() < 64)
        labels_.ahead.emplace_back(node.token->text, build_.add_label());
      if (is_flattened(node, depth)) find_labels(lowering_.children(node), depth + 1);
    }
  }

  static bool is_flattened(const tree::Node& node, int depth) {
    return (node.kind == Kind::Sequence || node.kind == Kind::Arms) && depth < max_depth;
  }

  void add_all(Children children, int depth) {
    for (const tree::NodeId id : children) {
      const tree::Node& node = lowering_.at(id);
      if (is_flattened(node, depth)) {
        node.kind == Kind::Arms ? add_arms(lowering_.children(node), depth + 1)
                                : add_all(lowering_.children(node), depth + 1);
      } else if (node.kind == Kind::Case && labels_.subject != nullptr) {
        add_case(node);
      } else if (node.kind == Kind::Label) {
        const auto own = std::ranges::find(labels_.ahead, node.token->text,
                                           &std::pair<std::string_view, std::uint32_t>::first);
        if (own == labels_.ahead.end()) continue;
        statements_.push_back(build_.label(own->second));
        labels_.ahead.erase(own);
      } else {
        statements_.push_back(lowering_.lower(id));
      }
    }
  }

  void add_arms(Children arms, int depth) {
    const std::uint32_t end = build_.add_label();
    ++labels_.open_arms;
    for (const tree::NodeId& arm : arms.first(arms.size() - 1)) {
      const std::uint32_t next = build_.add_label();
      statements_.push_back(build_.when(Builder::arbitrary(), build_.jump(next)));
      add_all({&arm, 1}, depth);
      statements_.insert(statements_.end(), {build_.jump(end), build_.label(next)});
    }
    add_all(arms.last(1), depth);
    --labels_.open_arms;
    statements_.push_back(build_.label(end));
  }

  void add_case(const tree::Node& node) {
    const std::uint32_t label = build_.add_label();
    statements_.push_back(build_.label(label));
    if (node.child_count == 0 && labels_.open_arms == 0) {
      labels_.otherwise = label;
      return;
    }
    const Node* test = node.child_count == 0
                           ? Builder::arbitrary()
                           : build_.binary(Operator::Equal, node.token->where(), labels_.subject,
                                           lowering_.lower(lowering_.children(node)[0]));
    if (labels_.open_arms > 0) test = build_.add({Op::And}, {test, Builder::arbitrary()});
    labels_.tests.push_back(build_.when(test, build_.jump(label)));
  }

  Lowering& lowering_;
  Builder& build_;
  Labels labels_;
  List statements_;
};

const Node* block(Lowering& lowering, Children children) {
  return lowering.scopes.scoped([&] {
    return lowering.build.block(BlockLowering(lowering, nullptr).run(children), Scoping::Scope);
  });
}

const Node* switch_statement(Lowering& lowering, Children children) {
  Builder& build = lowering.build;
  const Node* subject = build.local(build.add_slot());
  List statements{build.declare(subject, lowering.lower(children[0]))};
  const tree::Node& inside = lowering.at(children[1]);
  // What stands before the first label can only be a macro that makes labels.
  const Children inner = lowering.children(inside);
  lowering.is_partial |= inside.kind == Kind::Block && !inner.empty() &&
                         lowering.at(inner[0]).token->looks_like_macro();
  build.begin_switch();
  BlockLowering cases(lowering, subject);
  const List arms =
      cases.run(inside.kind == Kind::Block ? lowering.children(inside) : children.subspan(1));
  const std::uint32_t end = build.end_switch();
  statements.insert(statements.end(), cases.labels().tests.begin(), cases.labels().tests.end());
  statements.push_back(build.jump(cases.labels().otherwise.value_or(end)));
  statements.insert(statements.end(), arms.begin(), arms.end());
  statements.push_back(build.label(end));
  return build.block(statements, Scoping::Scope);
}

template <typename Lower>
const Node* shared(Lowering& lowering, const tree::Node& braces, const Lower& lower_code) {
  Builder& build = lowering.build;
  const Location where = braces.token->where();
  SharedBlock& block = lowering.shared_blocks[&braces];
  if (block.call == nullptr) {
    block.exit = build.add_slot();
    block.result = build.add_slot();
    block.call = build.add({Op::Call, 0, where}, {in_routine(lowering, &block, where, lower_code)});
  }
  if (std::ranges::count(block.uses, true) == 0) return block.call;
  const Node* exit = build.local(block.exit);
  const Node* result = build.local(block.result);
  List statements{build.declare(exit, build.constant(Literal::Integer, SharedBlock::End)),
                  build.declare(result, Builder::arbitrary()), block.call};
  for (const SharedBlock::Exit way :
       {SharedBlock::Break, SharedBlock::Continue, SharedBlock::Return}) {
    if (!block.uses[way]) continue;
    statements.push_back(build.when(
        build.binary(Operator::Equal, where, exit, build.constant(Literal::Integer, way)),
        leave(lowering, way, where, way == SharedBlock::Return ? result : nullptr)));
  }
  return build.block(statements);
}

const Node* loop(Lowering& lowering, const tree::Node& node, Children children) {
  Builder& build = lowering.build;
  build.begin_loop();
  const Node* condition = build.loop_header([&] { return lowering.lower(children[0]); });
  const Node* step = build.loop_header([&] { return lowering.lower(children[2]); });
  return build.end_loop({Op::Loop, detail(node.token->is("do") ? Testing::After : Testing::Before),
                         node.token->where()},
                        {condition, lowering.lower(children[1]), step}, Builder::arbitrary);
}

const Node* range_for(Lowering& lowering, const tree::Node& node, Children children) {
  Builder& build = lowering.build;
  const Node* range = lowering.lower(children[1]);
  const Node* element = build.local(build.add_slot(), node.token->where());
  build.begin_loop();
  const tree::Node& variable = lowering.at(children[0]);
  const bool declares = variable.kind == Kind::Variable || variable.kind == Kind::Bindings;
  const Node* head =
      declares ? declare_with(lowering, variable, element)
               : build.unknown(node.token->where(), "a loop that is not understood", List{element});
  return build.end_loop({Op::Each, 0, node.token->where()},
                        {element, range, build.block(List{head, lowering.lower(children[2])})},
                        Builder::arbitrary);
}

/// Any handler may take the exception, or none.
const Node* try_block(Lowering& lowering, Children children) {
  Builder& build = lowering.build;
  const Node* attempt = lowering.lower(children[0]);
  List handlers;
  for (const tree::NodeId handler : children.subspan(1))
    handlers.insert(handlers.end(), {Builder::arbitrary(), lowering.lower(handler)});
  handlers.push_back(build.add({Op::Raise}));
  return build.add({Op::Try}, {attempt, build.if_chain(handlers), Builder::arbitrary()});
}

/// Its value is that of its last part, which in a condition may be a new variable.
const Node* sequence(Lowering& lowering, Children children) {
  if (children.size() == 1) return lowering.lower(children[0]);
  List parts;
  for (const tree::NodeId id : children) parts.push_back(lowering.lower(id));
  return lowering.build.add({Op::Block}, parts);
}

const Node* scoped_statement(Lowering& lowering, const tree::Node& node, Children children) {
  const tree::Node& last = children.empty() ? node : lowering.at(children.back());
  switch (node.kind) {
    case Kind::If: {
      List parts;
      for (const tree::NodeId id : children) parts.push_back(lowering.lower(id));
      return lowering.build.if_chain(parts);
    }
    case Kind::Switch:
      if (!last.is_shared) return switch_statement(lowering, children);
      return shared(lowering, last, [&] { return switch_statement(lowering, children); });
    case Kind::Loop: return loop(lowering, node, children);
    case Kind::RangeFor: return range_for(lowering, node, children);
    default: return try_block(lowering, children);
  }
}

}  // namespace

const Node* lower_statement(Lowering& lowering, const tree::Node& node) {
  const Children children = lowering.children(node);
  const Location where = node.token->where();
  switch (node.kind) {
    case Kind::Sequence: return sequence(lowering, children);
    case Kind::Block:
      return node.is_shared ? shared(lowering, node, [&] { return block(lowering, children); })
                            : block(lowering, children);
    case Kind::Arms: {
      List parts;
      for (const tree::NodeId arm : children)
        parts.insert(parts.end(), {Builder::arbitrary(), lowering.lower(arm)});
      parts.erase(parts.end() - 2);
      return lowering.build.if_chain(parts);
    }
    case Kind::If:
    case Kind::Switch:
    case Kind::Loop:
    case Kind::RangeFor:
    case Kind::Try:
      return lowering.scopes.scoped([&] { return scoped_statement(lowering, node, children); });
    case Kind::Case: return lost_jump(lowering, where);
    case Kind::Label: return Builder::arbitrary();
    case Kind::Jump: return jump(lowering, *node.token);
    case Kind::Return:
      return leave(lowering, SharedBlock::Return, where, returned(lowering, children));
    default: return lower_declaration(lowering, node);
  }
}

const Node* lower_lambda(Lowering& lowering, const tree::Node& node) {
  Builder& build = lowering.build;
  const Children children = lowering.children(node);
  const tree::Node& braces = lowering.at(children[2]);
  if (const auto known = lowering.shared_lambdas.find(&braces);
      known != lowering.shared_lambdas.end())
    return known->second;
  List statements;
  Scopes::Captures captures;
  for (const tree::NodeId id : lowering.children(lowering.at(children[0]))) {
    const tree::Node& capture = lowering.at(id);
    captures.copies_by_default |= capture.token->is("=");
    if (capture.child_count > 0) statements.push_back(lowering.lower(id));
    if (capture.child_count > 0 ? captures.copies_by_default
                                : capture.declarator.is_reference == captures.copies_by_default)
      captures.exceptions.push_back(capture.token->text);
  }
  // The lambdas of a macro may share a block, which must find the same variables in each.
  lowering.scopes.begin_lambda(node.token->is_in_macro ? Scopes::Captures() : std::move(captures));
  const Node* lambda = in_routine(lowering, nullptr, node.token->where(), [&] {
    for (const tree::NodeId id : lowering.children(lowering.at(children[1]))) {
      const tree::Node& given = lowering.at(id);
      const tree::Declarator declarator = given.declarator;
      const Node* default_value =
          given.child_count > 0 ? lowering.expressions(lowering.children(given))[0] : nullptr;
      const bool is_named = given.kind == Kind::Variable;
      const Declared declared{.name = is_named ? given.token->text : "",
                              .type = given.spelling,
                              .declarator = declarator};
      build.routine().parameters.push_back(
          {.slot = *lowering.scopes.enter(declared, is_named ? given.token : nullptr).slot,
           .name = declared.name,
           .kind = declarator.is_pack ? semantic::Parameter::Kind::Rest
                                      : semantic::Parameter::Kind::PositionalOnly,
           .passing =
               declarator.is_reference ? Parameter::Passing::Reference : Parameter::Passing::Value,
           .conversion = conversion_to(lowering, given),
           .default_value = default_value});
    }
    build.routine().returns_reference = node.declarator.is_reference;
    return braces.kind == Kind::Block ? block(lowering, lowering.children(braces))
                                      : lowering.lower(children[2]);
  });
  for (const auto& [variable, copy] : lowering.scopes.end_lambda())
    statements.push_back(build.declare(build.local(copy), build.local(variable)));
  statements.push_back(lambda);
  if (statements.size() > 1) lambda = build.block(statements);
  if (braces.is_shared) lowering.shared_lambdas[&braces] = lambda;
  return lambda;
}

}  // namespace schemacheck::ir::cpp

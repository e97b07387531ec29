#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/short_list.hpp"
#include "support/word_map.hpp"
#include "syntax/cpp/body/tree.hpp"

namespace schemacheck::syntax::cpp::body {

/// Reads each bracketed group apart, so that what it cannot read spoils no more than that group.
class Parser {
 public:
  Parser(Tree& tree, std::span<const std::string_view> variables);

  NodeId function_body();

 private:
  using List = support::ShortList<NodeId, 8>;
  static constexpr int max_depth = 200;

  /// The type that starts a declaration.
  struct Type {
    Tokens name;
    std::size_t end = 0;
    bool is_const = false;
    bool is_shared = false;
  };

  // statements.cpp
  List statements();
  NodeId statement();
  std::optional<NodeId> keyword_statement();
  NodeId simple_statement();
  NodeId if_chain();
  NodeId for_loop();
  NodeId try_block();
  NodeId conditional_arms();
  NodeId condition();
  NodeId assembly();
  std::optional<NodeId> label();
  void skip_statement();

  // declarations.cpp
  [[nodiscard]] std::size_t after_attributes(std::size_t index) const;
  [[nodiscard]] std::size_t after_specifiers(std::size_t index) const;
  [[nodiscard]] std::size_t after_name(std::size_t index, bool is_type) const;
  [[nodiscard]] std::size_t after_pointers(std::size_t index, Declarator& declarator) const;
  [[nodiscard]] std::optional<Type> type_at(std::size_t index) const;
  [[nodiscard]] bool has_declarator(std::size_t index) const;
  std::optional<NodeId> declaration();
  NodeId variable(const Type& type);
  NodeId bindings(Declarator declarator);
  std::optional<NodeId> initializer();
  NodeId alias();
  NodeId parameters();
  NodeId captures();
  NodeId member_initializer();

  // expressions.cpp
  List arguments(List all = {});
  NodeId argument();
  NodeId expression();
  NodeId assignment();
  NodeId binary(int least_precedence);
  NodeId unary();
  NodeId postfix(NodeId operand);
  NodeId member(NodeId object);
  void skip_launch_configuration();

  // primaries.cpp
  NodeId primary();
  NodeId name();
  NodeId named_cast();
  std::optional<NodeId> c_style_cast();
  NodeId cast(Type type, Declarator declarator, NodeId operand);
  NodeId parenthesised();
  NodeId braces();
  NodeId lambda();
  [[nodiscard]] bool opens_template_arguments(std::size_t index) const;
  [[nodiscard]] bool has_at_top(std::size_t open, std::string_view spelling) const;

  [[nodiscard]] const Token& at(std::size_t index) const {
    static constexpr Token none{};
    return index < end_ ? tree_.tokens[index] : none;
  }
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const { return at(position_ + ahead); }
  [[nodiscard]] bool at_end() const { return position_ >= end_; }
  [[nodiscard]] Tokens between(std::size_t begin, std::size_t end) const {
    return Tokens(tree_.tokens).subspan(begin, end - begin);
  }
  /// The index of what closes the group that opens at `open`.
  [[nodiscard]] std::size_t partner(std::size_t open) const {
    return open < end_ && partners_[open] != 0 ? std::min<std::size_t>(partners_[open], end_)
                                               : end_;
  }
  /// The index after the token at `index`, or after its group if it opens one.
  [[nodiscard]] std::size_t after(std::size_t index) const {
    return std::min((at(index).nesting() > 0 ? partner(index) : index) + 1, end_);
  }
  const Token& take() { return at_end() ? peek() : tree_.tokens[position_++]; }
  void skip() { position_ = after(position_); }
  bool accept(std::string_view spelling) {
    if (!peek().is(spelling)) return false;
    ++position_;
    return true;
  }

  /// Reads the inside of the group that opens here, and moves past the group.
  template <typename Read>
  auto inside(Read read) {
    const std::size_t close = partner(position_);
    const std::size_t outer_end = std::exchange(end_, close);
    take();
    auto result = read();
    end_ = outer_end;
    position_ = std::min(close + 1, end_);
    return result;
  }
  /// Reads the braces that open here, unless they repeat some that were read.
  template <typename Read>
  NodeId braced(Read read) {
    const Token& brace = peek();
    if (!brace.is_shared) return inside(read);
    if (const auto known = shared_blocks_.find(brace.text.data()); known != shared_blocks_.end()) {
      skip();
      return known->second;
    }
    tree_.is_partial |= peek(1).is(";");  // another macro has dropped the first
    const NodeId block = inside(read);
    tree_.nodes[block].is_shared = true;
    return shared_blocks_[brace.text.data()] = block;
  }
  /// Every cycle of the grammar passes through here.
  template <typename Read>
  NodeId nested(Read read) {
    if (depth_ == max_depth) return give_up();
    ++depth_;
    const NodeId node = read();
    --depth_;
    return node;
  }
  NodeId give_up();

  NodeId add(Node node, std::span<const NodeId> children = {});
  NodeId add(Kind kind, const Token& token, std::span<const NodeId> children = {}) {
    return add({.kind = kind, .token = &token}, children);
  }
  NodeId add(Kind kind, const Token& token, std::initializer_list<NodeId> children) {
    return add(kind, token, std::span(children.begin(), children.size()));
  }

  Tree& tree_;
  std::vector<std::uint32_t> partners_;
  support::WordMap<bool> variables_;                       // of any scope so far
  std::unordered_map<const char*, NodeId> shared_blocks_;  // by the text of the `{`
  std::size_t position_ = 0;
  std::size_t end_;  // of the group that is being read
  int depth_ = 0;
};

}  // namespace schemacheck::syntax::cpp::body

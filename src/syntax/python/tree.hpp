#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

#include "syntax/python/kinds.hpp"

/// The statements and expressions of Python 3.8 to 3.14.
namespace schemacheck::syntax::python {

/// No tree is higher, so a walk may recurse.
inline constexpr std::size_t max_depth = 250;
/// Of one tuple, list, set or dict.
inline constexpr std::size_t max_elements = 20'000;
/// Of one file, whose rest is then an `Error`.
inline constexpr std::size_t max_nodes = 4'000'000;

/// How a tree stores a node. The children of one lie side by side.
struct Record {
  Span span{};
  std::uint32_t first_child = 0;  // for a `Name`, its hash
  std::uint32_t child_count = 0;
  Kind kind = Kind::Absent;
  std::uint8_t detail = 0;
  std::uint8_t height = 0;
};

class Tree;
class Nodes;

/// A handle to pass by value, valid as long as its tree. By default it is `Absent`.
class Node {
 public:
  Node() = default;
  Node(const Tree* tree, const Record* record) : tree_(tree), record_(record) {}

  [[nodiscard]] Kind kind() const { return record_->kind; }
  [[nodiscard]] bool is(Kind kind) const { return record_->kind == kind; }
  explicit operator bool() const { return !is(Kind::Absent); }
  /// Without parentheses around it, except for a tuple's and a generator's.
  [[nodiscard]] Span span() const { return record_->span; }
  /// The source in `span`.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] bool is_name(std::string_view name) const {
    return is(Kind::Name) && text() == name;
  }
  /// For a `Name`, `support::short_hash_of` its text.
  [[nodiscard]] std::uint32_t hash() const { return record_->first_child; }
  /// Unique within the tree.
  [[nodiscard]] std::uint32_t id() const;

  [[nodiscard]] Op op() const { return static_cast<Op>(record_->detail); }
  [[nodiscard]] Passing passing() const { return static_cast<Passing>(record_->detail); }
  [[nodiscard]] unsigned level() const { return record_->detail; }
  /// Of a `Field`: `s`, `r` or `a`; `=` for `{x=}`; otherwise 0.
  [[nodiscard]] char conversion() const { return static_cast<char>(record_->detail); }
  [[nodiscard]] std::uint8_t detail() const { return record_->detail; }

  [[nodiscard]] std::size_t size() const { return record_->child_count; }
  /// `Absent` past the end.
  [[nodiscard]] Node operator[](std::size_t index) const;
  [[nodiscard]] Node back() const { return (*this)[size() - 1]; }
  /// The child whose span holds the byte at `offset`, or `Absent`.
  [[nodiscard]] Node child_at(std::uint32_t offset) const;
  /// All but the first `skip` and the last `drop`.
  [[nodiscard]] Nodes children(std::size_t skip = 0, std::size_t drop = 0) const;
  /// The first children, as in `const auto [target, value] = node.parts<2>()`.
  template <std::size_t Count>
  [[nodiscard]] std::array<Node, Count> parts() const {
    std::array<Node, Count> found;
    for (std::size_t index = 0; index < Count; ++index) found[index] = (*this)[index];
    return found;
  }

  // The children by name. `Kind` says which a node has.
  [[nodiscard]] Node name() const { return (*this)[is(Kind::Attribute) || is(Kind::Handler)]; }
  /// Also the operand of a `Unary`, the subject of a `Match` and the element of a `Comprehension`.
  [[nodiscard]] Node value() const;
  /// Of an `Assign`, the first.
  [[nodiscard]] Node target() const { return (*this)[is(Kind::WithItem)]; }
  [[nodiscard]] Nodes targets() const;
  [[nodiscard]] Node key() const { return (*this)[0]; }
  [[nodiscard]] Node index() const { return (*this)[1]; }
  [[nodiscard]] Node format() const { return (*this)[1]; }
  [[nodiscard]] Node pattern() const { return (*this)[0]; }
  [[nodiscard]] Node left() const { return (*this)[0]; }
  [[nodiscard]] Node right() const { return (*this)[1]; }
  [[nodiscard]] Node callee() const { return (*this)[0]; }
  [[nodiscard]] Nodes arguments() const;
  [[nodiscard]] Node argument(std::size_t position) const { return (*this)[position + 1]; }
  /// Also the guard of a `Case`.
  [[nodiscard]] Node condition() const { return (*this)[is(Kind::Conditional) || is(Kind::Case)]; }
  /// What follows `else`.
  [[nodiscard]] Node otherwise() const { return (*this)[is(Kind::For) ? 3 : 2]; }
  [[nodiscard]] Node iterable() const { return (*this)[1]; }
  [[nodiscard]] Nodes generators() const;
  /// The first `Block`, or the value of a `Lambda`.
  [[nodiscard]] Node body() const;
  [[nodiscard]] Nodes with_items() const;
  [[nodiscard]] Nodes handlers() const;
  [[nodiscard]] Node finally() const { return (*this)[3]; }
  [[nodiscard]] Node parameter_list() const { return (*this)[is(Kind::Def)]; }
  [[nodiscard]] Nodes parameters() const;
  [[nodiscard]] Node default_value() const { return (*this)[2]; }
  [[nodiscard]] Node hint() const { return (*this)[is(Kind::Def) ? 3 : 1]; }
  [[nodiscard]] Nodes decorators() const;
  [[nodiscard]] Nodes bases() const;
  [[nodiscard]] Node path() const { return (*this)[0]; }
  [[nodiscard]] Nodes aliases() const;
  [[nodiscard]] Node as_name() const { return (*this)[1]; }

  /// Unique among all trees.
  [[nodiscard]] const void* identity() const { return record_; }

  friend bool operator==(Node left, Node right) { return left.record_ == right.record_; }

 private:
  static constexpr Record absent{};

  const Tree* tree_ = nullptr;
  const Record* record_ = &absent;
};

/// Adjacent children of a node.
class Nodes {
 public:
  struct Iterator {
    using iterator_category = std::forward_iterator_tag;
    using value_type = Node;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Node;

    const Tree* tree = nullptr;
    const Record* record = nullptr;

    Node operator*() const { return {tree, record}; }
    Iterator& operator++() { return ++record, *this; }
    Iterator operator++(int) { return {tree, record++}; }
    friend bool operator==(Iterator, Iterator) = default;
  };

  Nodes() = default;
  Nodes(Iterator first, std::size_t count) : first_(first), count_(count) {}

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] Iterator end() const { return {first_.tree, first_.record + count_}; }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// `Absent` past the end.
  [[nodiscard]] Node operator[](std::size_t index) const {
    return index < count_ ? Node(first_.tree, first_.record + index) : Node();
  }

 private:
  Iterator first_;
  std::size_t count_ = 0;
};

class Tree {
 public:
  /// Takes any bytes, which must outlive the tree. After a syntax error it resumes at the next
  /// statement.
  explicit Tree(std::string_view text);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  [[nodiscard]] Node root() const { return {this, &records_.back()}; }
  [[nodiscard]] Node node(std::uint32_t id) const { return {this, &records_[id]}; }
  /// In no order. Some may lie in what was not read, and so not under the root.
  [[nodiscard]] Nodes nodes() const { return {{this, records_.data()}, records_.size()}; }
  [[nodiscard]] std::string_view text() const { return text_; }
  /// The nodes whose spans hold the byte at `offset`, from the root inwards.
  [[nodiscard]] std::vector<Node> path_to(std::uint32_t offset) const;
  /// The comments that contain `schemacheck:`.
  [[nodiscard]] const std::vector<Span>& directive_comments() const { return directive_comments_; }
  /// What was not read, because of a syntax error or a limit.
  [[nodiscard]] const std::vector<Span>& unread() const { return unread_; }

 private:
  friend class Node;

  std::string_view text_;
  std::vector<Record> records_;
  std::vector<Span> directive_comments_;
  std::vector<Span> unread_;
};

inline std::string_view Node::text() const {
  if (tree_ == nullptr) return {};
  return {tree_->text_.data() + record_->span.begin, record_->span.size()};
}

inline std::uint32_t Node::id() const {
  return static_cast<std::uint32_t>(record_ - tree_->records_.data());
}

inline Node Node::operator[](std::size_t index) const {
  if (index >= size()) return {};
  return {tree_, tree_->records_.data() + record_->first_child + index};
}

inline Nodes Node::children(std::size_t skip, std::size_t drop) const {
  if (skip + drop >= size()) return {};
  return {{tree_, tree_->records_.data() + record_->first_child + skip}, size() - skip - drop};
}

inline Node Node::value() const {
  const bool is_last = is(Kind::Pair) || is(Kind::Keyword) || is(Kind::Walrus) ||
                       (kind() >= Kind::Assign && kind() <= Kind::TypeAlias);
  return is_last ? back() : (*this)[0];
}

inline Node Node::body() const {
  if (is(Kind::Try)) return (*this)[0];
  if (is(Kind::With)) return back();
  return (*this)[is(Kind::Lambda) || is(Kind::Arm) || is(Kind::While) ? 1 : 2];
}

inline Nodes Node::targets() const { return children(0, 1); }
inline Nodes Node::arguments() const { return children(1); }
inline Nodes Node::generators() const { return children(1); }
inline Nodes Node::with_items() const { return children(0, 1); }
inline Nodes Node::handlers() const { return (*this)[1].children(); }
inline Nodes Node::parameters() const { return parameter_list().children(); }
inline Nodes Node::decorators() const { return (*this)[is(Kind::Def) ? 4 : 3].children(); }
inline Nodes Node::bases() const { return (*this)[1].children(); }
inline Nodes Node::aliases() const { return children(is(Kind::ImportFrom)); }

}  // namespace schemacheck::syntax::python

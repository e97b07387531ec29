#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/cpp/stream.hpp"

namespace schemacheck::sources::cpp {

/// The tokens inside a pair of brackets.
struct Group {
  std::vector<Token> tokens;
  bool is_closed = false;
};

/// Walks a file and tracks where it is. Each arm of a conditional starts from the nesting that its
/// `#if` had, and the first arm's nesting holds after `#endif`, so arms need not balance.
class Cursor {
 public:
  /// Scopes are numbered from 1 in the order they are opened; 0 is the file.
  using ScopeId = std::uint32_t;

  explicit Cursor(std::string_view text, std::size_t start = 0) : stream_(text, start) {}

  Token next();
  const Token& peek();
  /// Takes the next token if it is the given word or punctuator.
  bool accept(std::string_view spelling);
  /// Takes the tokens up to the partner of the `(` just taken, or until it plainly has none.
  Group take_parenthesised();
  /// Takes tokens until the `{` just taken is closed, and keeps the first `limit`.
  Group take_block(std::size_t limit);
  /// The same without keeping any, and several times as fast.
  void skip_block();
  /// Makes `tokens` the next to be read, as if they came right after `before`.
  void replace_latest(Tokens tokens, const Token& before);
  /// The last two tokens taken, edges aside.
  [[nodiscard]] const Token& latest() const { return latest_; }
  [[nodiscard]] const Token& before_latest() const { return before_latest_; }

  /// Opens a scope that lasts until the innermost open brace closes.
  ScopeId open_scope();
  [[nodiscard]] ScopeId scope() const { return place_.scope; }
  [[nodiscard]] ScopeId parent_of(ScopeId scope) const { return scopes_[scope].parent; }
  /// How many braces have been opened inside `scope`, and not closed.
  [[nodiscard]] std::uint32_t depth_in(ScopeId scope) const {
    return place_.depth - scopes_[scope].depth;
  }
  /// The conditional arms around the latest token, outermost first.
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  /// Where the latest token that was not pushed back ends.
  [[nodiscard]] std::uint32_t offset() const { return offset_; }
  [[nodiscard]] Stream& stream() { return stream_; }

 private:
  struct Place {
    std::uint32_t depth = 0;
    ScopeId scope = 0;
  };
  struct Scope {
    ScopeId parent = 0;
    std::uint32_t depth = 0;
  };
  struct Fork {
    Place at_start;
    std::optional<Place> after_first_arm{};
  };

  void cross(const Token& edge);

  Stream stream_;
  std::optional<Token> peeked_;  // from the stream
  std::vector<Token> pushed_;    // last to be read first
  Token latest_;
  Token before_latest_;
  Place place_;
  std::vector<Scope> scopes_{Scope{}};
  std::vector<Fork> forks_;
  std::vector<Branch> branches_;
  std::uint32_t offset_ = 0;
};

/// The tokens once for each arm of the one conditional among them, without its edges. Tokens with
/// no conditional, with several or with one of Jinja's come back as they are.
std::vector<std::vector<Token>> split_by_arm(Tokens tokens);

}  // namespace schemacheck::sources::cpp

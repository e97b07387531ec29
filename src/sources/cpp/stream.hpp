#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sources/cpp/lexer.hpp"
#include "sources/cpp/macros.hpp"
#include "sources/facts.hpp"

namespace schemacheck::sources::cpp {

/// The tokens of every arm of a file that some build could compile. Directives are consumed, and
/// each live arm's edges appear as `If`, `Else` and `EndIf` tokens.
class Stream {
 public:
  Stream(std::string_view text, std::size_t start);

  Token next();
  /// Takes the tokens before the next brace or directive, until `tokens` has `limit`. They are
  /// lexed into their place, which is several times as fast as a copy of each.
  void append_plain(std::vector<Token>& tokens, std::size_t limit);
  /// Before this offset only braces, directives and comments matter, so other tokens may be left
  /// out. The token after a `}` never is, so the end of a block can switch this off in time.
  void skim_until(std::size_t offset) { skim_limit_ = offset; }
  /// The arm that the latest `If` or `Else` opened. Equal conditions give equal branches.
  [[nodiscard]] Branch latest_arm() const { return latest_arm_; }
  /// A branch that is unlike any other.
  Branch new_branch() { return {conditional_count_++, 0}; }
  [[nodiscard]] Macros& macros() { return macros_; }
  [[nodiscard]] const Lexer& lexer() const { return lexer_; }

 private:
  struct Conditional {
    bool is_live = false;     // the current arm
    bool is_settled = false;  // an arm was sure to be taken, so the later ones are dead
    bool has_edges = false;
    Branch arm{};
    std::string_view undefined_name{};  // of `#ifndef`
  };

  Token take();
  [[nodiscard]] bool is_live() const { return open_.empty() || open_.back().is_live; }
  Token read_directive();
  Token read_template_statement(const Token& statement);
  Token apply(std::string_view directive, Tokens line);
  Token enter_arm(std::string_view directive, Tokens condition);
  Branch branch_for(std::string_view directive, Tokens condition);

  Lexer lexer_;
  Token ahead_;
  std::size_t skim_limit_ = 0;
  Token queued_;  // a Jinja statement, which follows the edge that it makes
  Macros macros_;
  std::vector<Conditional> open_;
  Branch latest_arm_;
  std::uint32_t conditional_count_ = 1;
  std::map<std::string, std::uint32_t> conditionals_;  // by condition, since macros last changed
};

}  // namespace schemacheck::sources::cpp

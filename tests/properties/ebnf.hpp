#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/support/generator.hpp"

namespace schemacheck::fuzz {

/// A grammar read from EBNF, which derives sentences and recognises them.
class Ebnf {
 public:
  /// A node of the grammar and one way through it: an alternative, or 0 and 1 for leaving out and
  /// taking an optional or repeated part.
  using Branch = std::pair<std::size_t, std::size_t>;

  /// The words of each terminal that is written in capitals.
  using Terminals = std::map<std::string, std::vector<std::string>>;

  /// Throws `std::runtime_error` for text that is not EBNF.
  Ebnf(std::string_view text, Terminals terminals);

  /// A sentence of `production`. Adds the branches that it takes to `taken`.
  TokenList derive(const std::string& production, const Choose& choose,
                   std::set<Branch>& taken) const;
  /// Whether the tokens are a sentence of the first production.
  [[nodiscard]] bool recognises(const TokenList& tokens) const;
  /// Every branch of every production, with the name of the production.
  [[nodiscard]] const std::map<Branch, std::string>& branches() const { return branches_; }

 private:
  enum class Kind { Literal, Name, Sequence, Choice, Option, Repetition };
  struct Node {
    Kind kind;
    std::string text{};
    std::vector<std::size_t> parts{};
  };
  using Positions = std::set<std::size_t>;

  std::string take_word();
  bool take(char mark);
  void expect(char mark);
  std::size_t add(Node node);
  std::size_t read_list(Kind kind);
  std::size_t read_factor();
  void expand(std::size_t index, const Choose& choose, std::set<Branch>& taken,
              TokenList& out) const;
  [[nodiscard]] Positions ends(std::size_t index, const TokenList& tokens, Positions starts) const;

  std::string_view unread_;
  std::string production_;  // the one being read
  std::vector<Node> nodes_;
  std::map<std::string, std::size_t> productions_;
  std::size_t start_ = 0;
  Terminals terminals_;
  std::map<Branch, std::string> branches_;
};

}  // namespace schemacheck::fuzz

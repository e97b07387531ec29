#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/short_list.hpp"
#include "syntax/cpp/scanner.hpp"

namespace schemacheck::syntax::cpp {

/// Expands the uses of macros, to a bounded depth and size.
class Expander {
 public:
  /// Budgets count the tokens that expansion handles, and a long one as several.
  static constexpr std::size_t usual_budget = std::size_t{1} << 21U;

  Expander(Scanner& scanner, MadeTexts& texts, std::size_t budget)
      : scanner_(scanner), texts_(texts), total_budget_(budget) {}

  /// Expands the word that the scanner just gave, and takes from it what the use needs. False if a
  /// limit is passed, or the arguments have no end.
  bool expand(const Token& word, std::vector<Token>& output);
  /// From now on a block of statements in an argument is given whole only once, and a use leaves
  /// the macros after its first `most_tokens` as they are.
  void abridge(std::size_t most_tokens) { most_tokens_ = most_tokens; }
  /// A word's text with `{NAME}` for each part that the build may give, as in `{NAME}_cache`.
  [[nodiscard]] std::string pattern_of(const Token& word) const;

 private:
  using Separators = support::ShortList<std::size_t, 16>;

  /// The last is read first. An `End` token marks where the latest active macro's text ends.
  struct Input {
    std::vector<Token> stack;
    bool continues_in_file = false;
  };
  struct Argument {
    Tokens written;
    std::optional<std::vector<Token>> expanded{};  // as its next use gets it
  };
  struct Use {
    Meaning meaning;
    std::vector<Argument> arguments{};
    unsigned depth = 0;
  };

  bool drain(Input& input, std::vector<Token>& output, unsigned depth);
  bool is_called(Input& input);
  Token take(Input& input);
  bool take_call(Input& input, std::vector<Token>& call, Separators& separators);
  bool replace(const Token& name, Use use, Input& input, std::vector<Token>& output);
  bool spend(std::size_t cost);

  // expander_substitution.cpp
  bool substitute(Tokens body, Use& use, std::vector<Token>& output);
  bool append_expanded(Argument& argument, unsigned depth, std::vector<Token>& output);
  void share_blocks(std::span<Token> first_use, std::vector<Token>& repeat);
  Token stringify(Tokens argument, Location place, bool is_uncertain);
  bool paste(Token& left, const Token& right);

  Scanner& scanner_;
  MadeTexts& texts_;
  Site site_;                         // of the end of the outermost use
  std::vector<const Macro*> active_;  // those being expanded, which must not expand again
  std::size_t arms_ended_ = 0;        // conditionals around the use that ended in its arguments
  std::unordered_map<const char*, std::string> patterns_;  // by the text of an uncertain word
  std::size_t total_budget_;
  std::size_t use_budget_ = 0;
  std::optional<std::size_t> most_tokens_;
};

}  // namespace schemacheck::syntax::cpp

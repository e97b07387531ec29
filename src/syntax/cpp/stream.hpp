#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "syntax/cpp/expander.hpp"
#include "syntax/cpp/scanner.hpp"

namespace schemacheck::syntax::cpp {

/// The tokens of a file's live arms with its macros expanded. A use that passes a limit becomes one
/// opaque token with the macro's name.
class Stream {
 public:
  Stream(const Unit& unit, Span range, MadeTexts& texts,
         std::size_t budget = Expander::usual_budget)
      : scanner_(unit, range),
        expander_(scanner_, texts, budget + 2 * std::size_t{range.end - range.begin}) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  const Token& peek() {
    if (next_ == ready_.size()) fill();
    return ready_[next_];
  }
  Token next() {
    if (next_ == ready_.size()) {
      Token token = scanner_.next();
      site_ = scanner_.site();
      if (!is_macro(token)) return token;
      expand(token);
    }
    const Token token = peek();
    ++next_;
    site_ = ready_site_;
    return token;
  }
  /// Of the latest token, or of the whole use of the macro that gave it.
  [[nodiscard]] Site site() const { return site_; }
  /// Whether the next token is still to be read from the file, so that the scanner may skip.
  [[nodiscard]] bool is_in_file() const { return next_ == ready_.size() && !scanner_.has_peeked(); }
  [[nodiscard]] bool has_passed_limit() const { return has_passed_limit_; }
  [[nodiscard]] Expander& expander() { return expander_; }
  [[nodiscard]] Scanner& scanner() { return scanner_; }
  [[nodiscard]] const Scanner& scanner() const { return scanner_; }
  [[nodiscard]] std::string pattern_of(const Token& word) const {
    return expander_.pattern_of(word);
  }

 private:
  void fill();
  /// For the token that the scanner just gave. Any other than a macro is marked as expanded.
  bool is_macro(Token& token) const {
    token.is_expanded =
        !token.is_word() || scanner_.macro_at(token.text, scanner_.site()).macro == nullptr;
    return !token.is_expanded;
  }
  void expand(const Token& word);

  Scanner scanner_;
  Expander expander_;
  std::vector<Token> ready_;
  std::size_t next_ = 0;
  Site ready_site_;
  Site site_;
  bool has_passed_limit_ = false;
};

/// Appends the expanded tokens of a body or its parameters, with those of the files included there.
/// A long one is cut. False if a macro passes a limit.
bool expand_body(const Unit& unit, Span range, Expansion& expansion,
                 std::size_t budget = Expander::usual_budget);

/// Leaves only conditionals whose arms balance their brackets. Of any other, the first arm stays.
void balance_arms(std::vector<Token>& tokens);

}  // namespace schemacheck::syntax::cpp

#include "syntax/cpp/stream.hpp"

#include <algorithm>

namespace schemacheck::syntax::cpp {
namespace {

/// Longer bodies are generated, and go on as they began.
constexpr std::size_t most_expanded_tokens = 16384;
constexpr std::size_t most_tokens_of_a_body = 2 * most_expanded_tokens;

/// Takes out each `_Pragma("...")`.
void drop_pragmas(std::vector<Token>& tokens) {
  auto kept = std::ranges::find_if(tokens, [](const Token& token) { return token.is("_Pragma"); });
  for (auto next = kept; next != tokens.end();) {
    const bool is_pragma = tokens.end() - next >= 4 && next->is("_Pragma") && next[3].is(")");
    if (!is_pragma) *kept++ = *next;
    next += is_pragma ? 4 : 1;
  }
  tokens.erase(kept, tokens.end());
}

/// Copies tokens, and takes back the arms that turn out not to balance.
class ArmBalancer {
 public:
  std::vector<Token> balance(Tokens tokens) && {
    kept_.reserve(tokens.size());
    for (const Token& token : tokens) {
      // A conditional that began before the tokens is one whose first arm cannot balance.
      if (token.kind == TokenKind::Else && open_.empty()) begin({}, false);
      if (token.kind == TokenKind::If) {
        begin(token, true);
      } else if (token.kind == TokenKind::Else) {
        end_arm();
        kept_.push_back(token);
      } else if (token.kind == TokenKind::EndIf) {
        if (!open_.empty()) end(token);
      } else {
        depth_ += token.nesting();
        lowest_ = std::min(lowest_, depth_);
        kept_.push_back(token);
      }
    }
    while (!open_.empty()) {
      open_.back().balances = false;
      end({});
    }
    std::erase_if(kept_, [](const Token& token) { return token.kind == TokenKind::End; });
    return std::move(kept_);
  }

 private:
  struct Conditional {
    std::size_t edge = 0;  // the index of its `If`
    int depth = 0;
    int lowest_before = 0;
    bool balances = true;
    std::size_t first_arm_end = 0;
    int depth_after_first_arm = 0;
    int lowest_in_first_arm = 0;
  };

  void begin(const Token& edge, bool may_balance) {
    open_.push_back({kept_.size(), depth_, lowest_, may_balance});
    kept_.push_back(edge);
    lowest_ = depth_;
  }

  void end_arm() {
    Conditional& current = open_.back();
    current.balances = current.balances && depth_ == current.depth && lowest_ == current.depth;
    if (current.first_arm_end == 0) {
      current.first_arm_end = kept_.size();
      current.depth_after_first_arm = depth_;
      current.lowest_in_first_arm = lowest_;
    }
    depth_ = lowest_ = current.depth;
  }

  void end(const Token& edge) {
    end_arm();
    const Conditional current = open_.back();
    open_.pop_back();
    depth_ = current.depth_after_first_arm;
    lowest_ = std::min(current.lowest_before, current.lowest_in_first_arm);
    if (current.balances) return kept_.push_back(edge);
    kept_.resize(current.first_arm_end);
    kept_[current.edge].kind = TokenKind::End;
  }

  std::vector<Token> kept_;
  std::vector<Conditional> open_;
  int depth_ = 0;
  int lowest_ = 0;  // since the current arm began
};

}  // namespace

void Stream::fill() {
  while (next_ == ready_.size()) {
    Token token = scanner_.next();
    if (is_macro(token)) {
      expand(token);
    } else {
      ready_.assign(1, token);
      next_ = 0;
      ready_site_ = scanner_.site();
    }
  }
}

void Stream::expand(const Token& word) {
  ready_.clear();
  next_ = 0;
  ready_site_ = scanner_.site();
  if (!expander_.expand(word, ready_)) has_passed_limit_ = true;
  const Site last = scanner_.site();
  if (last.inclusion == ready_site_.inclusion) ready_site_.span.end = last.span.end;
}

bool expand_body(const Unit& unit, Span range, Expansion& expansion, std::size_t budget) {
  Stream stream(unit, range, expansion.texts, budget);
  stream.scanner().follow_includes(true);
  std::vector<Token>& tokens = expansion.tokens;
  tokens.reserve(std::min<std::size_t>((range.end - range.begin) / 3, most_tokens_of_a_body));
  while (true) {
    if (stream.is_in_file()) stream.scanner().append_plain(tokens, most_tokens_of_a_body);
    stream.expander().abridge(most_expanded_tokens - std::min(tokens.size(), most_expanded_tokens));
    const Token token = stream.next();
    if (stream.has_passed_limit()) return false;
    if (token.kind == TokenKind::End) break;
    if (tokens.size() >= most_tokens_of_a_body) {
      while (!tokens.empty() && !tokens.back().is(";")) tokens.pop_back();
      expansion.is_cut = true;
      break;
    }
    tokens.push_back(token);
  }
  drop_pragmas(tokens);
  expansion.is_cut |= tokens.size() > most_expanded_tokens;
  return true;
}

void balance_arms(std::vector<Token>& tokens) {
  if (std::ranges::any_of(tokens, &Token::is_edge)) tokens = ArmBalancer().balance(tokens);
}

}  // namespace schemacheck::syntax::cpp

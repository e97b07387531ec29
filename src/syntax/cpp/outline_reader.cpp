#include <algorithm>
#include <utility>

#include "syntax/cpp/outline_builder.hpp"
#include "syntax/cpp/stream.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t most_head_tokens = 16384;
constexpr std::size_t most_made_body_tokens = std::size_t{1} << 18U;
constexpr std::size_t most_declarations = std::size_t{1} << 18U;
constexpr std::size_t most_usings = 256;

class OutlineReader {
 public:
  OutlineReader(const Unit& unit, Outline& outline)
      : outline_(outline),
        builder_(unit.own->source, outline),
        stream_(unit, outline.regions[0].span, outline.texts) {}

  void read() {
    for (Token token = stream_.next();
         token.kind != TokenKind::End && outline_.declarations.size() < most_declarations;
         token = stream_.next()) {
      if (token.is_edge()) {
        on_edge(token.kind);
      } else if (token.text.starts_with("{%")) {
        has_conditional_ = has_conditional_ || parentheses_ > 0;
      } else if (token.kind != TokenKind::Punctuator || !on_punctuator(token)) {
        append(token);
      }
    }
  }

 private:
  /// The state at an `#if`, from which each arm starts.
  struct Fork {
    OutlineBuilder::Scopes scopes{};  // none if it was inside a block that was skipped
    std::size_t heads = 0;
    std::size_t tokens = 0;
    int parentheses = 0;
    int braces = 0;
    OutlineBuilder::Scopes after_first_arm{};
  };

  void append(const Token& token) {
    if (tokens_.size() < most_head_tokens) tokens_.push_back(token);
    if (token.is("(") || parentheses_ == 0) offset_ = stream_.site().span.begin;
    if (token.is_any({":", "="}) && parentheses_ == 0) has_initialiser_ = true;
    if (token.is(")") && parentheses_ > 0 && --parentheses_ == 0) braces_ = 0;
    if (!token.is("(") || parentheses_++ > 0) return;
    parameters_offset_ = offset_;
    // Initialisers and types are needed as tokens.
    if (has_initialiser_ || token.is_in_macro || !stream_.is_in_file() ||
        (tokens_.size() > 1 && tokens_.end()[-2].is("decltype")))
      return;
    if (const std::optional<Token> unread = stream_.scanner().skip_parenthesised()) append(*unread);
  }

  void clear() {
    tokens_.clear();
    ++heads_;
    parentheses_ = braces_ = 0;
    has_conditional_ = has_initialiser_ = false;
    unnamed_class_ = nullptr;
  }

  void on_edge(TokenKind edge) {
    has_conditional_ = has_conditional_ || parentheses_ > 0;
    if (edge == TokenKind::If) {
      return forks_.push_back({builder_.scopes(), heads_, tokens_.size(), parentheses_, braces_});
    }
    if (forks_.empty()) return;
    Fork& fork = forks_.back();
    if (fork.after_first_arm.empty()) fork.after_first_arm = builder_.scopes();
    const bool is_same_head = fork.heads == heads_;
    const bool cannot_restart = fork.scopes.empty() || (!is_same_head && fork.parentheses > 0);
    if (edge == TokenKind::EndIf || cannot_restart) {
      if (edge == TokenKind::Else) skip_other_arms();
      builder_.restore(fork.after_first_arm, stream_.site().span);
      return forks_.pop_back();
    }
    builder_.restore(fork.scopes, stream_.site().span);
    if (!is_same_head) return clear();
    tokens_.resize(fork.tokens);
    parentheses_ = fork.parentheses;
    braces_ = fork.braces;
  }

  void skip_other_arms() {
    for (int depth = 1; depth > 0;) {
      const TokenKind kind = stream_.next().kind;
      depth += int{kind == TokenKind::If} - int{kind == TokenKind::EndIf};
      if (kind == TokenKind::End) return;
    }
  }

  /// Returns whether the token ends a head.
  bool on_punctuator(const Token& token) {
    if (token.is("{") && parentheses_ > 0) ++braces_;
    if (braces_ > 0) {
      braces_ -= int{token.is("}")};
      return false;
    }
    if (token.is("{")) {
      on_open(token);
    } else if (token.is("}")) {
      clear();
      unnamed_class_ = builder_.close(stream_.site().span);
    } else if (token.is(";")) {
      if (parentheses_ == 0) on_semicolon();
      clear();
    } else if (token.is(":") && !tokens_.empty() &&
               tokens_.back().is_any({"public", "protected", "private"})) {
      clear();
    } else {
      return false;
    }
    return true;
  }

  void on_semicolon() {
    if (unnamed_class_ != nullptr && !tokens_.empty()) {  // `typedef struct { ... } Name;`
      unnamed_class_->name = tokens_[0].text;
      return outline_.by_name.add(unnamed_class_->name).push_back(unnamed_class_);
    }
    Head head = read_head(tokens_);

    if (head.kind == Head::Kind::UsingNamespace && outline_.usings.size() < most_usings) {
      outline_.usings.push_back(std::move(head.name));
    } else if (head.kind == Head::Kind::Variable) {
      builder_.declare_variables(std::move(head), offset_);
    } else if (head.kind == Head::Kind::Alias || is_function(head)) {
      if (!head.name.parts.empty() && !head.is_friend) declare(std::move(head));
    }
  }

  /// Without a result it is a constructor, or else the call of a macro.
  [[nodiscard]] bool is_function(const Head& head) const {
    if (head.kind != Head::Kind::Function) return false;
    const Declaration* owner = builder_.owner();
    const Token name{.text = head.name.parts.back(), .kind = TokenKind::Word};
    return !head.type.empty() || !name.looks_like_macro() || head.name.parts.size() > 1 ||
           (owner != nullptr && owner->name == name.text);
  }

  void on_open(const Token& brace) {
    if (tokens_.size() == most_head_tokens) clear();
    Head head = read_head(tokens_);
    const bool follows_name =
        !tokens_.empty() && (tokens_.back().is_word() || tokens_.back().is(">"));
    if (!head.initialisers.empty() && follows_name) {  // `: size{0}`
      take_block(brace, tokens_, most_head_tokens);
      return;
    }
    if (builder_.can_open(head)) {
      builder_.open(std::move(head), tokens_, offset_, stream_.site().span);
    } else if (is_function(head)) {
      Declaration& function = declare(std::move(head));
      function.is_definition = true;
      function.body = pass_block(brace, function.made_body);
    } else if (std::vector<Token> block; head.is_enumeration && head.kind == Head::Kind::Class) {
      const bool is_whole = take_block(brace, block, most_head_tokens) && block.size() > 1;
      const Tokens list = is_whole ? Tokens(block).subspan(1, block.size() - 2) : Tokens();
      builder_.declare_enumeration(head, list, offset_);
    } else {
      const bool goes_on = head.kind == Head::Kind::Variable && !tokens_.back().is(")") &&
                           tokens_.size() < usual_variable_tokens;
      // The value of an array or a lambda may be long, and nothing asks for it.
      if (goes_on && std::ranges::none_of(tokens_, [](const Token& one) {
            return one.is_any({"[", "("});
          })) {
        take_block(brace, tokens_, most_head_tokens);
        return;
      }
      pass_block(brace, block);
      if (goes_on) return;
    }
    clear();
  }

  /// Gives the span of a block that stands in the file. One that a macro opens goes to `made`.
  Span pass_block(const Token& brace, std::vector<Token>& made) {
    if (brace.is_in_macro || !stream_.is_in_file()) {
      if (!take_block(brace, made, most_made_body_tokens)) made = {};
      return {};
    }
    const Scanner::Block block = stream_.scanner().skip_block();
    forks_.resize(forks_.size() - std::min(forks_.size(), block.conditionals_left));
    forks_.resize(forks_.size() + block.conditionals_entered);
    return outline_.blocks.emplace_back(Span{brace.span.begin, block.end});
  }

  /// Appends the block's tokens, and returns whether they fit.
  bool take_block(const Token& brace, std::vector<Token>& tokens, std::size_t limit) {
    std::vector<int> depth_at_forks;
    int depth = 0;
    for (Token token = brace; token.kind != TokenKind::End; token = stream_.next()) {
      if (tokens.size() < limit) tokens.push_back(token);
      if (token.kind == TokenKind::If) depth_at_forks.push_back(depth);
      if (token.kind == TokenKind::Else && !depth_at_forks.empty()) depth = depth_at_forks.back();
      if (token.kind == TokenKind::EndIf && !depth_at_forks.empty()) depth_at_forks.pop_back();
      depth += int{token.is("{")} - int{token.is("}")};
      if (depth == 0) break;
    }
    return tokens.size() < limit;
  }

  Declaration& declare(Head head) {
    const std::uint32_t offset = head.kind == Head::Kind::Function ? parameters_offset_ : offset_;
    Declaration& declaration = builder_.declare(std::move(head), offset);
    declaration.has_conditional = has_conditional_ || tokens_.size() == most_head_tokens;
    return declaration;
  }

  /// A longer head is not kept past its braces, since it would be read again at each.
  static constexpr std::size_t usual_variable_tokens = 64;

  Outline& outline_;
  OutlineBuilder builder_;
  Stream stream_;
  std::vector<Fork> forks_;
  std::vector<Token> tokens_;  // of the head so far
  std::size_t heads_ = 0;
  int parentheses_ = 0;
  int braces_ = 0;  // inside those
  std::uint32_t offset_ = 0;
  std::uint32_t parameters_offset_ = 0;
  bool has_conditional_ = false;
  bool has_initialiser_ = false;
  Declaration* unnamed_class_ = nullptr;
};

}  // namespace

void read_outline(const Unit& unit, Outline& outline) { OutlineReader(unit, outline).read(); }

}  // namespace schemacheck::syntax::cpp

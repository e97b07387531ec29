#include "syntax/cpp/outline.hpp"

#include <algorithm>
#include <utility>

#include "support/shorter_first.hpp"
#include "syntax/cpp/stream.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t most_head_tokens = 16384;
constexpr std::size_t most_made_body_tokens = std::size_t{1} << 18U;
constexpr std::size_t deepest_scope = 32;
constexpr std::size_t most_template_parameters = 256;
constexpr std::size_t most_declarations = std::size_t{1} << 18U;
constexpr std::size_t most_usings = 256;

class OutlineReader {
 public:
  OutlineReader(const Unit& unit, Outline& outline)
      : whole_{0, static_cast<std::uint32_t>(unit.own->source.text.size())},
        file_(unit.own->source.file),
        outline_(outline),
        stream_(unit, whole_, outline.texts) {
    outline_.regions.push_back({whole_, {}});
  }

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
    std::ranges::stable_sort(outline_.by_name, support::ShorterFirst(), &Declaration::name);
  }

 private:
  struct Scope {
    std::uint32_t region = 0;
    std::size_t first_region = 0;  // which stays when it is opened again
    Declaration* owner = nullptr;  // the innermost class
    bool is_internal = false;
    bool is_typedef = false;
  };
  /// The state at an `#if`, from which each arm starts.
  struct Fork {
    std::vector<Scope> scopes{};  // none if it was inside a block that was skipped
    std::size_t heads = 0;
    std::size_t tokens = 0;
    int parentheses = 0;
    int braces = 0;
    std::vector<Scope> after_first_arm{};
  };

  void append(const Token& token) {
    if (tokens_.size() < most_head_tokens) tokens_.push_back(token);
    if (token.is("(") || parentheses_ == 0) offset_ = stream_.site().span.begin;
    if (token.is("(") && parentheses_++ == 0) parameters_offset_ = offset_;
    if (token.is(")") && parentheses_ > 0) --parentheses_;
  }

  void clear() {
    tokens_.clear();
    ++heads_;
    parentheses_ = braces_ = 0;
    has_conditional_ = false;
    unnamed_class_ = nullptr;
  }

  void on_edge(TokenKind edge) {
    has_conditional_ = has_conditional_ || parentheses_ > 0;
    if (edge == TokenKind::If) {
      return forks_.push_back({scopes_, heads_, tokens_.size(), parentheses_, braces_});
    }
    if (forks_.empty()) return;
    Fork& fork = forks_.back();
    if (fork.after_first_arm.empty()) fork.after_first_arm = scopes_;
    const bool is_same_head = fork.heads == heads_;
    const bool cannot_restart = fork.scopes.empty() || (!is_same_head && fork.parentheses > 0);
    if (edge == TokenKind::EndIf || cannot_restart) {
      if (edge == TokenKind::Else) skip_other_arms();
      restore(fork.after_first_arm);
      return forks_.pop_back();
    }
    restore(fork.scopes);
    if (!is_same_head) return clear();
    tokens_.resize(fork.tokens);
    parentheses_ = fork.parentheses;
    braces_ = fork.braces;
  }

  /// Closes what an arm has opened, and opens again what it has closed.
  void restore(const std::vector<Scope>& scopes) {
    const auto shared =
        std::ranges::mismatch(scopes_, scopes, {}, &Scope::first_region, &Scope::first_region).in2;
    while (std::ssize(scopes_) > shared - scopes.begin()) leave();
    for (auto scope = shared; scope != scopes.end(); ++scope) {
      enter(*scope, outline_.regions[scope->region].scope);
    }
  }

  void enter(Scope scope, Path path) {
    scope.region = static_cast<std::uint32_t>(outline_.regions.size());
    outline_.regions.push_back(
        {{stream_.site().span.begin, whole_.end}, std::move(path), scopes_.back().region});
    scopes_.push_back(scope);
  }

  void leave() {
    outline_.regions[scopes_.back().region].span.end = stream_.site().span.end;
    scopes_.pop_back();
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
      on_close();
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
      return outline_.by_name.push_back(unnamed_class_);
    }
    Head head = read_head(tokens_);
    const bool is_in_class = scopes_.back().owner != nullptr;
    if (head.kind == Head::Kind::UsingNamespace && outline_.usings.size() < most_usings) {
      outline_.usings.push_back(std::move(head.name));
    } else if (head.kind == Head::Kind::Variable) {
      if (is_in_class && !head.is_static && !head.is_friend) declare(std::move(head));
    } else if (head.kind == Head::Kind::Alias || is_function(head)) {
      if (!head.name.parts.empty() && !head.is_friend) declare(std::move(head));
    }
  }

  /// Without a result it is a constructor, or else the call of a macro.
  [[nodiscard]] bool is_function(const Head& head) const {
    if (head.kind != Head::Kind::Function) return false;
    const Declaration* owner = scopes_.back().owner;
    const Token name{.text = head.name.parts.back(), .kind = TokenKind::Word};
    return !head.type.empty() || !name.looks_like_macro() || head.name.parts.size() > 1 ||
           (owner != nullptr && owner->name == name.text);
  }

  void on_open(const Token& brace) {
    if (tokens_.size() == most_head_tokens) clear();
    Head head = read_head(tokens_);
    const bool follows_name =
        !tokens_.empty() && (tokens_.back().is_word() || tokens_.back().is(">"));
    const bool opens_scope = head.kind == Head::Kind::Namespace ||
                             head.kind == Head::Kind::Linkage ||
                             (head.kind == Head::Kind::Class && !head.is_enumeration);
    if (!head.initialisers.empty() && follows_name) {  // `: size{0}`
      take_block(brace, tokens_, most_head_tokens);
      return;
    }
    if (opens_scope && path().size() + head.name.parts.size() < deepest_scope &&
        scopes_.size() < deepest_scope) {
      open_scope(std::move(head));
    } else if (is_function(head)) {
      Declaration& function = declare(std::move(head));
      function.is_definition = true;
      function.body = pass_block(brace, function.made_body);
    } else {
      const bool goes_on = head.kind == Head::Kind::Variable && !tokens_.back().is(")");
      if (head.is_enumeration && !head.name.parts.empty()) declare(std::move(head));
      std::vector<Token> unused;
      pass_block(brace, unused);
      if (goes_on && tokens_.size() < usual_variable_tokens) return;
    }
    clear();
  }

  void open_scope(Head head) {
    Scope scope = scopes_.back();
    Path inner = path();
    inner.insert(inner.end(), head.name.parts.begin(), head.name.parts.end());
    const bool is_unnamed = head.name.parts.empty();
    scope.is_typedef = head.is_typedef;
    scope.is_internal = scope.is_internal || (head.kind == Head::Kind::Namespace && is_unnamed &&
                                              tokens_.back().is("namespace"));
    // The members of an anonymous union belong to the class around it.
    if (head.kind == Head::Kind::Class && (!is_unnamed || head.is_typedef)) {
      scope.owner = &declare(std::move(head));
      scope.owner->is_definition = true;
    }
    scope.first_region = outline_.regions.size();
    enter(scope, std::move(inner));
  }

  void on_close() {
    clear();
    if (scopes_.size() == 1) return;
    const Scope scope = scopes_.back();
    leave();
    if (scope.is_typedef && scope.owner != nullptr && scope.owner->name.empty()) {
      unnamed_class_ = scope.owner;
    }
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
    const Scope& scope = scopes_.back();
    Declaration& declaration = outline_.declarations.emplace_back();
    declaration.tokens = tokens_;
    for (Tokens* part : {&head.type, &head.parameters, &head.initialisers}) {
      if (part->data() == nullptr) continue;
      *part = {declaration.tokens.data() + (part->data() - tokens_.data()), part->size()};
    }
    declaration.scope = path();
    if (const Path& written = head.name.parts; !written.empty()) {
      declaration.name = written.back();
      declaration.scope.insert(declaration.scope.end(), written.begin(), written.end() - 1);
      outline_.by_name.push_back(&declaration);
    }
    declaration.file = file_;
    declaration.index = static_cast<std::uint32_t>(outline_.declarations.size() - 1);
    declaration.offset = head.kind == Head::Kind::Function ? parameters_offset_ : offset_;
    declaration.is_internal = scope.is_internal || (head.is_static && scope.owner == nullptr);
    declaration.has_conditional = has_conditional_ || tokens_.size() == most_head_tokens;
    if (scope.owner != nullptr && head.is_friend) {
      if (!declaration.scope.empty()) declaration.scope.pop_back();
    } else if (scope.owner != nullptr) {
      declaration.parent = scope.owner;
      scope.owner->members.push_back(&declaration);
      const std::vector<std::string_view>& outer = scope.owner->head.template_parameters;
      if (outer.size() <= most_template_parameters) {
        head.template_parameters.insert(head.template_parameters.end(), outer.begin(), outer.end());
      }
    }
    declaration.head = std::move(head);
    return declaration;
  }

  [[nodiscard]] const Path& path() const { return outline_.regions[scopes_.back().region].scope; }

  /// A longer head is not kept past its braces, since it would be read again at each.
  static constexpr std::size_t usual_variable_tokens = 64;

  Span whole_;
  FileId file_;
  Outline& outline_;
  Stream stream_;
  std::vector<Scope> scopes_ = std::vector<Scope>(1);
  std::vector<Fork> forks_;
  std::vector<Token> tokens_;  // of the head so far
  std::size_t heads_ = 0;
  int parentheses_ = 0;
  int braces_ = 0;  // inside those
  std::uint32_t offset_ = 0;
  std::uint32_t parameters_offset_ = 0;
  bool has_conditional_ = false;
  Declaration* unnamed_class_ = nullptr;
};

}  // namespace

std::span<const Declaration* const> Outline::named(std::string_view name) const {
  return {std::ranges::lower_bound(by_name, name, support::ShorterFirst(), &Declaration::name),
          std::ranges::upper_bound(by_name, name, support::ShorterFirst(), &Declaration::name)};
}

const Path& Outline::scope_at(std::uint32_t offset) const {
  const auto is_open = [&](const Region& region) { return region.span.begin <= offset; };
  auto region = std::ranges::partition_point(regions, is_open) - 1;
  while (region != regions.begin() && region->span.end <= offset)
    region = regions.begin() + region->parent;
  return region->scope;
}

void read_outline(const Unit& unit, Outline& outline) { OutlineReader(unit, outline).read(); }

}  // namespace schemacheck::syntax::cpp

#include "index/cpp/file_index.hpp"

#include <algorithm>
#include <utility>

#include "index/cpp/vocabulary.hpp"
#include "support/ascii.hpp"
#include "support/search.hpp"
#include "syntax/cpp/lexer.hpp"

namespace schemacheck::index::cpp {
namespace {

using syntax::cpp::Lexer;
using syntax::cpp::Token;
using syntax::cpp::TokenKind;

/// For a macro with more definitions, it is cheaper to follow the includes to the right ones.
constexpr std::size_t most_rivals_scanned = 16;

/// What the scans of a file and of its macros share.
struct Gathered {
  const MacroTable& macros;
  FileIndex index{};
  support::WordMap<bool> used_macros{};  // in the order of their first use
  support::WordMap<bool> pieces{};
  bool pastes = false;
  bool macros_declare = false;  // one of them has more than explicit instantiations
};

/// Takes the words that stand where a declared name may. Near a macro, that is any word.
class DeclarationScanner {
 public:
  DeclarationScanner(const syntax::cpp::Source& source, Gathered& gathered)
      : text_(source.text), lexer_(source), all_(gathered), skips_(!source.is_template) {}

  void scan_file() {
    for (lexer_.read_next(token_); token_.kind != TokenKind::End; lexer_.read_next(token_)) {
      if (token_.is("<") && skip_template_arguments()) continue;
      if (token_.is_word()) on_word();
      if (token_.kind == TokenKind::Punctuator) on_punctuator();
      statement_.opens_scope |= token_.is_string() && previous_ == "extern";
      previous_ = token_.text;
      follows_word_ = token_.is_word();
    }
    end_statement();
  }

  void scan_macro() {
    if (text_.starts_with('(')) {
      for (Token token = lexer_.next(); token.kind != TokenKind::End && !token.is(")");
           token = lexer_.next()) {
        if (token.is_word()) parameters_.add(token.text);
      }
    }
    is_macro_ = true;
    scan_file();
  }

 private:
  /// What is known of the tokens since the latest `;`, `{` or `}`.
  struct Statement {
    bool has_macro = false;  // in a place where it may give a name
    bool is_instantiation = false;

    bool has_odd_angles = false;  // which could not be skipped
    bool has_template_list = false;
    bool takes_all = false;    // it declares a type or an alias, and has not come to the `=`
    bool opens_scope = false;  // its braces hold declarations
    bool is_enumeration = false;
    bool has_odd_parentheses = false;  // which could not be skipped
    std::size_t words_taken = 0;
    bool has_parameters = false;  // the latest parentheses are not a macro's
    bool may_be_block = false;    // they may be those of a macro that opens a block
  };

  void on_word() {
    const bool is_after_macro = follows_word_ && follows_macro_;
    statement_.is_instantiation |= follows("template") && !statement_.has_template_list &&
                                   !words_.empty() &&
                                   (words_[0] == "template" || words_[0] == "extern");
    if (follows("}") || is_in_enumeration_ || statement_.takes_all || is_after_macro)
      take(token_.text);
    if (token_.is("operator")) take_function(token_.text);
    if (token_.is("__attribute__")) take_previous();
    if (token_.is_any({"using", "typedef"})) statement_.takes_all = true;
    // `template <class T, class U>` declares no class.
    if (token_.is_any({"struct", "class", "union", "enum", "namespace"}) && !follows("<") &&
        !follows(",")) {
      statement_.takes_all = statement_.opens_scope = true;
      statement_.is_enumeration |= token_.is("enum");
    }
    const bool is_parameter = parameters_.contains(token_.text);
    follows_macro_ = is_parameter || all_.macros.definitions.contains(token_.text);
    if (follows_macro_ && !is_parameter) all_.used_macros.add(token_.text);
    statement_.has_macro |= is_parameter;
    if (follows_macro_ && follows_word_) take_function(previous_);
    if (!is_parameter) words_.push_back(token_.text);
  }

  /// After it, the name before the `<` still counts as the latest word.
  bool skip_template_arguments() {
    statement_.has_template_list |= follows("template");
    if (!follows_word_ || arguments_ > 0 || is_in_enumeration_ || statement_.has_odd_angles)
      return false;
    statement_.has_odd_angles = !lexer_.skip_to_partner();
    if (!statement_.has_odd_angles) lexer_.seek(lexer_.position() + 1);
    return !statement_.has_odd_angles;
  }

  void on_punctuator() {
    statement_.has_macro |= follows_word_ && follows_macro_ && !token_.is_any({"::", "*", "&"});
    switch (token_.text.size() == 1 ? token_.text[0] : '\0') {
      case '(': return on_parenthesis();
      case ')': arguments_ -= arguments_ > 0 ? 1 : 0; return;
      case '{': return on_brace();
      case '}': is_in_enumeration_ = false; return end_statement();
      case ';': return end_statement();
      case '=': statement_.takes_all = false; return take_previous();
      case '[': return take_previous();
      case '~': return take_function("~");
      case '#': return on_directive();
      default: break;
    }
    if (token_.is("##")) all_.pastes = statement_.has_macro = true;
  }

  void on_directive() {
    if (is_macro_ || !lexer_.is_first_in_line(token_.span.begin)) return;
    if (follows_word_) take_function(previous_);  // since the next arm may follow the word
    lexer_.skip_line();
  }

  void on_parenthesis() {
    if (follows_word_) take_function(previous_);
    // The name of a specialisation is somewhere before its arguments.
    while (previous_ == ">" && statement_.words_taken < words_.size())
      take_function(words_[statement_.words_taken++]);
    if (arguments_ > 0) return static_cast<void>(++arguments_);
    // What a macro gives may be another macro, which takes the next parentheses.
    const bool is_macro_call =
        follows_word_ ? follows_macro_ : previous_ == ")" && !statement_.has_parameters;
    statement_.has_parameters = !is_macro_call;
    statement_.may_be_block =
        is_macro_call ||
        (follows_word_ && Token{.text = previous_, .kind = TokenKind::Word}.looks_like_macro());
    if (is_macro_call) arguments_ = 1;
    if (is_macro_call || statement_.takes_all || statement_.has_odd_parentheses) return;
    statement_.has_odd_parentheses = !lexer_.skip_to_partner();
  }

  void on_brace() {
    take_previous();
    const bool is_block = statement_.may_be_block && previous_ == ")";
    const bool may_be_scope = statement_.opens_scope || (follows_word_ && follows_macro_);
    const bool is_body = statement_.has_parameters && !may_be_scope;
    is_in_enumeration_ |= statement_.is_enumeration;
    const std::uint32_t start = lexer_.position();
    const bool is_skipped = (is_body || previous_ == "=") && arguments_ == 0 && skip_block();
    if (is_block && !all_.index.registers_by_macro && start >= searched_to_) {
      searched_to_ = is_skipped ? lexer_.position() : static_cast<std::uint32_t>(text_.size());
      all_.index.registers_by_macro =
          support::contains_any(Span{start, searched_to_}.in(text_), definition_signs);
    }
    end_statement();
  }

  /// Passes over a block if each arm in it balances its braces. If not, the outline may end it
  /// elsewhere, and the rest of the file is taken for declarations.
  bool skip_block() {
    const std::uint32_t start = lexer_.position();
    std::vector<int> depth_at_forks;
    for (int depth = 1; skips_ && depth > 0;) {
      const Token mark = lexer_.next_landmark(true);
      depth += mark.nesting();
      skips_ = mark.kind != TokenKind::End && (depth > 0 || depth_at_forks.empty());
      if (!mark.is("#") || is_macro_) continue;
      const std::string_view keyword = lexer_.next_in_line().text;
      lexer_.skip_line();
      if (keyword.starts_with("if")) depth_at_forks.push_back(depth);
      if (keyword.starts_with("el") || keyword == "endif")
        skips_ = !depth_at_forks.empty() && depth_at_forks.back() == depth;
      if (keyword == "endif" && skips_) depth_at_forks.pop_back();
    }
    if (!skips_) lexer_.seek(start);
    return skips_;
  }

  void end_statement() {
    if (is_macro_ && token_.kind == TokenKind::End) statement_.has_macro = true;
    for (std::size_t i = 0;
         statement_.has_macro && !statement_.is_instantiation && i < words_.size(); ++i) {
      all_.pieces.add(words_[i]);
    }
    all_.macros_declare |= is_macro_ && !statement_.is_instantiation && !follows(";");
    words_.clear();
    statement_ = {.has_macro = arguments_ > 0};
  }

  [[nodiscard]] bool follows(std::string_view text) const {
    return support::is_same_word(previous_, text);
  }
  void take(std::string_view word) { all_.index.others.push_back(hash_of_name(word)); }
  void take_function(std::string_view word) {
    if (!statement_.is_instantiation) all_.index.functions.push_back(hash_of_name(word));
  }
  void take_previous() {
    if (follows_word_) take(previous_);
  }

  std::string_view text_;
  Lexer lexer_;
  Gathered& all_;
  bool skips_;
  bool is_macro_ = false;
  support::WordMap<bool> parameters_;  // of that macro
  Token token_;
  std::string_view previous_;
  bool follows_word_ = false;
  bool follows_macro_ = false;
  bool is_in_enumeration_ = false;
  int arguments_ = 0;  // the depth of parentheses in a macro's
  std::uint32_t searched_to_ = 0;
  Statement statement_;
  std::vector<std::string_view> words_;  // of the statement
};

/// A macro's name may be pasted too, as `FOR_EACH_##n` is.
void use_pasted_macros(Gathered& all) {
  const std::vector<std::string_view>& names = all.macros.sorted_names;
  for (const auto& start : all.pieces.entries()) {
    for (auto name = std::ranges::upper_bound(names, start.word);
         name != names.end() && name->starts_with(start.word); ++name) {
      const std::string_view end = name->substr(start.word.size());
      const std::string_view bare =
          end.substr(std::min(end.find_first_not_of('_'), end.size() - 1));
      if (support::is_digit(bare[0]) || all.pieces.contains(end) || all.pieces.contains(bare))
        all.used_macros.add(*name);
    }
  }
}

}  // namespace

NameHash hash_of_name(std::string_view name) {
  constexpr std::string_view keyword = "operator";
  return static_cast<NameHash>(support::hash_of_word(name.starts_with(keyword) ? keyword : name));
}

bool FileIndex::may_paste(std::string_view name) const {
  bool starts = false;
  for (std::size_t cut = 1; cut < name.size(); ++cut) {
    starts = starts || std::ranges::binary_search(pieces, hash_of_name(name.substr(0, cut)));
    const std::string_view end = name.substr(cut);
    if (starts &&
        (support::is_digit(end[0]) || std::ranges::binary_search(pieces, hash_of_name(end))))
      return true;
  }
  return false;
}

FileIndex index_file(std::string_view text, const MacroTable& macros,
                     const VisibleDefinitions& visible) {
  Gathered all{macros};
  DeclarationScanner({0, text, syntax::cpp::is_template(text)}, all).scan_file();
  for (std::size_t i = 0; i < all.used_macros.entries().size(); ++i) {
    const std::string_view name = all.used_macros.entries()[i].word;
    const std::vector<std::string_view>& rivals = *macros.definitions.find(name);
    for (const std::string_view rest :
         rivals.size() <= most_rivals_scanned ? rivals : visible(name)) {
      all.index.registers_by_macro |= support::contains_any(rest, library_signs);
      DeclarationScanner({0, rest}, all).scan_macro();
    }
    if (all.pastes && i + 1 == all.used_macros.entries().size()) use_pasted_macros(all);
  }
  for (const auto& piece : all.pieces.entries()) {
    if (all.macros_declare) all.index.functions.push_back(hash_of_name(piece.word));
    if (all.macros_declare && all.pastes) all.index.pieces.push_back(hash_of_name(piece.word));
  }
  std::ranges::sort(all.index.pieces);
  return std::move(all.index);
}

}  // namespace schemacheck::index::cpp

#include "sources/cpp/reader.hpp"

#include <map>
#include <optional>
#include <utility>

#include "sources/cpp/blocks.hpp"
#include "sources/cpp/cursor.hpp"
#include "sources/cpp/registration.hpp"
#include "support/search.hpp"

namespace schemacheck::sources::cpp {
namespace {

constexpr unsigned most_scopes_searched = 32;
constexpr std::size_t most_doubtful_blocks = 65536;
/// A namespace is copied into every fact of its block, so an absurd one counts as unknown.
constexpr std::size_t longest_namespace = 256;

/// How far before a trigger word the declaration that holds it may start.
constexpr std::size_t longest_lead_in = 1024;

/// The offset before which nothing is registered, or `npos` if nothing is at all.
std::size_t start_of_registrations(std::string_view text) {
  std::size_t first = std::string_view::npos;
  for (const std::string_view word : {"TORCH_LIBRARY", "Library", "TORCH_SELECTIVE_SCHEMA"}) {
    first = std::min(first, support::search(text.substr(0, first), word));
  }
  // A block that a macro from a header opens can start anywhere before its first `def`.
  if (support::search(text.substr(0, first), ".def(") != std::string_view::npos) return 0;
  return first == std::string_view::npos ? first : first - std::min(first, longest_lead_in);
}

/// Finds the objects that are libraries, and the calls on them.
class FileReader {
 public:
  FileReader(std::string_view text, std::size_t start) : cursor_(text) {
    cursor_.stream().skim_until(start);
  }

  SourceFacts read() && {
    while (cursor_.peek().kind != TokenKind::End) {
      const Cursor::ScopeId scope = cursor_.scope();
      qualifier_ = cursor_.before_latest();
      previous_ = cursor_.latest();
      const Token token = cursor_.next();
      if (token.is_edge()) on_edge(token, scope);
      if (token.is_word()) on_word(token);
      if (token.kind == TokenKind::Punctuator) on_punctuator(token);
    }
    adopt_namespaces_of_callers();
    facts_.directive_comments = cursor_.stream().lexer().directive_comments();
    return std::move(facts_);
  }

 private:
  using Record = void (*)(Tokens, const Site&, SourceFacts&);

  void on_edge(const Token& edge, Cursor::ScopeId scope_before) {
    const bool left_block_open = edge.kind == TokenKind::Else && cursor_.scope() < scope_before;
    if (left_block_open && rival_ == 0) rival_ = scope_before;
    if (edge.kind == TokenKind::EndIf) rival_ = 0;
  }

  void on_punctuator(const Token& token) {
    if (token.is("(") && previous_.is_word()) callee_ = previous_.text;
    if (token.is_any({"{", "}"})) nested_block_ = cursor_.stream().new_branch();
    if (token.is("{") && pending_) open(*pending_);
    if (token.is_any({"{", "}", ";"})) pending_.reset();
  }

  void on_word(const Token& word) {
    if (previous_.is_any({".", "->"}) || expand(word)) return;
    if (const Cursor::ScopeId scope = scope_of(word.text)) return on_receiver(word, scope);
    if (word.is_any({"Library", "StableLibrary", "module", "module_"})) return on_type(word);
    if (!word.looks_like_macro() || !cursor_.accept("(")) return;
    if (is_library_macro(word)) return on_library_macro(word);
    if (word.is("TORCH_SELECTIVE_SCHEMA")) {
      const Receiver none{.kind = Receiver::Kind::Library,
                          .function_branch = cursor_.stream().new_branch()};
      read_call(site_of(word, none), record_selective_schema, true);
    } else if (is_in_library() && previous_.is_any({"{", "}", ";", ")"}) &&
               !word.mentions("MODULE")) {
      on_macro_statement(word);
    } else {
      on_other_macro(word);
    }
  }

  /// Replaces the use of a macro that could register something. Returns whether it did.
  bool expand(const Token& name) {
    const Macro* macro = name.is_expanded ? nullptr : cursor_.stream().macros().find(name);
    if (macro == nullptr || !(macro->registers || is_in_library())) return false;
    const bool is_function_like = macro->is_function_like;
    const bool registers = macro->registers;
    if (is_function_like && !cursor_.peek().is("(")) return false;
    std::vector<Token> use{name};
    if (is_function_like) {
      use.push_back(cursor_.next());
      const Group group = cursor_.take_parenthesised();
      use.insert(use.end(), group.tokens.begin(), group.tokens.end());
      if (group.is_closed) use.push_back({")", {}, TokenKind::Punctuator});
    }
    use_ = {name.span.begin, cursor_.offset()};
    const std::optional<std::vector<Token>> expansion = cursor_.stream().macros().expand(use);
    const bool is_known =
        expansion && (expansion->empty() || expansion->front().text != name.text ||
                      expansion->front().kind != TokenKind::Opaque);
    if (is_known) cursor_.replace_latest(*expansion, previous_);
    if (!is_known && registers) record_unreadable(site_of(name, innermost()), facts_);
    return true;
  }

  void on_receiver(const Token& name, Cursor::ScopeId scope) {
    const Receiver& receiver = receivers_[scope];
    if (receiver.kind == Receiver::Kind::LookAlike) return;
    if (previous_.is_any({"(", ",", "&"}) && cursor_.peek().is_any({")", ","})) {
      note_caller(callee_, receiver.library);
    }
    Site site = site_of(name, receiver);
    // A statement under a run-time `if` is as uncertain as one under `#if`.
    if (cursor_.depth_in(scope) > 0) site.branches.push_back(nested_block_);
    if (previous_.is_any({")", "else", ":", "?"})) {
      site.branches.push_back(cursor_.stream().new_branch());
    }
    while (cursor_.accept(".") || cursor_.accept("->")) {
      const bool is_def = cursor_.accept("def");
      if ((!is_def && !cursor_.accept("impl")) || !cursor_.accept("(")) return;
      read_call(site, is_def ? record_def : record_impl, is_def);
      if (!name.is_expanded) site.statement.begin = cursor_.peek().span.begin;
    }
  }

  /// Reads the arguments after a `(`, once for each arm of an `#if` among them.
  void read_call(Site site, Record record, bool defines) {
    const Group group = cursor_.take_parenthesised();
    site.statement.end = std::max(site.statement.begin, cursor_.offset());
    const bool has_first_argument =
        group.is_closed || split_at_commas(group.tokens, Angles::Ignore).size() > 1;
    const std::vector<std::vector<Token>> variants = split_by_arm(group.tokens);
    if (variants.size() > 1) site.branches.emplace_back();
    for (const std::vector<Token>& variant : variants) {
      if (variants.size() > 1) site.branches.back() = cursor_.stream().new_branch();
      const std::optional<std::vector<Token>> arguments = cursor_.stream().macros().expand(variant);
      if (arguments && has_first_argument) {
        record(*arguments, site, facts_);
      } else if (defines) {
        record_unreadable(site, facts_);
      }
    }
  }

  /// A declaration of a `torch::Library`, or of a module that hides one of the same name.
  void on_type(const Token& type) {
    const bool is_library = type.mentions("Library");
    if (type.is("Library") && previous_.is("::") && !qualifier_.is("torch")) return;
    bool is_indirect = false;
    while (cursor_.accept("&") || cursor_.accept("*")) is_indirect = true;
    if (!cursor_.peek().is_word()) return;
    const Token name = cursor_.next();
    const bool is_parameter = cursor_.peek().is_any({",", ")"});
    const bool is_constructed = is_library && !is_indirect && cursor_.accept("(");
    Receiver receiver =
        constructed_receiver(name, is_constructed ? expanded_group() : std::vector<Token>());
    if (!is_library) receiver.kind = Receiver::Kind::LookAlike;
    receiver.is_stable_abi = type.is("StableLibrary");
    receiver.function_branch = cursor_.stream().new_branch();
    if (is_parameter) {
      receiver.function_name = callee_;
      if (is_library || !pending_) pending_ = std::move(receiver);
    } else {
      open(receiver);
    }
  }

  void on_library_macro(const Token& name) {
    Receiver receiver = library_macro_receiver(name, expanded_group());
    if (receiver.name.empty()) {  // `auto m = MAKE_TORCH_LIBRARY(ns)`
      receiver.name = previous_.is("=") ? qualifier_.text : "";
      receiver.function_branch = cursor_.stream().new_branch();
      return open(receiver);
    }
    facts_.libraries.push_back({receiver.block, receiver.library,
                                recorded_branches(cursor_.branches()), receiver.is_stable_abi});
    // Two arms of an `#if` may each give the head of one block.
    if (pending_ && pending_->library.name != receiver.library.name) receiver.library = {};
    if (rival_ != 0 && receivers_[rival_].library.name != receiver.library.name) {
      receivers_[rival_].library = {};
    }
    pending_ = std::move(receiver);
  }

  void on_macro_statement(const Token& name) {
    Site site = site_of(name, innermost());
    const bool can_define = innermost().block != LibraryBlock::Kind::Impl;
    const std::vector<Token> arguments = expanded_group();
    site.statement.end = std::max(site.statement.begin, cursor_.offset());
    record_unknown_macro(name, arguments, site, can_define, facts_);
  }

  /// `NAME(a, b, m) {` may open a block.
  void on_other_macro(const Token& name) {
    Token last;
    while (cursor_.peek().is_word() && !cursor_.peek().mentions("LIBRARY")) {
      last = cursor_.next();
      if (!cursor_.accept(",")) break;
    }
    if (last.is_word() && cursor_.accept(")") && cursor_.peek().is("{") && !pending_) {
      pending_ = other_macro_receiver(name, last);
    }
  }

  std::vector<Token> expanded_group() {
    const Group group = cursor_.take_parenthesised();
    return cursor_.stream().macros().expand(group.tokens).value_or(group.tokens);
  }

  void open(Receiver receiver) {
    if (receiver.kind == Receiver::Kind::Doubtful && receivers_.size() > most_doubtful_blocks)
      return;
    if (receiver.library.name.size() > longest_namespace) receiver.library = {};
    cursor_.open_scope();
    receivers_.push_back(std::move(receiver));
  }

  [[nodiscard]] const Receiver& innermost() const { return receivers_[cursor_.scope()]; }
  [[nodiscard]] bool is_in_library() const { return innermost().kind == Receiver::Kind::Library; }

  /// The scope that declares a receiver, or 0.
  [[nodiscard]] Cursor::ScopeId scope_of(std::string_view name) const {
    Cursor::ScopeId scope = cursor_.scope();
    for (unsigned i = 0; scope != 0 && i < most_scopes_searched; ++i) {
      if (receivers_[scope].name == name) return scope;
      scope = cursor_.parent_of(scope);
    }
    return 0;
  }

  Site site_of(const Token& first, const Receiver& receiver) {
    Site site{receiver.library, recorded_branches(cursor_.branches()),
              first.is_expanded ? use_ : Span{first.span.begin, cursor_.offset()},
              receiver.is_stable_abi, receiver.kind == Receiver::Kind::Doubtful};
    if (receiver.function_branch)
      site.branches.insert(site.branches.begin(), *receiver.function_branch);
    return site;
  }

  void note_caller(std::string_view function, const LibraryNamespace& library) {
    const auto [entry, is_new] = callers_.try_emplace(function, library);
    if (!is_new && entry->second.name != library.name) entry->second = {};
  }

  /// A function that takes a library has the namespace of the blocks that call it, if they agree.
  void adopt_namespaces_of_callers() {
    std::map<std::uint32_t, const LibraryNamespace*> by_parameter;
    for (const Receiver& receiver : receivers_) {
      const auto caller = callers_.find(receiver.function_name);
      if (receiver.function_name.empty() || caller == callers_.end()) continue;
      if (caller->second.kind == LibraryNamespace::Kind::Unknown) continue;
      by_parameter[receiver.library.span.begin] = &caller->second;
    }
    const auto adopt = [&](auto& facts) {
      for (auto& fact : facts) {
        const auto found = by_parameter.find(fact.library.span.begin);
        if (found != by_parameter.end()) fact.library = *found->second;
      }
    };
    adopt(facts_.definitions);
    adopt(facts_.skipped);
    adopt(facts_.bindings);
  }

  Cursor cursor_;
  SourceFacts facts_;
  std::vector<Receiver> receivers_{Receiver{}};           // by scope
  std::optional<Receiver> pending_;                       // belongs to the next `{`
  Cursor::ScopeId rival_ = 0;                             // a block that an earlier arm left open
  std::map<std::string_view, LibraryNamespace> callers_;  // by the function they pass a library to
  Token previous_;                                        // the token before the one being handled
  Token qualifier_;                                       // the token before `previous_`
  std::string_view callee_;                               // the word before the latest `(`
  Span use_;                                              // of the macro that was expanded last
  Branch nested_block_;
};

}  // namespace

SourceFacts read(std::string_view text) {
  const std::size_t start = start_of_registrations(text);
  return start == std::string_view::npos ? SourceFacts{} : FileReader(text, start).read();
}

}  // namespace schemacheck::sources::cpp

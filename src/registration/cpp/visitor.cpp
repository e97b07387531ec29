#include "registration/cpp/visitor.hpp"

#include <algorithm>
#include <utility>

#include "index/cpp/vocabulary.hpp"
#include "registration/cpp/openers.hpp"
#include "semantic/cpp/declared_function.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::cpp {
namespace {

constexpr unsigned most_scopes_searched = 32;
constexpr std::size_t most_doubtful_blocks = 65536;
constexpr std::size_t most_block_usings = 64;
constexpr std::size_t most_class_tokens = 256;

}  // namespace

Visitor::Visitor(Walk& walk, FileId file, Span range, unsigned depth)
    : walk_(walk),
      file_(file),
      depth_(depth),
      outline_(walk.symbols.files().outline(file)),
      cursor_(walk.symbols.files().unit(file), range) {
  if (depth == 0) follow_lists_of_openers();
}

/// A file may define a macro that opens a block, and then include a list of its uses.
void Visitor::follow_lists_of_openers() {
  Openers own(walk_.openers.begin(), walk_.openers.end());
  add_openers(walk_.symbols.files(), file_, own);
  own.erase(own.begin(), own.begin() + std::ssize(walk_.openers));
  if (own.empty()) return;
  cursor_.stream().scanner().is_wanted_include =
      [own = std::move(own)](const syntax::cpp::Include& include, const syntax::cpp::Unit* unit) {
        if (unit != nullptr) return support::contains_any(unit->own->source.text, own);
        return include.path.ends_with(".inc") || include.path.ends_with(".def");
      };
}

void Visitor::read(std::optional<Receiver> parameter) {
  pending_ = std::move(parameter);
  while (true) {
    const Cursor::ScopeId scope = cursor_.scope();
    cursor_.stream().scanner().follow_includes(cursor_.depth_in(0) > 0 && scope != 0);
    if (scope != 0 && cursor_.peek().is(";")) locals_.declare(cursor_.statement(), cursor_.level());
    const Token token = cursor_.next();
    if (token.kind == TokenKind::End) return;
    if (token.is_edge() || token.is("}"))
      locals_.forget_deeper_than(cursor_.level() - std::size_t{token.kind == TokenKind::Else});
    if (token.is_edge()) on_edge(token, scope);
    if (token.is_word()) on_word(token);
    if (token.kind == TokenKind::Punctuator) on_punctuator(token);
    if (token.kind == TokenKind::Opaque) on_opaque(token);
  }
}

void Visitor::on_edge(const Token& edge, Cursor::ScopeId scope_before) {
  const bool left_block_open = edge.kind == TokenKind::Else && cursor_.scope() < scope_before;
  if (left_block_open && rival_ == 0) rival_ = scope_before;
  if (edge.kind == TokenKind::EndIf) rival_ = 0;
}

void Visitor::on_punctuator(const Token& token) {
  if (token.is_any({"{", "}"})) nested_block_ = walk_.new_branch();
  if (token.is("{") && pending_) open(std::move(*pending_));
  const bool opens_doubtful =
      innermost().kind == Receiver::Kind::Doubtful && cursor_.depth_in(cursor_.scope()) == 0;
  if (token.is("{") && (cursor_.scope() == 0 || opens_doubtful)) pass_idle_block(token);
  if (token.is_any({"{", "}", ";"})) pending_.reset();
}

/// Most of a file is bodies that register nothing, and their macros need not be expanded.
void Visitor::pass_idle_block(const Token& brace) {
  const auto block = std::ranges::lower_bound(outline_.blocks, brace.span.begin, {}, &Span::begin);
  if (brace.is_in_macro || brace.file != file_ || !cursor_.stream().is_in_file() ||
      block == outline_.blocks.end() || block->begin != brace.span.begin ||
      block->end < brace.span.end + 1) {
    return;
  }
  body_end_ = block->end;
  const syntax::cpp::Directives& file = walk_.symbols.files().directives(file_);
  const std::string_view text = block->in(file.source.text);
  const bool may_register = support::contains_any(text, library_signs) ||
                            support::contains_any(text, walk_.openers) ||
                            (cursor_.scope() != 0 && support::contains_any(text, definition_signs));
  if (file.arm_at(block->begin) == file.arm_at(block->end - 1) && text.ends_with('}') &&
      !may_register) {
    cursor_.stream().scanner().seek(block->end - 1);
  }
}

/// An `#include` or a macro that could not be expanded may hide definitions.
void Visitor::on_opaque(const Token& token) {
  const bool is_lost_include = token.text == syntax::cpp::Scanner::lost_include;
  const bool is_lost_macro = !token.is_expanded;
  const bool can_define = is_in_library() && innermost().block != Library::Kind::Impl;
  const bool could_open = is_lost_include
                              ? cursor_.scope() == 0
                              : is_lost_macro && std::ranges::count(walk_.openers, token.text) > 0;
  if (!could_open && !(can_define && (is_lost_include || is_lost_macro))) return;
  builder(call_on(innermost()))
      .skip(is_lost_include ? "the included file is not in the project, or includes itself"
                            : "cut short, or too large to expand");
}

void Visitor::on_word(const Token& word) {
  if (cursor_.earlier(1).is_any({".", "->"})) return;
  locals_.forget(word.text);
  if (const Cursor::ScopeId scope = scope_of(word.text)) return on_receiver(scope);
  if (word.is_any({"Library", "StableLibrary", "module", "module_"})) return on_type(word);
  if (word.is("class_") && (cursor_.earlier(2).is("torch") || cursor_.earlier(2).is("jit"))) {
    return read_class(call_on(receivers_[0]));
  }
  if (word.is("RegisterOperators")) return on_registrar();
  if (word.is("using")) return on_using();
  if (word.looks_like_macro() && cursor_.peek().is("(")) on_macro(word);
}

/// Records a `using` inside a block, which the outline lacks. `using a::f` counts as `using
/// namespace a`.
void Visitor::on_using() {
  const bool is_in_block = cursor_.scope() != 0 || cursor_.earlier(0).span.begin < body_end_;
  if (!is_in_block || usings_.size() == most_block_usings) return;
  const bool is_directive = cursor_.accept("namespace");
  Name name;
  do {
    if (cursor_.peek().is_word()) name.parts.push_back(cursor_.next().text);
  } while (cursor_.accept("::"));
  if (!is_directive && !name.parts.empty()) name.parts.pop_back();
  const auto is_same = [&](const Name& other) { return other.parts == name.parts; };
  if (!name.parts.empty() && std::ranges::none_of(usings_, is_same))
    usings_.push_back(std::move(name));
}

void Visitor::on_macro(const Token& name) {
  const Token previous = cursor_.earlier(1);
  if (is_library_macro(name.text)) return on_library_macro(name);
  if (name.is(selective_schema_macro)) {
    const Receiver none{.kind = Receiver::Kind::Library, .branches = {walk_.new_branch()}};
    const Registration call = call_on(none);
    cursor_.next();
    read_call(call, &FactBuilder::selective_schema);
  } else if (name.is(module_macro)) {
    cursor_.next();
    pending_ = module_receiver(cursor_.take_parenthesised().tokens, cursor_.stream());
  } else if (is_in_library() && (previous.kind == TokenKind::End || previous.is(")"))) {
    Registration call = call_on(innermost());
    cursor_.next();
    const Group arguments = cursor_.take_parenthesised();
    extend_statement(call);
    if (walk_.class_names) builder(call).unknown_macro(name, arguments.tokens);
  } else {
    on_other_macro(name);
  }
}

void Visitor::on_receiver(Cursor::ScopeId scope) {
  const Receiver& receiver = receivers_[scope];
  if (receiver.kind == Receiver::Kind::LookAlike) return;
  const Token previous = cursor_.earlier(1);
  Registration call = call_on(receiver);
  // A statement under a run-time `if` is as uncertain as one under `#if`.
  if (cursor_.depth_in(scope) > 0) call.branches.push_back(nested_block_);
  if (previous.is_any({")", "else", ":", "?"})) call.branches.push_back(walk_.new_branch());
  if (previous.is("=") && cursor_.peek().is(";")) {
    Receiver alias = receiver;
    alias.name = cursor_.earlier(2).text;
    open(std::move(alias));
  } else if (previous.is_any({"(", ",", "&", "*"}) && cursor_.peek().is_any({")", ","})) {
    hand_over(call);
  } else {
    read_chain(std::move(call));
  }
}

void Visitor::read_chain(Registration call) {
  const Receiver::Kind kind = call.receiver->kind;
  for (bool is_first = true; cursor_.accept(".") || cursor_.accept("->"); is_first = false) {
    if (!is_first) call.statement = call_on(*call.receiver).statement;
    if (kind == Receiver::Kind::Library && cursor_.accept("class_")) return read_class(call);
    if (kind == Receiver::Kind::Library && walk_.class_names)
      builder(call).check_api_name(cursor_.peek());
    Record record = nullptr;
    if (kind == Receiver::Kind::Registrar) {
      if (cursor_.accept("op")) record = &FactBuilder::op;
    } else if (cursor_.accept("def")) {
      record = kind == Receiver::Kind::Module ? &FactBuilder::export_function : &FactBuilder::def;
    } else if (kind != Receiver::Kind::Module && cursor_.accept("impl")) {
      record = &FactBuilder::impl;
    }
    if (record == nullptr || !cursor_.accept("(")) return;
    read_call(call, record);
  }
}

void Visitor::read_class(const Registration& call) {
  std::vector<Token> tokens;
  if (!cursor_.peek().is("<")) return;
  while (!cursor_.peek().is_any({")", ";"}) && cursor_.peek().kind != TokenKind::End &&
         tokens.size() < most_class_tokens) {
    tokens.push_back(cursor_.next());
  }
  builder(call).custom_class(tokens);
}

/// Reads the arguments after a `(`, once for each arm of an `#if` among them.
void Visitor::read_call(Registration call, Record record) {
  const Group group = cursor_.take_parenthesised();
  if (!walk_.class_names) return;
  extend_statement(call);
  if (!group.is_closed && split_at_commas(group.tokens, syntax::cpp::Angles::Ignore).size() < 2) {
    const bool defines = record != &FactBuilder::impl && record != &FactBuilder::export_function;
    if (defines) builder(call).skip("cut short, or too large to expand");
    return;
  }
  const std::vector<std::vector<Token>> variants = split_by_arm(locals_.substitute(group.tokens));
  if (variants.size() > 1) call.branches.push_back(walk_.new_branch());
  for (const std::vector<Token>& variant : variants) {
    (builder(call).*record)(variant);
    if (variants.size() > 1) ++call.branches.back().arm;
  }
}

void Visitor::open(Receiver receiver) {
  if (receiver.kind == Receiver::Kind::Doubtful && receivers_.size() > most_doubtful_blocks) return;
  cursor_.open_scope();
  receivers_.push_back(std::move(receiver));
}

/// The scope that declares a receiver, or 0.
Cursor::ScopeId Visitor::scope_of(std::string_view name) const {
  Cursor::ScopeId scope = cursor_.scope();
  for (unsigned i = 0; scope != 0 && i < most_scopes_searched; ++i) {
    if (receivers_[scope].name == name) return scope;
    scope = cursor_.parent_of(scope);
  }
  return 0;
}

Registration Visitor::call_on(const Receiver& receiver) {
  const syntax::cpp::Scanner& scanner = cursor_.stream().scanner();
  const Site site = cursor_.stream().site();
  Registration call{&receiver,
                    {.file = file_,
                     .scope = outline_.scope_at(scanner.outermost_offset(site)),
                     .usings = usings_},
                    receiver.branches,
                    scanner.locate(site)};
  const Branches own = branches_of(scanner.assumptions_at(site));
  call.branches.insert(call.branches.end(), own.begin(), own.end());
  return call;
}

void Visitor::extend_statement(Registration& call) {
  const Location end = cursor_.stream().scanner().locate(cursor_.stream().site());
  Span& span = call.statement.span;
  if (end.file == call.statement.file) span.end = std::max(span.end, end.span.end);
}

}  // namespace schemacheck::registration::cpp

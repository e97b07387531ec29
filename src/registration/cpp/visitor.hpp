#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "registration/cpp/fact_builder.hpp"
#include "registration/cpp/locals.hpp"

namespace schemacheck::registration::cpp {

/// Finds the objects that are libraries or modules, and the calls on them.
class Visitor {
 public:
  Visitor(Walk& walk, FileId file, Span range, unsigned depth = 0);

  /// Walks the range. `parameter` is the library that the first block receives, if it is a
  /// function's body.
  void read(std::optional<Receiver> parameter = std::nullopt);

 private:
  using Record = void (FactBuilder::*)(Tokens);
  using Site = syntax::cpp::Site;

  void follow_lists_of_openers();
  void on_edge(const Token& edge, Cursor::ScopeId scope_before);
  void on_punctuator(const Token& token);
  void on_opaque(const Token& token);
  void on_word(const Token& word);
  void on_using();
  void on_macro(const Token& name);
  void on_library_macro(const Token& name);
  void on_other_macro(const Token& name);
  void on_type(const Token& type);
  void on_registrar();
  void read_class(const Registration& call);
  void on_receiver(Cursor::ScopeId scope);
  void read_chain(Registration call);
  void read_call(Registration call, Record record);
  void pass_idle_block(const Token& brace);
  void hand_over(const Registration& call);
  bool follow(const Declaration& function, std::size_t index, const Registration& call);

  void open(Receiver receiver);
  [[nodiscard]] const Receiver& innermost() const { return receivers_[cursor_.scope()]; }
  [[nodiscard]] bool is_in_library() const { return innermost().kind == Receiver::Kind::Library; }
  [[nodiscard]] Cursor::ScopeId scope_of(std::string_view name) const;
  /// A call that starts with the latest token.
  Registration call_on(const Receiver& receiver);
  void extend_statement(Registration& call);
  FactBuilder builder(const Registration& call) { return {walk_, call}; }

  Walk& walk_;
  FileId file_;
  unsigned depth_;
  const syntax::cpp::Outline& outline_;
  Cursor cursor_;
  std::deque<Receiver> receivers_{Receiver{}};  // by scope
  std::optional<Receiver> pending_;             // belongs to the next `{`
  Cursor::ScopeId rival_ = 0;                   // a block that an earlier arm left open
  std::vector<Name> usings_;
  Branch nested_block_;
  Locals locals_;
  std::uint32_t body_end_ = 0;  // of the latest function that is read
};

}  // namespace schemacheck::registration::cpp

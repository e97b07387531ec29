#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/builder.hpp"
#include "support/word_map.hpp"
#include "syntax/cpp/body/tree.hpp"
#include "syntax/cpp/name.hpp"

namespace schemacheck::ir::cpp {

namespace tree = syntax::cpp::body;
using syntax::cpp::Token;
using syntax::cpp::Tokens;

/// A variable, a template parameter or a type alias of the body.
struct Declared {
  std::string_view name;
  /// An alias has one only if a macro declares it, since each arm of the macro may give another.
  std::optional<Slot> slot{};
  bool is_type = false;
  Tokens type{};  // of a variable, or what an alias stands for

  tree::Declarator declarator{};
  Conversion conversion = Conversion::None;
  std::size_t hidden = 0;  // the place of an outer namesake, from 1
  std::size_t depth = 0;   // how many it hides
};

/// The names that a body declares.
class Scopes {
 public:
  explicit Scopes(Builder& build) : build_(build) {}

  /// Gives it a slot unless it has one or `is_static_alias`.
  const Declared& enter(Declared declared, const Token* spelt = nullptr,
                        bool is_static_alias = false);
  /// Only those before `end` count, for the names in an alias.
  [[nodiscard]] const Declared* find(std::string_view name, const Declared* end = nullptr) const;
  /// The arms of an `#if` may each declare a variable, and a scope has one slot for it.
  [[nodiscard]] const Declared* in_own_scope(std::string_view name) const;
  /// The slot through which the running lambda sees the variable.
  Slot slot_of(const Declared& variable);
  [[nodiscard]] std::span<const Declared> all() const { return declared_; }

  template <typename Lower>
  auto scoped(const Lower& lower_inside) {
    const std::size_t outer = std::exchange(scope_start_, declared_.size());
    const auto result = lower_inside();
    leave_to(std::exchange(scope_start_, outer));
    return result;
  }

  /// What a lambda captures by value.
  struct Captures {
    bool copies_by_default = false;
    std::vector<std::string_view> exceptions{};
    std::size_t first_own = 0;
    std::vector<std::pair<Slot, Slot>> copies{};  // the variable, and the lambda's copy
  };
  void begin_lambda(Captures captures);
  std::vector<std::pair<Slot, Slot>> end_lambda();

 private:
  Slot slot_for(const Token& name);
  void leave_to(std::size_t count);

  Builder& build_;
  std::vector<Declared> declared_;                     // innermost last
  support::WordMap<std::size_t> innermost_;            // each name's place among those, from 1
  std::unordered_map<const char*, Slot> spelt_slots_;  // by the name's text in the source
  support::WordMap<std::vector<Slot>> macro_slots_;
  std::vector<Captures> lambdas_;
  std::size_t scope_start_ = 0;
};

}  // namespace schemacheck::ir::cpp

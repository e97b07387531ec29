#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/stable_list.hpp"
#include "support/word_map.hpp"
#include "syntax/cpp/head.hpp"
#include "syntax/cpp/unit.hpp"

namespace schemacheck::syntax::cpp {

/// A function, a class, an alias, a constant or a data member. Its template parameters are
/// followed by those of the classes around it.
struct Declaration {
  Declaration() = default;
  Declaration(const Declaration&) = delete;
  Declaration& operator=(const Declaration&) = delete;

  [[nodiscard]] bool is(Head::Kind kind) const { return head.kind == kind; }
  [[nodiscard]] std::string qualified_name() const {
    return Name{scope}.text() + (scope.empty() ? "" : "::") + std::string(name);
  }

  std::vector<Token> tokens;  // which the head points into
  Head head;
  std::string_view name;
  Path scope;  // with its written qualifiers, and without anonymous and inline namespaces
  FileId file = 0;
  std::uint32_t index = 0;              // in the outline
  std::uint32_t offset = 0;             // in `file`, also if a macro of another file made it
  const Declaration* parent = nullptr;  // the class whose body holds it
  std::vector<const Declaration*> members;
  bool is_internal = false;      // no other file can name it, unless it includes this one
  bool has_conditional = false;  // among its parameters, of which one arm was kept
  bool is_definition = false;
  std::optional<std::int64_t> value;  // of an enumerator, if it is plain
  Span body{};                        // empty if a macro made it
  std::vector<Token> made_body;       // then, unless it is too long
};

/// What a file declares outside its functions.
struct Outline {
  struct Region {
    Span span;
    Path scope;
    std::uint32_t parent = 0;
  };

  /// Any but data members, in file order.
  [[nodiscard]] std::span<const Declaration* const> named(std::string_view name) const;
  [[nodiscard]] const Path& scope_at(std::uint32_t offset) const;

  support::StableList<Declaration, 8> declarations;
  support::WordMap<support::ShortList<const Declaration*, 1>> by_name;
  std::vector<Region> regions;  // the file, and then its namespaces and classes as they open
  std::vector<Name> usings;     // of `using namespace`, in any region
  std::vector<Span> blocks;     // the bodies and other braces that were not read, in order
  MadeTexts texts;
};

/// The tokens between the parentheses of a function in the unit's own file. The outline leaves most
/// of them unread, since few functions are ever asked for.
Expansion parameters_of(const Unit& unit, const Declaration& function);

/// Reads every live arm. Any bytes are valid input.
void read_outline(const Unit& unit, Outline& outline);

}  // namespace schemacheck::syntax::cpp

#pragma once

#include <type_traits>

#include "grammar/build_types.hpp"
#include "grammar/builder.hpp"
#include "grammar/recovery.hpp"
#include "grammar/scan.hpp"
#include "grammar/x3.hpp"

/// The X3 parsers that the productions are made of. A token parser reads one whole token and the
/// spaces after it. None has an attribute: actions write to the `Builder` in the context.
namespace schemacheck::grammar {

namespace x3 = boost::spirit::x3;

struct BuilderTag;

/// Gives `Derived::read(first, last, builder, parse_subject)` the interface that X3 expects.
template <typename Derived>
struct Primitive : x3::parser<Derived> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  template <typename Context, typename RuleContext, typename Attribute>
  bool parse(const char*& first, const char* const& last, const Context& context, RuleContext&,
             Attribute&) const {
    Builder& builder = x3::get<BuilderTag>(context);
    if constexpr (requires { this->derived().subject; }) {
      return this->derived().read(first, builder, [&](const char*& at) {
        return this->derived().subject.parse(at, last, context, x3::unused, x3::unused);
      });
    } else {
      return Derived::read(first, builder);
    }
  }
};

inline const char* skip_spaces(const char* at) {
  while (*at == ' ') ++at;
  return at;
}

inline bool accept_token(const char*& first, const char* end, Builder& builder) {
  builder.token_begin = first;
  builder.token_end = end;
  first = skip_spaces(end);
  return true;
}

template <char... Marks>
struct Symbol : Primitive<Symbol<Marks...>> {
  static bool read(const char*& first, Builder& builder) {
    const char* end = first;
    return ((*end++ == Marks) && ...) && accept_token(first, end, builder);
  }
};

/// Looks at the next character without reading it.
template <char... Marks>
struct Before : Primitive<Before<Marks...>> {
  static bool read(const char*& first, Builder&) { return ((*first == Marks) || ...); }
};

template <bool AcceptsReserved>
struct WordToken : Primitive<WordToken<AcceptsReserved>> {
  static bool read(const char*& first, Builder& builder) {
    const char* const end = word_end(first);
    if (end == first || *first <= '9') return false;
    const Word& word = find_word(first, end - first);
    if constexpr (AcceptsReserved) {
      builder.word = &word;
    } else if (word.is_reserved) {
      return false;
    }
    return accept_token(first, end, builder);
  }
};

/// Half of all types are this word, which needs neither a scan nor a look-up.
struct TensorToken : Primitive<TensorToken> {
  static bool read(const char*& first, Builder& builder) {
    constexpr std::string_view tensor = "Tensor";
    const char* const end = first + tensor.size();
    return std::memcmp(first, tensor.data(), tensor.size()) == 0 && !support::is_word_part(*end) &&
           accept_token(first, end, builder);
  }
};

struct NumberToken : Primitive<NumberToken> {
  static bool read(const char*& first, Builder& builder) {
    if (!starts_number(first)) return false;
    const char* const end = number_end(first);
    return !support::is_word_part(*end) && accept_token(first, end, builder);
  }
};

struct StringToken : Primitive<StringToken> {
  static bool read(const char*& first, Builder& builder) {
    if (*first != '"' && *first != '\'') return false;
    const char* const end = string_end(first, builder.text.data() + builder.text.size());
    return end != nullptr && accept_token(first, end, builder);
  }
};

/// Calls an action. One that returns a `bool` can refuse.
template <auto Action, typename... Extra>
bool run_action(Builder& builder, Extra... extra) {
  if constexpr (std::is_void_v<decltype(Action(builder, extra...))>) {
    Action(builder, extra...);
    return true;
  } else {
    return Action(builder, extra...);
  }
}

template <auto Action>
struct Then : Primitive<Then<Action>> {
  static bool read(const char*& first, Builder& builder) {
    if constexpr (std::is_invocable_v<decltype(Action), Builder&, const char*>) {
      return run_action<Action>(builder, first);
    } else {
      return run_action<Action>(builder);
    }
  }
};

/// A parser around a subject, whose behaviour is `Policy::read`.
template <typename Policy, typename Subject>
struct Directive : Primitive<Directive<Policy, Subject>>, Policy {
  constexpr explicit Directive(const Subject& inner) : subject(inner) {}
  Subject subject;
};

template <typename Policy>
struct DirectiveMaker {
  template <typename Subject>
  constexpr Directive<Policy, Subject> operator[](const Subject& subject) const {
    return Directive<Policy, Subject>(subject);
  }
};

template <Expected What>
struct Expect {
  static bool read(const char*& first, Builder& builder, const auto& subject) {
    const char* const start = first;
    if (subject(first)) [[likely]] {
      return true;
    }
    const char* const next = recover(builder, What, start);
    first = next != nullptr ? next : start;
    return next != nullptr;
  }
};

template <auto Finish, bool FromLastToken>
struct Collect {
  static bool read(const char*& first, Builder& builder, const auto& subject) {
    const Group group{builder.stack.size(),
                      FromLastToken ? builder.token().begin : builder.offset_of(first)};
    if (subject(first)) return run_action<Finish>(builder, group);
    builder.stack.shrink_to(group.mark);
    return false;
  }
};

struct Item {
  static bool read(const char*& first, Builder& builder, const auto& subject) {
    builder.item = builder.offset_of(first);
    if (!subject(first)) [[unlikely]] {
      first = skip_item(builder);
    }
    return true;
  }
};

struct Nested {
  static bool read(const char*& first, Builder& builder, const auto& subject) {
    if (builder.open_containers >= depth_limit(builder.options)) return refuse_depth(builder);
    ++builder.open_containers;
    const bool is_read = subject(first);
    --builder.open_containers;
    return is_read;
  }
};

struct OutOfLine {
  static bool read(const char*& first, Builder&, const auto& subject) {
    const char* const end = call(first, subject);
    if (end != nullptr) first = end;
    return end != nullptr;
  }

  /// The position goes in and out by value, so that the caller can keep it in a register.
  /// `flatten` inlines all that it can see, so every action that is not small is `noinline`.
  template <typename Subject>
  [[gnu::noinline, gnu::flatten]] static const char* call(const char* at, Subject subject) {
    return subject(at) ? at : nullptr;
  }
};

template <char... Marks>
inline constexpr Symbol<Marks...> symbol{};
template <char... Marks>
inline constexpr Before<Marks...> before{};
inline constexpr WordToken<true> word{};
/// A word that is not reserved.
inline constexpr WordToken<false> identifier{};
inline constexpr TensorToken tensor{};
inline constexpr NumberToken number{};
inline constexpr StringToken string{};

/// Reads nothing, and runs an action or tests a condition.
template <auto Action>
inline constexpr Then<Action> then{};
template <auto Condition>
inline constexpr Then<Condition> when{};

/// X3's `expect` throws. This one records the error, and reads on if there is a likely repair.
template <Expected What>
inline constexpr DirectiveMaker<Expect<What>> expect{};
/// Hands what its subject pushed, and where its text starts, to an action.
template <auto Finish>
inline constexpr DirectiveMaker<Collect<Finish, false>> collect{};
/// The same for a construct whose first word is already read.
template <auto Finish>
inline constexpr DirectiveMaker<Collect<Finish, true>> collect_from_word{};
/// An argument or a return: an error inside it costs the rest of it, and no more.
inline constexpr DirectiveMaker<Item> recoverable{};
/// One level of nesting, counted against the limit.
inline constexpr DirectiveMaker<Nested> nested{};
/// Keeps a rarer production's code off the common path.
inline constexpr DirectiveMaker<OutOfLine> out_of_line{};

}  // namespace schemacheck::grammar

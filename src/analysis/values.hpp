#pragma once

#include <initializer_list>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/value.hpp"
#include "support/short_list.hpp"
#include "support/word_map.hpp"

namespace schemacheck::analysis {

using EntryList = support::ShortList<Entry, 8>;

/// Makes and owns the values of one analysis.
class Values {
 public:
  Values();
  Values(const Values&) = delete;
  Values& operator=(const Values&) = delete;

  /// Past a limit of size it gives an unknown, and adds what is then lost to `dropped`.
  Value make(const Term& head, Entries entries = {});
  /// The entries are at positions.
  Value make(const Term& term, std::initializer_list<Value> operands);
  Value with_entries(Value value, Entries entries) { return make(*value, entries); }
  /// The same, but it gives the value itself if the entries are its own, and merges equal cases.
  Value with_parts(Value value, Entries entries);

  Value unknown(Name type = Name::Empty) {
    return type <= Name::List ? &unknowns_[static_cast<std::size_t>(type)] : make({.type = type});
  }
  Value undefined() { return &undefined_; }
  Value none() { return &none_; }
  /// `cause` is the call that gave it, for a message.
  Value symbol(Name type = Name::Empty, const ir::Node* cause = nullptr);
  Value parameter(Value actual);
  Value reference(CellId cell) {
    return keep(Term{.kind = Kind::Reference,
                     .number = cell,
                     .reach = {.cells = true},
                     .is_scalar = false,
                     .is_place = true});
  }
  Value integer(std::int64_t number);
  Value flag(Condition condition) { return select(condition, &true_, &false_); }
  Value string(std::string_view text);
  Value aggregate(Shape shape, Entries entries, bool is_open = false);
  /// A list of any number of that element.
  Value list_of(Value element);

  /// `then` where the condition holds, and otherwise `otherwise`.
  Value select(Condition condition, Value then, Value otherwise);
  /// One of the two, for a reason that is not known.
  Value either(Value left, Value right) { return left == right ? left : any_of({{left, right}}); }
  Value any_of(std::span<const Value> all);
  /// Leaves out the cases that the condition excludes, and if asked those in its parts.
  Value restrict(Value value, Condition condition, bool is_deep = false);
  /// Gives what `make` gave when it was last asked the same about the value, if that was recent.
  template <typename Make>
  Value remembered(Value value, std::uint64_t question, const Make& make) {
    Answer& known =
        answers_[support::mixed(question << 32U, support::number_of(value)) % answers_.size()];
    if (known.value != value || known.question != question) known = {value, question, make()};
    return known.answer;
  }
  /// Applies the function to each case.
  template <typename Function>
  Value map(Value value, const Function& function);

  /// The condition that a scalar is true, which is the same for equal scalars.
  Condition atom(Value test);
  Condition arbitrary() { return atom(symbol()); }
  /// Null for an atom that has a definition.
  [[nodiscard]] Value test_of(std::uint32_t atom) const {
    return atom < tests_.size() ? tests_[atom] : nullptr;
  }
  /// The terms and the decisions that have been made.
  [[nodiscard]] std::size_t size() const { return terms_ + conditions.size(); }
  /// Every symbol made from now on has at least this number.
  [[nodiscard]] std::uint32_t next_symbol() const { return symbols_ + 1; }

  /// The text must outlive the analysis.
  Name name(std::string_view text);
  [[nodiscard]] std::string_view text(Name name) const {
    return names_.entries()[static_cast<std::size_t>(name)].word;
  }
  /// A copy that lives as long as the values do.
  template <typename Plain>
  const Plain* keep(const Plain& plain) {
    static_assert(alignof(Plain) == alignof(Term));
    return new (allocate(sizeof(Plain))) Plain(plain);
  }

  Conditions conditions;
  Reach dropped;
  std::unordered_map<Value, Value> any_fields;  // of each aggregate whose fields have no names
  bool keeps_numbers = false;  // in full, where otherwise little more than flags is kept

 private:
  struct Answer {
    Value value;
    std::uint64_t question;
    Value answer;
  };

  Value without_cases(Value value, Condition condition, bool is_deep);
  void* allocate(std::size_t size) {
    if (size > free_.size()) add_block(size);
    return std::exchange(free_, free_.subspan(size)).data();
  }
  void add_block(std::size_t least_size);

  std::array<Answer, 512> answers_{};
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::span<std::byte> free_;  // the rest of the last block
  Term unknowns_[static_cast<std::size_t>(Name::List) + 1];
  Term undefined_{.kind = Kind::Undefined, .is_scalar = false};
  Term none_{.kind = Kind::None};
  Term true_{.kind = Kind::Integer, .type = Name::Bool, .number = 1};
  Term false_{.kind = Kind::Integer, .type = Name::Bool};
  std::array<Value, 17> small_integers_{};
  support::WordMap<Name> names_;
  std::vector<Value> tests_{nullptr};  // by atom
  support::NumberMap<Value> tests_by_hash_;
  std::uint32_t symbols_ = 0;
  std::size_t terms_ = 0;
};

/// Collects the cases of a value. Their conditions must exclude one another, unless they `overlap`.
class Cases {
 public:
  explicit Cases(Values& values, bool overlap = false) : values_(values), overlap_(overlap) {}

  void add(Condition condition, Value value);
  /// Undefined if there is no case.
  [[nodiscard]] Value result();

 private:
  Value merged(Condition condition, Value value, const Entry& known);
  Value without_lengths();

  Values& values_;
  bool overlap_;
  EntryList cases_;
};

template <typename Function>
Value Values::map(Value value, const Function& function) {
  if (!value->is(Kind::Choice)) return function(value);
  EntryList mapped(value->entries.begin(), value->entries.end());
  for (Entry& one : mapped) one.value = function(one.value);
  return with_parts(value, mapped);
}

}  // namespace schemacheck::analysis

#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "registration/python/evaluator/budget.hpp"
#include "registration/python/evaluator/value.hpp"
#include "registration/reader.hpp"

namespace schemacheck::registration::python::evaluator {

/// Tells, without running or parsing anything, which code may register. Only that is followed into
/// other files and at full length. A wrong yes costs only time.
class Relevance {
 public:
  /// `imported` names what registers in other files, besides PyTorch's functions and the user's.
  Relevance(const Names& imported, const models::Wrappers& wrappers);

  [[nodiscard]] bool of_word(std::string_view word) const { return words_.contains(word_of(word)); }
  [[nodiscard]] bool of(Value value);
  /// `owner` is the class of the method that holds the code.
  [[nodiscard]] bool of(Syntax code, const Variables& scope, Value owner = nullptr);

  /// Whether so much code was searched that the answers have become no.
  [[nodiscard]] bool is_exhausted() const { return visits_ > max_visits; }
  /// Later assignments may have changed the answers.
  void forget() { known_.clear(); }

 private:
  static constexpr std::size_t max_visits = 16 * max_steps;

  [[nodiscard]] bool of_spelling(Syntax name, Syntax whole, const Variables& scope) const;
  [[nodiscard]] bool compute(Value value);
  [[nodiscard]] bool of_member(Value type, std::string_view name);

  const Names& imported_;
  Words words_;  // includes `imported_`
  std::unordered_map<Value, bool> known_;
  std::size_t nesting_ = 0;
  std::size_t visits_ = 0;
};

}  // namespace schemacheck::registration::python::evaluator

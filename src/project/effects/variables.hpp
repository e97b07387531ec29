#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "project/effects/value.hpp"
#include "support/short_list.hpp"

namespace schemacheck::project::effects {

/// The variables of one call, which its lambdas share.
struct Frame {
  const semantic::Function* function = nullptr;
  const registration::Body* body = nullptr;
  std::vector<Value> variables{};
  /// What each C++ reference was bound to.
  std::vector<std::pair<registration::Slot, const registration::Node*>> referents{};
  std::optional<registration::Slot> pack{};  // the parameter pack that `...` expands

  [[nodiscard]] bool is_python() const { return function->language == support::Language::Python; }
  [[nodiscard]] const registration::Node& operand(const registration::Node& node,
                                                  std::size_t index) const {
    return body->nodes[body->operands_of(node)[index]];
  }
};

/// Records each change of a variable, so that the arms of a branch can all start from one state.
class Journal {
 public:
  struct Change {
    Value* variable;
    Value value;
    bool is_declaration = false;  // so no earlier code in a loop can see the variable
  };
  using Changes = support::ShortList<Change, 8>;

  void set(Value& variable, Value value, bool is_declaration = false);
  [[nodiscard]] std::size_t mark() const { return earlier_.size(); }
  /// Undoes what came after the mark, and adds the last value of each variable to `changes`.
  void rewind(std::size_t mark, Changes& changes);
  /// Gives each variable any value that it has after one of the arms, and says if that is news for
  /// a variable that was there before them.
  bool merge(Changes& changes, std::size_t arms);
  /// Drops the changes since the mark to a frame whose call has ended.
  void forget(std::size_t mark, const Frame& frame);

 private:
  std::vector<Change> earlier_;
};

}  // namespace schemacheck::project::effects

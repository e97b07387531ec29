#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <schemacheck/schema.hpp>

#include "project/effects.hpp"
#include "project/effects/value.hpp"

namespace schemacheck::project::effects {

/// Something that happens to an argument's memory, and where.
struct Event {
  enum class Kind : std::uint8_t { Passed, Addressed, Stored, WrittenBy, Output, Lost, Returned };

  Kind kind = Kind::Stored;
  support::Location where{};
  std::string_view name{};  // of the function, if there is one
};

/// What has been seen so far of one operator's arguments.
class Ledger {
 public:
  explicit Ledger(const Schema& schema);

  void rename(std::size_t argument, std::string_view name) { entries_[argument].name = name; }

  /// Adds to the trail of each atom of memory.
  [[nodiscard]] Value noted(const Value& value, const Event& event);
  /// A function that receives the value mentions it.
  void use(const Value& value);
  /// Loses the memory that no longer matters, and gives the rest.
  [[nodiscard]] Value pruned(const Value& value);
  void write(const Atom& atom, const Event& event);
  /// The value is no longer followed.
  void lose(const Value& value);
  /// The same, because a function that is out of sight receives it.
  void hand_over(const Value& value, const Event& event);
  /// A mark says that it is written, which counts as a sign if it could not be followed.
  void suspect(const Value& value, const Event& event);
  void lose_all();

  /// Whether following the atom can still change a verdict.
  [[nodiscard]] bool matters(const Atom& atom) const;
  [[nodiscard]] bool has_lost_any() const { return has_lost_any_; }
  [[nodiscard]] Effects::OfArgument verdict(std::size_t argument) const;
  [[nodiscard]] Trail trail_of(const Atom& atom) const { return trail(atom.argument, atom.trail); }

 private:
  struct Link {
    Event event;
    std::uint32_t earlier = 0;
  };
  struct Entry {
    std::string_view name;
    Written written = Written::No;
    std::uint32_t trail = 0;
    bool is_marked = false;
    bool is_used = false;
  };

  std::uint32_t extend(std::uint32_t trail, const Event& event);
  void raise(const Atom& atom, Written written, const Event& event);
  [[nodiscard]] Trail trail(std::size_t argument, std::uint32_t last) const;

  std::vector<Entry> entries_;
  std::vector<Link> links_{1};  // 0 is the empty trail
  bool promises_fresh_tensor_ = false;
  bool has_lost_any_ = false;
};

/// Whether the type is `Tensor` under any `[]` and `?`.
bool holds_tensors(Type type);

}  // namespace schemacheck::project::effects

#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "analysis/call.hpp"
#include "analysis/domain.hpp"
#include "analysis/environment.hpp"
#include "analysis/store.hpp"
#include "analysis/substitution.hpp"

namespace schemacheck::analysis {

/// A `return` of the function at which the analysis started.
struct Exit {
  Condition condition;
  Value value;
  const ir::Node* node = nullptr;  // null at the end of the code

  [[nodiscard]] support::Location where() const {
    return node != nullptr ? node->where : support::Location();
  }
};

/// A function or a lambda that is running.
struct Activation {
  const Frame* frame = nullptr;
  const ir::Routine* routine = nullptr;
  Activation* caller = nullptr;
  CallStep step{};
  std::size_t depth = 0;
  bool is_statement = false;                  // so nothing uses its result
  support::ShortList<Condition, 8> labels{};  // the paths that wait at each
  Condition* handler = nullptr;               // those that have raised, inside a `try`
  Condition returned = Condition::Never;      // inside a `try`
  /// The lambda that a dispatch macro has just run, and on which paths.
  std::pair<std::int64_t, Condition> dispatched{-1, Condition::Never};
  /// What the checks so far have established. These stay apart from the path, since their
  /// conjunction can be exponentially large.
  std::vector<Condition> facts{};
  Condition raised =
      Condition::Never;  // the paths that a fact excludes, until a join takes them in
  support::ShortList<Exit, 2> exits{};
  std::vector<Effect> pending{};                        // which other inputs could make happen
  std::vector<std::pair<CellId, Condition>> objects{};  // of open scopes, to be destroyed
};

/// What a routine does, in terms of parameters that stand for its scalar inputs.
struct Summary {
  const ir::Routine* routine = nullptr;
  const Frame* frame = nullptr;  // of a closure
  std::vector<Value> arguments;
  Store::Footprint footprint;
  Value result = nullptr;
  Condition returns = Condition::Never;
  std::vector<Condition> facts;
  std::vector<Effect> pending;
  std::uint32_t first_symbol = 0;
  /// Where it may be used again. The tensors that it makes must not meet themselves.
  Condition reusable = Condition::Always;
  bool is_in_try = false;
  bool is_general = false;    // otherwise it has no parameters
  std::size_t recursion = 0;  // how many calls of the routine were running
  const Summary* earlier = nullptr;
};

/// The state of one analysis. It is an abstract interpreter, whose parts are the functions of this
/// folder.
class Engine {
 public:
  /// A step is a node of a routine that is entered or of another pass of a loop, or a decision
  /// of a condition.
  Engine(const Environment& its_environment, Domain& its_domain, std::size_t max_steps);

  [[nodiscard]] const ir::Body& body() const { return *running->frame->body; }
  [[nodiscard]] bool is_python() const { return body().is_python(); }
  [[nodiscard]] CellId cell_of(std::int64_t slot) const {
    return running->frame->first_cell + static_cast<CellId>(slot);
  }
  [[nodiscard]] bool is_reachable() const { return store.path != Condition::Never; }
  Condition both(Condition left, Condition right) { return values.conditions.both(left, right); }
  Condition either(Condition left, Condition right) {
    return values.conditions.either(left, right);
  }
  /// Counts the steps if the limit has room for them.
  bool spend(std::size_t count) {
    steps += values.conditions.size() - decisions_counted_;
    decisions_counted_ = values.conditions.size();
    if (steps + count > limit) return false;
    steps += count;
    return true;
  }

  /// Runs `then` where the condition holds and `otherwise` elsewhere, and joins their results.
  template <typename Then, typename Otherwise>
  Value branch(Condition condition, const Then& then, const Otherwise& otherwise) {
    const Condition before = store.path;
    const Condition taken = both(before, condition);
    if (taken == before) return then();
    if (taken == Condition::Never) return otherwise();
    store.path = taken;
    const Condition raised_before = std::exchange(running->raised, Condition::Never);
    const Value first = then();
    const Condition other = both(before, !condition);
    const Condition after_first = std::exchange(store.path, other);
    const Value second = otherwise();
    const Condition after_second = store.path;
    const bool both_end = after_first == taken && after_second == other;
    store.path = both_end ? before : either(after_first, after_second);
    if (is_reachable())
      store.path = either(store.path, std::exchange(running->raised, Condition::Never));
    running->raised = either(running->raised, raised_before);
    if (after_first == Condition::Never) return second;
    return after_second == Condition::Never ? first : values.select(condition, first, second);
  }
  template <typename Run>
  void only_if(Condition condition, const Run& run) {
    branch(
        condition, [&] { return run(), values.undefined(); }, [&] { return values.undefined(); });
  }
  /// Runs the function for each case of the value, on the paths that have that case.
  template <typename Function>
  Value each_case(Value value, const Function& function) {
    if (!value->is(Kind::Choice)) return function(value);
    if (!value->is_open) return each_case_from(value->entries, function);
    // The cases overlap, so each runs on paths of its own.
    Cases results(values, true);
    const Condition before = store.path;
    bool goes_on = false;
    for (const Entry& one : value->entries) {
      const Condition possible = both(before, one.guard());
      if (possible == Condition::Never) continue;
      const Condition raised = running->raised;
      store.path = both(possible, values.arbitrary());
      const Value result = function(one.value);
      goes_on |= is_reachable();
      if (is_reachable()) results.add(one.guard(), result);
      running->raised = raised;
    }
    store.path = goes_on ? before : Condition::Never;
    return results.result();
  }

  const Environment& environment;
  Domain& domain;
  Values values;
  Store store{values};
  Activation* running = nullptr;
  std::deque<Implementation> operators;  // that were called
  std::deque<Summary> summaries;
  support::NumberMap<const Summary*> latest_summaries;  // by a hash of the routine and its memory
  /// Gives each parameter the value that it has in the call that made it.
  Substitution concretise;

  /// What is known of a global name so far.
  struct Global {
    const ir::Target* target = nullptr;
    std::optional<models::Overloads> by_spelling{};
  };
  Global& known_of(Value global) {
    return globals_.add(support::number_of(global->frame->body)).add(global->number);
  }
  std::unordered_map<std::uint64_t, models::Overloads> method_models;  // by type and name
  /// The code that was put into each Python global, such as a cache of compiled kernels.
  struct StoredCode {
    Value key;
    Value code;
  };
  std::map<std::pair<support::FileId, std::string_view>, std::vector<StoredCode>> stored_code;

  std::vector<support::Location> unproved;  // where a search for an input stopped at its limit

  /// The latest call that is a statement, whose result is not used.
  const ir::Node* statement = nullptr;

  std::uint64_t typed = 0;  // the arguments that some pointer of a fixed type reads
  std::size_t steps = 0;
  std::size_t limit;
  std::size_t nesting = 0;  // of nodes and calls together
  std::size_t open_tries = 0;
  std::size_t open_loops = 0;
  std::size_t open_forces = 0;

 private:
  template <typename Function>
  Value each_case_from(Entries cases, const Function& function) {
    if (cases.size() == 1) return function(cases[0].value);
    return branch(
        cases[0].guard(), [&] { return function(cases[0].value); },
        [&] { return each_case_from(cases.subspan(1), function); });
  }

  support::NumberMap<support::NumberMap<Global>> globals_;  // by body and number
  std::size_t decisions_counted_ = 0;
};

}  // namespace schemacheck::analysis

#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "project/callees.hpp"
#include "project/effects/call.hpp"
#include "project/effects/ledger.hpp"
#include "project/effects/variables.hpp"
#include "torch/outside_functions.hpp"
#include "torch/tensor_methods.hpp"

namespace schemacheck::project::effects {

using registration::Node;
using registration::NodeId;
using registration::Step;
using semantic::Function;

/// Runs the kernels of one operator on what each value may be, and tells the ledger what happens to
/// the arguments. It takes every branch that it cannot rule out, and enters a function only with
/// something that matters.
class Interpreter {
 public:
  struct Ran {
    const Function* kernel;
    Value result;
  };
  struct Kernels {
    std::vector<Ran> ran{};
    bool is_whole = true;  // none is out of sight
  };

  Interpreter(const Callees& callees, Ledger& ledger) : callees_(callees), ledger_(ledger) {}

  /// Runs the operator's kernels with a value for each argument of its schema.
  Kernels run(const Operator& op, std::span<const Value> arguments);

 private:
  using Functions = std::span<const Function* const>;
  using Nodes = std::span<const NodeId>;

  // Past any of these, whatever is not known to be written is unknown.
  static constexpr std::size_t max_steps = 100'000;
  static constexpr std::size_t steps_of_lookup = 100;  // which may read another file
  static constexpr std::size_t max_depth = 768;  // of expressions, statements and calls together

  /// A function or a lambda that is running.
  struct Activation {
    Frame* frame = nullptr;
    std::span<const Receiver> receivers{};
    bool is_lambda = false;
    bool is_reachable = true;
    std::optional<Value> result{};
    std::vector<Value> left{};  // in each receiver, on return
  };
  struct Summary {
    Value result;
    std::vector<Value> left;
  };
  /// What a `Global` stands for.
  struct Global {
    const registration::Target* target = nullptr;
    torch::Outside outside{};
  };

  // control.cpp
  Value evaluate(const Node& node);
  Value evaluate(const Node& node, std::size_t operand);
  Value evaluate_step(const Node& node);
  Value evaluate_all(const Node& node);
  Value block(const Node& node);
  Value conditional(const Node& node);
  Value any_of(Nodes arms);
  Value loop(const Node& node);
  Value both(const Node& node);
  void leave_with(Value result);
  /// Runs something that may also not run, and says whether that changed a variable.
  template <typename Run>
  bool perhaps(Run run) {
    const std::size_t mark = journal_.mark();
    run();
    Journal::Changes changes;
    journal_.rewind(mark, changes);
    running_->is_reachable = true;
    return journal_.merge(changes, 2);
  }

  // expressions.cpp
  Value wrap(const Value& value, Key key);
  Value global(const Node& node);
  Value fresh(const Node& node);
  Value unknown(const Node& node);
  Value field(const Value& object, const Node& node);
  Value index(const Node& node);
  Value element(const Value& container, Key key, bool is_view);
  Value offset(const Node& node);
  Value address(const Node& node);
  Value group(const Node& node);
  std::optional<Value> mapped(const Node& group);
  Key key_of(std::string_view name);
  Key subscript_key(const Node& index);

  // stores.cpp
  void assign(const Node& target, Value value, bool is_new);
  void assign_part(const Node& target, const Value& value);
  Value update(const Node& node);
  void refer(const Node& node);
  Value write_subscripted(const Node& target);
  void deposit(const Node& place, const Value& value, int hops = 0);
  void write_all(const Value& value, const Event& event);

  // calls.cpp
  Value call(const Node& node, bool is_forced = false);
  Call arguments_of(const Node& node);
  void spread(const Node& node, Call& call);
  Value expand_pattern(const Node& spread, registration::Slot pack, Value item);
  Value invoke(const Value& callee, const Call& given);
  Value invoke_global(const Atom& global, const Call& call);
  Value forced(const Value& value);
  Global look_up(const Atom& global);
  [[nodiscard]] bool matters(const Value& value) const;
  [[nodiscard]] bool matters(const Call& call) const;

  // objects.cpp
  Value construct(const Atom& type, const registration::Target& target, const Call& call);
  Value construct_gemm_arguments(const Atom& type, const registration::Target& target,
                                 const Call& call);

  // functions.cpp
  std::optional<Value> enter_any(Functions functions, const Call& call, const Passed* object);
  const Summary& enter(const Function& function, const Call& call);
  Value enter_lambda(const Atom& lambda, const Call& call);
  Values received(std::span<const Receiver> receivers, const Call& call);
  Summary activate(Activation activation, const Node& body, std::span<const Value> values,
                   const Call& call);
  void hand_back(const Summary& summary, std::span<const Receiver> receivers, const Call& call);

  // methods.cpp
  Value call_method(const Passed& object, const Call& call);
  std::optional<Value> call_own_method(const Passed& object, const Call& call);
  Value call_foreign_method(const Passed& object, const Call& call);
  Value use_tensor(const Value& tensors, torch::TensorUse use, const Event& event);

  // outside.cpp
  Value call_outside(const torch::Outside& outside, const Call& call);
  void write_arguments(const torch::Outside& outside, const Call& call);
  Value call_aten(std::string_view name, const Call& call);

  // operators.cpp
  std::optional<Call> dispatch(const Schema& schema, std::span<const Value> arguments,
                               const Function& kernel, bool is_boxed);
  Value call_operator(const registration::OperatorName& name, const Call& call);
  void write_marked(const Operator& op, const Call& marked);

  // containers.cpp
  Value make_tuple(const Call& call);
  Value make_list(const Value& items);
  Value zip(const Call& call, std::size_t first_position);
  Value add_to_container(const Call& call);
  Value item_of(const Call& call);

  // unseen.cpp
  Value call_unseen(const Call& call);
  void launch_from_array(const Call& call);
  bool launch_handed(const Call& call);
  bool run_handed(const Value& value, const Call& call);

  [[nodiscard]] Frame& frame() const { return *running_->frame; }
  [[nodiscard]] Nodes operands_of(const Node& node) const {
    return frame().body->operands_of(node);
  }
  [[nodiscard]] const Node& node_at(NodeId id) const { return frame().body->nodes[id]; }

  const Callees& callees_;
  Ledger& ledger_;
  AtomStore atoms_;
  Journal journal_;
  std::deque<Frame> frames_;  // a lambda may outlive its function
  Activation* running_ = nullptr;
  std::unordered_map<std::uint64_t, Summary> summaries_;  // by `Fingerprint`
  std::unordered_map<std::uint64_t, Global> globals_;     // likewise
  /// The code that was put into each Python global, such as a cache of compiled kernels.
  std::map<std::pair<FileId, std::string_view>, Value> stored_code_;
  support::WordMap<Key> keys_;
  std::size_t steps_ = 0;
  std::size_t depth_ = 0;
  std::size_t calls_deep_ = 0;
  std::size_t forcing_ = 0;
};

}  // namespace schemacheck::project::effects

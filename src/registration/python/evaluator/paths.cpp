#include "registration/python/evaluator/paths.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace schemacheck::registration::python::evaluator {

void Paths::assign(Variables& scope, std::string_view name, Value value) {
  const Value before = std::exchange(scope.values.add(name), value);
  if (state.forks > 0) state.undo.push_back({&scope, name, before});
}

void Paths::open(Branch branch, Condition condition) {
  state.open.push_back({branch, condition});
  heap_.depth = state.open.size();
}

void Paths::close(std::size_t count) {
  state.open.resize(std::min(count, state.open.size()));
  heap_.depth = state.open.size();
}

Question Paths::question_of(Condition condition) {
  if (condition.module == nullptr) return {.is_guard = condition.is_guard};
  const auto [entry, is_new] = questions_.try_emplace(condition.test.identity());
  if (is_new)
    entry->second = semantic::python::question_of(heap_.modules, *condition.module, condition.test);
  return entry->second;
}

bool Paths::is_under(bool Question::*kind) {
  return std::ranges::any_of(state.open,
                             [&](const Open& one) { return question_of(one.condition).*kind; });
}

/// Undoes the assignments past the first `kept`, and gives them, the latest first.
std::vector<Paths::Write> Paths::roll_back(std::size_t kept) {
  std::vector<Write> writes;
  heap_.budget.spend((state.undo.size() - kept) / bytes_per_step);
  for (; state.undo.size() > kept; state.undo.pop_back()) {
    const auto [scope, name, before] = state.undo.back();
    writes.push_back({scope, name, std::exchange(scope->values.add(name), before)});
  }
  return writes;
}

void Paths::join_writes(const std::vector<Arm>& arms, const Variables* locals) {
  struct Merged {
    Write write;
    std::size_t last_arm = SIZE_MAX;
    std::size_t arm_count = 0;
    Value left_behind = nullptr;  // by an arm that returned, where its closures may still see it
  };
  std::vector<Merged> merged;
  std::map<std::pair<const Variables*, std::string_view>, std::size_t> positions;
  const auto reaches = [&](const Arm& arm, const Variables* scope) {
    return arm.flow != Flow::Raise && (arm.flow != Flow::Return || scope != locals);
  };
  for (std::size_t index = 0; index < arms.size(); ++index) {
    for (const Write& write : arms[index].writes) {
      const auto [position, is_new] =
          positions.try_emplace({write.scope, write.name}, merged.size());
      if (is_new) merged.push_back({{write.scope, write.name, nullptr}});
      Merged& one = merged[position->second];
      if (std::exchange(one.last_arm, index) == index) continue;
      if (reaches(arms[index], write.scope)) {
        one.write.value = heap_.merge(one.write.value, write.value);
        ++one.arm_count;
      } else {
        one.left_behind = write.value;
      }
    }
  }
  const auto reaching = [&](const Variables* scope) {
    return std::ranges::count_if(arms, [&](const Arm& arm) { return reaches(arm, scope); });
  };
  const auto reaching_locals = reaching(locals);
  const auto reaching_others = reaching(nullptr);
  for (const Merged& one : merged) {
    const Write& write = one.write;
    const bool may_be_kept =
        std::cmp_less(one.arm_count, write.scope == locals ? reaching_locals : reaching_others);
    const Value value =
        heap_.merge(write.value, may_be_kept ? write.scope->own(write.name) : nullptr);
    assign(*write.scope, write.name, value != nullptr ? value : one.left_behind);
  }
}

Flow Paths::fork(std::size_t arms, Condition condition, const Variables* locals,
                 const std::function<Flow(std::size_t)>& run) {
  const std::size_t open_count = state.open.size();
  const std::size_t exits = state.exits;
  Branch branch = fresh_branch();
  std::vector<Arm> done;
  for (; branch.arm < arms; ++branch.arm) {
    const std::size_t kept = state.undo.size();
    const Override forking(state.forks, state.forks + 1);
    open(branch, condition);
    const Flow flow = run(branch.arm);
    close(open_count);
    done.push_back({flow, roll_back(kept)});
  }
  join_writes(done, locals);
  if (state.exits != exits) open(branch, condition);
  const auto has = [&](Flow flow) { return std::ranges::count(done, flow, &Arm::flow) > 0; };
  if (done.empty() || has(Flow::Next)) return Flow::Next;
  if (has(Flow::Continue)) return Flow::Continue;
  return has(Flow::Break) ? Flow::Break : has(Flow::Return) ? Flow::Return : Flow::Raise;
}

}  // namespace schemacheck::registration::python::evaluator

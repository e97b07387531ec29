#include "analysis/metadata/search.hpp"

#include <algorithm>

#include <boost/container/static_vector.hpp>

namespace schemacheck::analysis::metadata {
namespace {

using Sort = Setting::Sort;
using Numbers = boost::container::static_vector<std::int64_t, 24>;

constexpr std::size_t max_clues = 10;
constexpr std::int64_t max_number = 1 << 20;

/// What a size or a number that is `now` could become. It is `wide` to guess that the compared
/// numbers are sums or products that have it.
Numbers candidates(const Clue& clue, std::int64_t now, bool is_wide) {
  const std::int64_t left = clue.left;
  const std::int64_t right = clue.right;
  now = std::clamp(now, -max_number, max_number);
  if (clue.kind == Clue::Kind::Rank) return is_wide ? Numbers{-1, 0, 1} : Numbers{};
  if (clue.kind == Clue::Kind::Multiple) {
    if (right <= 0) return {};
    if (!is_wide)
      return now == left    ? Numbers{(now / right + 1) * right, now + 1}
             : now == right ? Numbers{left}
                            : Numbers{};
    return {(now / right + 1) * right, now * right, left, 2, 1};
  }
  if (clue.kind != Clue::Kind::Numbers) return {};
  if (!is_wide) {
    const std::int64_t other = now == left ? right : left;
    return now == left || now == right ? Numbers{other, other * 2, other + 1, other / 2, other - 1}
                                       : Numbers{};
  }
  Numbers all{now + (right - left), now - (right - left), left, right, now * 2, now / 2, 2};
  for (const auto& [from, to] : {std::pair(left, right), std::pair(right, left)}) {
    if (from != 0) all.push_back(now * to / from);
    for (const std::int64_t factor : {2, 4}) {
      all.push_back(now + (to - from) * factor);
      all.push_back(now + (to - from) / factor);
    }
  }
  return all;
}

}  // namespace

Goal holds(const Graph& graph, NodeId test) {
  return {graph[test].arguments,
          [test](Evaluation& evaluate) { return evaluate.distance(test, true); }, INT64_MIN, test};
}

Goal does_not_raise(const Graph& graph, NodeId value) {
  return {graph[value].arguments, [value](Evaluation& evaluate) {
            const Datum datum = evaluate(value);
            return datum.is(Datum::Tag::Raises) ? static_cast<int>(datum.number) : 0;
          }};
}

void Search::add_moves(const Input& input, const Clue& clue, const Goal& goal, bool is_wide) {
  // The first arguments are mostly what the others must fit.
  for (std::size_t at = input.size(); at-- > 0;) {
    const Setting& now = input[at];
    if ((clue.arguments >> at & 1U) == 0) continue;
    const auto add = [&](const auto& edit, bool is_ordinary = true) {
      Setting next = now;
      edit(next);
      const auto is_it = [&](const Move& move) {
        return move.argument == at && move.setting == next;
      };
      if (next != now && std::ranges::none_of(moves_, is_it) &&
          std::ranges::count(left_, std::pair(at, next)) == 0)
        moves_.push_back({at, next, is_ordinary});
    };
    const auto vary = [&](std::int64_t number, std::int64_t least, const auto& set) {
      for (const std::int64_t other : candidates(clue, number, is_wide)) {
        if (other >= least && other <= max_number)
          add([&](Setting& next) { set(next, other); }, other >= 2 || goal.least >= 0);
      }
    };
    if (clue.kind == Clue::Kind::Other && !is_wide && goal.least < 0) {
      if (now.is_optional) add([](Setting& next) { next.is_none = !next.is_none; });
      if (now.sort == Sort::Flag) add([](Setting& next) { next.number ^= 1; });
      if (now.sort == Sort::Tensor)
        add([](Setting& next) { next.is_transposed = !next.is_transposed; });
    }
    if (now.is_none || clue.kind == Clue::Kind::Other) continue;
    if (clue.kind == Clue::Kind::Words) {
      if (is_wide) continue;
      for (const Word word : {Word(clue.left), Word(clue.right), Word::Float16, Word::Float32,
                              Word::Others, device_, Word::Cpu}) {
        const bool takes_dtype =
            (now.sort == Sort::Tensor || now.sort == Sort::Dtype) && (pinned_ >> at & 1U) == 0;
        const bool is_place = is_device(Word(clue.left)) && (word == device_ || word == Word::Cpu);
        if ((takes_dtype && is_dtype(word) && is_dtype(Word(clue.left))) ||
            (now.sort == Sort::Device && is_place) ||
            (now.sort == Sort::Text &&
             (word == Word(clue.left) || word == Word(clue.right) || word == Word::Others)))
          add([&](Setting& next) { next.word = word; });
        if (now.sort == Sort::Tensor && is_place)
          add([&](Setting& next) { next.device = word; }, false);
      }
      continue;
    }
    // An integer that is compared with a rank is a dimension.
    if (now.sort == Sort::Integer)
      vary(now.number, clue.kind == Clue::Kind::Rank ? -1 : goal.least,
           [](Setting& next, std::int64_t to) { next.number = to; });
    if (now.sort == Sort::Real && clue.kind == Clue::Kind::Numbers && !is_wide) {
      for (const double to : {double(clue.left), double(clue.right), 0.5, 2.0})
        add([&](Setting& next) { next.real = to; });
    }
    if (!now.has_sizes()) continue;
    const bool may_be_rank = clue.kind != Clue::Kind::Multiple &&
                             std::max(std::abs(clue.left), std::abs(clue.right)) <= max_rank;
    const std::int64_t gap = clue.right - clue.left;
    for (const std::int64_t rank :
         !may_be_rank ? Numbers{}
                      : Numbers{now.rank + gap, now.rank - gap, now.rank + gap + 1,
                                now.rank + gap - 1, now.rank - gap + 1, now.rank - gap - 1}) {
      if (rank >= (goal.least > 0 ? 1 : 0) && rank <= Setting::max_rank && !is_wide)
        add([&](Setting& next) { next.rank = static_cast<int>(rank); }, rank > 0);
    }
    for (int axis = 0;
         axis < now.rank && (clue.kind != Clue::Kind::Rank || now.sort == Sort::Integers); ++axis)
      vary(now.sizes[axis],
           now.sort == Sort::Tensor ? std::max<std::int64_t>(goal.least, 0) : goal.least,
           [&](Setting& next, std::int64_t to) { next.sizes[axis] = to; });
  }
}

bool Search::improve(Input& input, std::span<const Goal> goals, std::size_t failing) {
  const Goal& goal = goals[failing];
  std::vector<Clue> clues;
  evaluation_.start(input, &clues);
  goal.distance(evaluation_);
  evaluation_.work.clues = nullptr;
  // A requirement that fails says most, and then the latest test.
  std::ranges::reverse(clues);
  std::stable_partition(clues.begin(), clues.end(), std::mem_fn(&Clue::is_failure));
  clues.resize(std::min(clues.size(), max_clues));
  for (Clue& clue : clues) {
    for (std::int64_t* number : {&clue.left, &clue.right})
      *number = std::clamp(*number, -max_number * max_number, max_number * max_number);
  }
  std::optional<Move> best;
  int best_cost = 0;
  const auto is_settled = [&] {
    return best && best_cost < distances_[failing] + 2 * Evaluation::whole_miss;
  };
  moves_.clear();
  for (const bool is_wide : {false, true}) {
    for (const Clue& clue : clues) {
      const std::size_t first = moves_.size();
      add_moves(input, clue, goal, is_wide);
      for (Move& move : std::span(moves_).subspan(first)) {
        std::swap(input[move.argument], move.setting);
        evaluation_.start(input);
        int cost = goal.distance(evaluation_);
        const bool is_nearer = cost < distances_[failing];
        for (std::size_t other = 0; is_nearer && other < goals.size(); ++other) {
          if (best && cost >= best_cost) break;
          if (other != failing && (goals[other].arguments >> move.argument & 1U) != 0)
            cost += std::clamp(goals[other].distance(evaluation_) - distances_[other], 0,
                               2 * Evaluation::whole_miss);
        }
        std::swap(input[move.argument], move.setting);
        // What a switch breaks can mostly be mended only by turning it back.
        if (clue.kind == Clue::Kind::Other && cost > 0) cost += 4 * Evaluation::whole_miss;
        cost += move.is_ordinary ? 0 : 3 * Evaluation::whole_miss;
        if (is_nearer && (!best || cost < best_cost)) best = move, best_cost = cost;
        if ((best && best_cost == 0) || is_exhausted()) break;
      }
      if (is_settled() || is_exhausted()) break;
    }
    if (is_settled()) break;
  }
  if (!best) return false;
  left_.emplace_back(best->argument, std::exchange(input[best->argument], best->setting));
  evaluation_.start(input);
  for (std::size_t other = 0; other < goals.size(); ++other) {
    if (other == failing || (goals[other].arguments >> best->argument & 1U) != 0)
      distances_[other] = goals[other].distance(evaluation_);
  }
  return true;
}

bool Search::solve(Input& input, std::span<const Goal> goals, std::uint64_t pinned,
                   std::size_t steps) {
  limit_ = std::min(evaluation_.steps + steps, max_steps);
  if (is_exhausted()) return false;
  pinned_ = pinned;
  left_.clear();
  distances_.clear();
  evaluation_.start(input);
  for (const Goal& goal : goals) distances_.push_back(goal.distance(evaluation_));
  for (std::size_t moves_left = 16 + 2 * goals.size(); moves_left > 0 && !is_exhausted();
       --moves_left) {
    // A goal that cannot be neared now may be after another.
    std::size_t stuck = 0;
    std::size_t at = 0;
    for (; at < goals.size() && (distances_[at] == 0 || !improve(input, goals, at)); ++at) {
      if (distances_[at] != 0 && ++stuck == 3) return false;
    }
    if (at == goals.size()) return stuck == 0;
  }
  return false;
}

bool Search::meets(const Input& input, std::span<const Goal> goals) {
  evaluation_.start(input);
  return std::ranges::all_of(goals,
                             [&](const Goal& goal) { return goal.distance(evaluation_) == 0; });
}

}  // namespace schemacheck::analysis::metadata

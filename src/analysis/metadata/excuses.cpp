#include "analysis/metadata/excuses.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analysis/metadata/example.hpp"
#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

using Sort = Setting::Sort;

constexpr std::int64_t least_ordinary = 2;

constexpr std::size_t max_subjects = 16;
/// Code that names more dtypes than this is a table of them all, and says nothing of one argument.
constexpr std::size_t max_dtypes_taken = 8;

bool is_tensor(const Setting& setting) { return setting.sort == Sort::Tensor && !setting.is_none; }

/// With one size, one number and, if given, one rank, wherever the input has an ordinary one.
Input levelled(Input input, std::int64_t size, std::int64_t number, int rank = 0) {
  for (Setting& setting : input) {
    for (std::int64_t& one : setting.sizes) one = one >= least_ordinary ? size : one;
    if (setting.sort == Sort::Integer && setting.number >= least_ordinary) setting.number = number;
    if (setting.has_sizes() && rank > 0) setting.rank = rank;
  }
  return input;
}

Input with_all_dtypes(Input input, Word dtype) {
  for (Setting& setting : input) setting.word = setting.sort == Sort::Tensor ? dtype : setting.word;
  return input;
}

bool reads_rank(const Graph& graph, NodeId root) {
  return std::ranges::any_of(graph.below({&root, 1}, false), [&](NodeId id) {
    const Node& node = graph[id];
    return node.op == Op::Call
               ? node.model->metadata->function == Function::Length
               : node.op == Op::Operation && node.number == ir::detail(ir::Operator::Length);
  });
}

bool reads_size(const Graph& graph, NodeId root) {
  return std::ranges::any_of(graph.below({&root, 1}), [&](NodeId id) {
    const Function function =
        graph[id].op == Op::Call ? graph[id].model->metadata->function : Function::Word;
    return function == Function::Item || function == Function::Product;
  });
}

}  // namespace

void Excuses::read_kernel(std::span<const NodeId> checks, std::span<const NodeId> dispatches) {
  const Graph& graph = sides_.graph;
  const auto dtype_at = [&](NodeId id) {
    return graph[id].op == Op::Word && is_dtype(Word(graph[id].number)) ? Word(graph[id].number)
                                                                        : Word::Unset;
  };
  std::vector<NodeId> roots(checks.begin(), checks.end());
  roots.push_back(sides_.kernel);
  for (const NodeId id : graph.below(roots)) {
    const Node& node = graph[id];
    if (node.op != Op::Operation || node.number != ir::detail(ir::Operator::Equal)) continue;
    if (graph[node.operands[1]].op == Op::Integer && graph[node.operands[0]].op == Op::Call &&
        reads_rank(graph, node.operands[0]))
      ranks_.push_back(id);
    for (const std::size_t side : {0, 1}) {
      if (const Word dtype = dtype_at(node.operands[side]); dtype != Word::Unset)
        dtypes_.push_back({node.operands[1 - side], dtype});
    }
  }
  // One macro names the subject, and others inside it may name the cases.
  std::vector<NodeId> subjects;
  std::set<Word> cases;
  for (const NodeId id : dispatches) {
    for (const NodeId operand :
         graph[graph[id].operands.empty() ? 0 : graph[id].operands[0]].operands) {
      if (graph[operand].arguments != 0) subjects.push_back(operand);
      cases.insert(dtype_at(operand));
    }
    for (const models::Formula& named : graph[id].model->metadata->operands)
      cases.insert(Word(std::ranges::find(known_words(), named.word) - known_words().begin()));
  }
  subjects.resize(std::min(subjects.size(), max_subjects));
  for (const NodeId subject : subjects) {
    for (const Word dtype : cases) {
      if (is_dtype(dtype)) dtypes_.push_back({subject, dtype});
    }
  }
}

bool Excuses::differs(const Input& input, Question question) {
  evaluation_.start(input);
  return sides_.distance(evaluation_, question) > 0;
}

std::vector<Goal> Excuses::goals_on_path(const Input& witness, bool is_exact) {
  std::vector<NodeId> path;
  evaluation_.start(witness);
  evaluation_(sides_.kernel);
  evaluation_(sides_.fake);
  evaluation_.add_path(sides_.kernel, path);
  std::erase_if(path, [&](NodeId guard) { return !is_exact && reads_size(sides_.graph, guard); });
  std::ranges::copy_if(ranks_, std::back_inserter(path),
                       [&](NodeId test) { return evaluation_.distance(test, true) == 0; });
  const std::size_t of_kernel = path.size();
  evaluation_.add_path(sides_.fake, path);
  // A kernel that never asks for a rank may assume one, whatever the fake allows.
  const bool takes_any_rank = reads_rank(sides_.graph, sides_.kernel);
  std::vector<Goal> goals(accepted_.begin(), accepted_.end());
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (at < of_kernel || takes_any_rank || !reads_rank(sides_.graph, path[at]))
      goals.push_back(holds(sides_.graph, path[at]));
  }
  return goals;
}

std::optional<Input> Excuses::agreeing_input(const Input& witness, Question question,
                                             std::vector<Goal> goals, bool keeps_site) {
  evaluation_.start(witness);
  const Tensor real = tensor_of(sides_.part(evaluation_, Side::Kernel, question));
  const Tensor traced = tensor_of(sides_.part(evaluation_, Side::Fake, question));
  // A batch of one is common, and a buffer that is returned may have any sizes.
  const bool has_one_batch =
      (real.rank > 2 && real.sizes[0] == 1) != (traced.rank > 2 && traced.sizes[0] == 1);
  std::int64_t least = has_one_batch || real.storage < 0 ? 1 : least_ordinary;
  for (const Setting& setting : witness) {
    if (is_tensor(setting) && (sides_.arguments() >> (&setting - witness.data()) & 1U) != 0)
      least = std::min(least, *std::ranges::min_element(setting.sizes));
    if (setting.sort == Sort::Integer && setting.number == 0 && real.numel() == 0) least = 0;
  }
  const auto site = [&](Evaluation& evaluate) {
    return sides_.graph[sides_.part(evaluate, Side::Kernel, question).site].where;
  };
  const support::Location first_site = site(evaluation_);
  const auto lacks_rank = [&](Evaluation& evaluate) {
    return tensor_of(sides_.part(evaluate, Side::Kernel, question)).rank < 0;
  };
  const auto is_empty = [&](Evaluation& evaluate) {
    return tensor_of(sides_.part(evaluate, Side::Kernel, question)).numel() == 0;
  };
  const bool may_be_empty = real.numel() == 0 || traced.numel() == 0;
  goals.push_back({sides_.arguments(),
                   [&](Evaluation& evaluate) {
                     const bool raises = evaluate(sides_.kernel).is(Tag::Raises) ||
                                         evaluate(sides_.fake).is(Tag::Raises);
                     // Two sizes that are both rounded down to nothing do not count as equal.
                     if (raises || (keeps_site && site(evaluate) != first_site) ||
                         (lacks_rank(evaluate) && real.rank >= 0) ||
                         (is_empty(evaluate) && !may_be_empty))
                       return 64 * Evaluation::whole_miss;
                     const Question of_shape{question.result, question.element};
                     return sides_.distance(evaluate, question).value_or(0) +
                            (question.aspect == Aspect::Strides
                                 ? sides_.distance(evaluate, of_shape).value_or(0)
                                 : 0);
                   },
                   least});
  std::vector<Input> starts{witness, levelled(witness, round_size, round_size)};
  if (question.aspect != Aspect::Dtype && question.aspect != Aspect::Device) {
    for (int rank = 0; rank <= (question.aspect == Aspect::Shape ? Setting::max_rank : 0); ++rank)
      starts.push_back(levelled(witness, round_size, rank > 0 ? round_size : least_ordinary, rank));
    starts.push_back(levelled(witness, least_ordinary, least_ordinary));
    // Sizes may depend on the size of an element.
    starts.push_back(with_all_dtypes(witness, Word::Int8));
  }
  // Lengths and offsets may be on the CPU, but hardly the first tensor.
  const auto first = std::size_t(std::ranges::find_if(witness, is_tensor) - witness.begin());
  const auto is_placed = [&](const Input& input) {
    return first == input.size() || input[first].device == witness[first].device;
  };
  std::vector<Input> tried;
  for (Input& input : starts) {
    // Checks often lead several starts to one input.
    const bool is_new = search_.solve(input, std::span(goals).first(goals.size() - 1)) &&
                        std::ranges::count(tried, input) == 0;
    if (is_new) tried.push_back(input);
    if (is_new && search_.solve(input, goals) && is_placed(input)) return input;
    has_given_up_ |= search_.is_exhausted();
  }
  return std::nullopt;
}

/// The input with that dtype, if both accept it and it then differs.
std::optional<Input> Excuses::with_dtype(const Input& agreeing, std::size_t argument, Taken taken,
                                         Question question) {
  const Setting& setting = agreeing[argument];
  const bool is_tensor = setting.sort == Sort::Tensor;
  // An argument hardly holds both indices and measurements.
  const auto is_exact = [](Word dtype) { return category(dtype) < 2; };
  if (taken.dtype == setting.word || (is_tensor && is_exact(taken.dtype) != is_exact(setting.word)))
    return std::nullopt;
  Input input;
  // Tensors that share a dtype may have to, so it must differ if all of them change too.
  for (const bool changes_all : {is_tensor, false}) {
    input = agreeing;
    for (Setting& other : input) {
      if (&other == &input[argument] ||
          (changes_all && other.sort == Sort::Tensor && other.word == setting.word))
        other.word = taken.dtype;
    }
    if (!search_.solve(input, accepted_, std::uint64_t{1} << argument) || !differs(input, question))
      return std::nullopt;
  }
  return taken.subject == 0 || evaluation_(taken.subject).word() == taken.dtype
             ? std::optional(input)
             : std::nullopt;
}

/// An input that differs only because it has another dtype that the kernel is seen to take.
std::optional<Input> Excuses::other_dtype(const Input& agreeing, Question question) {
  evaluation_.start(agreeing);
  const std::string fake_before = sides_.describe(evaluation_, Side::Fake, question);
  for (std::size_t at = 0; at < agreeing.size(); ++at) {
    const Setting& setting = agreeing[at];
    if ((sides_.arguments() >> at & 1U) == 0 || setting.is_none ||
        (setting.sort != Sort::Tensor && setting.sort != Sort::Dtype))
      continue;
    std::vector<Taken> all;
    std::set<Word> named;
    for (const Taken taken : dtypes_) {
      if ((sides_.graph[taken.subject].arguments >> at & 1U) != 0)
        all.push_back(taken), named.insert(taken.dtype);
    }
    if (named.size() > max_dtypes_taken) continue;
    // A check that cannot be decided may refuse any other.
    const auto is_undecided = [&](const Goal& goal) {
      return goal.test != 0 && (goal.arguments >> at & 1U) != 0 &&
             evaluation_(goal.test).is(Tag::Unknown);
    };
    evaluation_.start(agreeing);
    if (all.empty() && std::ranges::none_of(accepted_, is_undecided))
      all = {{0, Word::Float32}, {0, Word::BFloat16}};
    for (const Taken taken : all) {
      std::optional<Input> input = with_dtype(agreeing, at, taken, question);
      if (input && (taken.subject != 0 || setting.sort == Sort::Dtype ||
                    sides_.describe(evaluation_, Side::Fake, question) == fake_before))
        return input;
    }
  }
  return std::nullopt;
}

/// Whether the fake's device stays, wherever the inputs are, while the kernel's follows them.
bool Excuses::is_fixed_device(const Input& witness, Question question) {
  const auto devices = [&](const Input& input) {
    evaluation_.start(input);
    return std::pair(sides_.describe(evaluation_, Side::Kernel, question),
                     sides_.describe(evaluation_, Side::Fake, question));
  };
  Input moved = witness;
  for (Setting& setting : moved)
    (setting.sort == Sort::Device ? setting.word : setting.device) = Word::Mps;
  const auto before = devices(witness);
  const auto after = devices(moved);
  return before.first != after.first && before.second == after.second;
}

std::string Excuses::find(Input& witness, Question question) {
  evaluation_.start(witness);
  const Tensor real = tensor_of(sides_.part(evaluation_, Side::Kernel, question));
  if (question.aspect == Aspect::Shape && real.numel() == 0 &&
      real.rank == tensor_of(sides_.part(evaluation_, Side::Fake, question)).rank)
    return "the kernel's result has no elements there, so PyTorch compares only its rank and dtype";
  if (question.aspect == Aspect::Device && is_fixed_device(witness, question)) return {};
  if (question.aspect >= Aspect::Strides && std::ranges::any_of(witness, &Setting::is_transposed)) {
    Input plain = witness;
    for (Setting& setting : plain) setting.is_transposed = false;
    if (search_.solve(plain, accepted_) && !differs(plain, question))
      return "both agree for contiguous inputs";
  }
  has_given_up_ = false;
  const std::vector<Goal> exact = goals_on_path(witness, true);
  std::optional<Input> agreeing = agreeing_input(witness, question, exact, false);
  // A heuristic may choose by size among kernels that all make the result at one place.
  if (const std::vector<Goal> loose = goals_on_path(witness, false);
      !agreeing && loose.size() < exact.size())
    agreeing = agreeing_input(witness, question, loose, true);
  if (!agreeing)
    return has_given_up_ ? "the search for inputs on which both agree stopped at its limit" : "";
  if (const std::optional<Input> other = question.aspect == Aspect::Dtype && real.storage >= 0
                                             ? other_dtype(*agreeing, question)
                                             : std::nullopt)
    return witness = *other, "";
  simplify(*agreeing, sides_.arguments(), [&](const Input& input) {
    return search_.meets(input, accepted_) && sides_.distance(evaluation_, question) == 0 &&
           tensor_of(sides_.part(evaluation_, Side::Kernel, question)).numel() != 0;
  });
  const std::string example = describe(*agreeing, sides_, evaluation_, question);
  return example.empty()
             ? "both agree for other inputs"
             : fmt::format("both agree for {}, and callers may pass only such inputs", example);
}

}  // namespace schemacheck::analysis::metadata

#include "analysis/metadata/excuses.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "analysis/metadata/example.hpp"
#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

using Sort = Setting::Sort;

constexpr std::int64_t least_ordinary = 2;

bool is_tensor(const Setting& setting) { return setting.sort == Sort::Tensor && !setting.is_none; }

/// With one size, and if given one rank, wherever the input has an ordinary one.
Input levelled(Input input, std::int64_t size, int rank) {
  for (Setting& setting : input) {
    for (std::int64_t& one : setting.sizes) one = one >= least_ordinary ? size : one;
    if (setting.sort == Sort::Integer && setting.number >= least_ordinary) setting.number = size;
    if (setting.has_sizes() && rank > 0) setting.rank = rank;
  }
  return input;
}

}  // namespace

void Excuses::read_dtypes(NodeId first, NodeId end, std::span<const NodeId> dispatches,
                          bool is_whole) {
  const Graph& graph = sides_.graph;
  const auto dtype_at = [&](NodeId id) {
    return graph[id].op == Op::Word && is_dtype(Word(graph[id].number)) ? Word(graph[id].number)
                                                                        : Word::Unset;
  };
  takes_any_float_ |= is_whole;
  for (NodeId id = first; id < end; ++id) {
    const Node& node = graph[id];
    if (node.op != Op::Operation || node.number != ir::detail(ir::Operator::Equal)) continue;
    const Word dtype = std::max(dtype_at(node.operands[0]), dtype_at(node.operands[1]));
    if (dtype != Word::Unset && std::has_single_bit(node.arguments))
      dtypes_.emplace_back(node.arguments, dtype);
  }
  // One macro names the subject, and others inside it may name the cases.
  std::uint64_t subjects = 0;
  std::vector<Word> cases;
  for (const NodeId id : dispatches) {
    for (const NodeId operand : graph[graph[id].operands[0]].operands) {
      subjects |= graph[operand].arguments;
      cases.push_back(dtype_at(operand));
    }
    for (const models::Formula& named : graph[id].model->metadata->operands)
      cases.push_back(Word(std::ranges::find(known_words(), named.word) - known_words().begin()));
  }
  for (const Word dtype : cases) {
    if (is_dtype(dtype)) dtypes_.emplace_back(subjects, dtype);
  }
}

bool Excuses::differs(const Input& input, Question question) {
  evaluation_.start(input);
  return sides_.distance(evaluation_, question) > 0;
}

std::optional<Input> Excuses::agreeing_input(const Input& witness, Question question,
                                             std::span<const NodeId> path) {
  std::vector<Goal> goals(accepted_.begin(), accepted_.end());
  for (const NodeId guard : path) goals.push_back(holds(sides_.graph, guard));
  std::int64_t least = least_ordinary;
  for (const Setting& setting : witness) {
    if (is_tensor(setting) && (sides_.arguments() >> (&setting - witness.data()) & 1U) != 0)
      least = std::min(least, *std::ranges::min_element(setting.sizes));
  }
  const auto is_empty = [&](Evaluation& evaluate) {
    return tensor_of(sides_.part(evaluate, Side::Kernel, question)).numel() == 0;
  };
  evaluation_.start(witness);
  const bool may_be_empty = is_empty(evaluation_);
  goals.push_back({sides_.arguments(),
                   [&](Evaluation& evaluate) {
                     const bool raises = evaluate(sides_.kernel).is(Tag::Raises) ||
                                         evaluate(sides_.fake).is(Tag::Raises);
                     // Two sizes that are both rounded down to nothing do not count as equal.
                     if (raises || (is_empty(evaluate) && !may_be_empty))
                       return 64 * Evaluation::whole_miss;
                     return sides_.distance(evaluate, question).value_or(0);
                   },
                   least});
  std::vector<Input> starts{witness, levelled(witness, 256, 0)};
  for (int rank = 1; rank <= Setting::max_rank && question.aspect == Aspect::Shape; ++rank)
    starts.push_back(levelled(witness, 256, rank));
  if (question.aspect == Aspect::Shape) starts.push_back(levelled(witness, least_ordinary, 0));
  for (Input& input : starts) {
    const auto is_on_device = [&](const Setting& setting) {
      return setting.sort == Sort::Tensor && setting.device == sides_.device && !setting.is_none;
    };
    if (search_.solve(input, goals) &&
        (std::ranges::any_of(input, is_on_device) || std::ranges::none_of(input, is_tensor)))
      return input;
  }
  return std::nullopt;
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
    std::vector<Word> taken;
    for (const auto& [arguments, dtype] : dtypes_) {
      if ((arguments >> at & 1U) != 0 && std::ranges::count(taken, dtype) == 0)
        taken.push_back(dtype);
    }
    const std::size_t named = taken.size();
    if (taken.empty() &&
        (setting.sort == Sort::Dtype || (takes_any_float_ && is_floating(setting.word))))
      taken = {Word::Float32, Word::BFloat16};
    for (const Word& dtype : taken) {
      // Tensors that shared a dtype may have to.
      Input input = agreeing;
      for (Setting& other : input) {
        if (&other == &input[at] || (setting.sort == Sort::Tensor && other.sort == Sort::Tensor &&
                                     other.word == setting.word))
          other.word = dtype;
      }
      if (dtype == setting.word || !search_.solve(input, accepted_, std::uint64_t{1} << at) ||
          !differs(input, question))
        continue;
      if (named > 0 || setting.sort == Sort::Dtype ||
          sides_.describe(evaluation_, Side::Fake, question) == fake_before)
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

std::string Excuses::find(Input& witness, Question question, std::span<const NodeId> path) {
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
  std::optional<Input> agreeing = agreeing_input(witness, question, path);
  if (!agreeing)
    return search_.is_exhausted() ? "the search for inputs on which both agree stopped at its limit"
                                  : "";
  if (const std::optional<Input> other =
          question.aspect == Aspect::Dtype ? other_dtype(*agreeing, question) : std::nullopt)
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

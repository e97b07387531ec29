#include "analysis/metadata/sides.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/metadata/functions.hpp"
#include "support/quote.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr int miss = Evaluation::whole_miss;

std::optional<int> shape_distance(Workspace& work, const Tensor& kernel, const Tensor& fake) {
  if (kernel.rank < 0 || fake.rank < 0) return std::nullopt;
  if (kernel.rank != fake.rank)
    return work.note(Clue::Kind::Rank, kernel.rank, fake.rank),
           8 * miss + std::abs(kernel.rank - fake.rank);
  int distance = 0;
  bool is_known = true;
  for (int at = 0; at < kernel.rank; ++at) {
    const bool has_both = std::min(kernel.sizes[at], fake.sizes[at]) >= 0;
    is_known &= has_both;
    if (!has_both || kernel.sizes[at] == fake.sizes[at]) continue;
    work.note(Clue::Kind::Numbers, kernel.sizes[at], fake.sizes[at]);
    distance += miss;
  }
  return distance > 0 || is_known ? std::optional(distance) : std::nullopt;
}

/// As in PyTorch's own comparison, those of a dimension of one and of no elements do not count.
std::optional<int> stride_distance(const Tensor& kernel, const Tensor& fake) {
  if (!kernel.has_strides() || !fake.has_strides()) return std::nullopt;
  if (!std::ranges::equal(kernel.shape(), fake.shape()) || kernel.numel() == 0) return 0;
  for (int at = 0; at < kernel.rank; ++at) {
    if (kernel.sizes[at] > 1 && kernel.strides[at] != fake.strides[at]) return miss;
  }
  return 0;
}

bool is_of_unknown_memory(const Datum& value) {
  return value.is(Tag::Unknown) ||
         (value.is(Tag::Tensor) && value.tensor->storage == Tensor::unknown_storage);
}

std::string numbers(const Tensor& tensor, std::span<const std::int64_t> all) {
  std::vector<std::string> texts(tensor.shape().size());
  for (int at = 0; at < tensor.rank; ++at) texts[at] = all[at] < 0 ? "?" : fmt::to_string(all[at]);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace

std::string_view Sides::name_of(std::size_t argument) const {
  const semantic::Parameter* taker = namer != nullptr ? namer->parameter_for(argument) : nullptr;
  return taker != nullptr && !taker->name.empty() ? taker->name
                                                  : schema.arguments()[argument].name();
}

Datum Sides::part(Evaluation& evaluate, Side side, Question question) const {
  Datum value = evaluate(node(side));
  const auto take = [&](std::size_t at) {
    const Datum whole = value;
    value = whole.is(Tag::List) && at < whole.items().size() ? whole.first[at]
                                                             : Datum{.blame = whole.blame};
    if (value.site == 0) value.site = whole.site;
    if (value.blame == 0) value.blame = whole.blame;
  };
  const std::size_t count = schema.returns().size();
  if (count > 1) take(value.items().size() == count ? question.result : SIZE_MAX);
  // Such a kernel would raise on every call, so a decorator must be making its result.
  if (side == Side::Kernel && has_python_kernel && value.is(Tag::None) &&
      schema.returns()[question.result].type().kind() != TypeKind::Optional)
    value.tag = Tag::Unknown;
  if (question.element >= 0) take(static_cast<std::size_t>(question.element));
  if (side == Side::Fake && has_meta_kernel && value.is(Tag::Tensor) &&
      value.tensor->device == Word::Meta) {
    Tensor moved = *value.tensor;
    moved.device = tensor_of(part(evaluate, Side::Kernel, question)).device;
    value.tensor = evaluate.work.keep(moved).tensor;
  }
  return value;
}

std::optional<std::size_t> Sides::twin(Evaluation& evaluate, Side side, Question question) const {
  const Tensor tensor = tensor_of(part(evaluate, side, question));
  if (tensor.storage <= 0 || tensor.storage == Tensor::some_new_storage) return std::nullopt;
  for (std::size_t other = 0; other < question.result; ++other) {
    if (tensor_of(part(evaluate, side, {other})).storage == tensor.storage) return other;
  }
  return std::nullopt;
}

std::optional<int> Sides::distance(Evaluation& evaluate, Question question) const {
  const Datum one = part(evaluate, Side::Kernel, question);
  const Datum other = part(evaluate, Side::Fake, question);
  Workspace& work = evaluate.work;
  work.arguments = arguments();
  const auto is_result = [](const Datum& value) {
    return value.is(Tag::Tensor) || value.is(Tag::None) || value.is(Tag::List);
  };
  // Whatever the kernel returns, either it or such a fake breaks the promise of the schema.
  if (question.aspect == Aspect::Alias && is_of_unknown_memory(one) && other.is(Tag::Tensor) &&
      other.tensor->storage < 0 && other.tensor->numel() != 0 &&
      !schema.returns()[question.result].alias())
    return miss;
  if (!is_result(one) || !is_result(other) || one.is(Tag::List) != other.is(Tag::List))
    return std::nullopt;
  if (!one.is(Tag::Tensor) || !other.is(Tag::Tensor)) {
    if (question.aspect != Aspect::Shape || (one.tag == other.tag && one.number == other.number))
      return 0;
    return work.note(Clue::Kind::Numbers, one.number, other.number), 16 * miss;
  }
  const Tensor& real = *one.tensor;
  const Tensor& traced = *other.tensor;
  const auto words = [&](Word left, Word right) -> std::optional<int> {
    if (left <= Word::Unknown || right <= Word::Unknown) return std::nullopt;
    return work.note(Clue::Kind::Words, int(left), int(right)), left == right ? 0 : miss;
  };
  switch (question.aspect) {
    case Aspect::Shape: return shape_distance(work, real, traced);
    case Aspect::Dtype: return words(real.dtype, traced.dtype);
    case Aspect::Device: return words(real.device, traced.device);
    case Aspect::Strides: return stride_distance(real, traced);
    case Aspect::Alias: break;
  }
  if (schema.returns()[question.result].alias() || traced.numel() == 0 || real.storage < 0)
    return 0;
  const std::optional<std::size_t> first = twin(evaluate, Side::Fake, question);
  if (traced.storage >= 0 && !first) return 0;
  const std::int64_t beside =
      first ? tensor_of(part(evaluate, Side::Kernel, {*first})).storage : -1;
  if (real.storage == Tensor::unknown_storage || beside == Tensor::unknown_storage)
    return std::nullopt;
  if (first && std::max(real.storage, beside) == Tensor::some_new_storage) return std::nullopt;
  return real.storage == beside ? 0 : miss;
}

std::string Sides::describe(Evaluation& evaluate, Side side, Question question) const {
  const Datum value = part(evaluate, side, question);
  if (value.is(Tag::None)) return "`None`";
  if (value.is(Tag::List)) return fmt::format("a list of {}", value.number);
  const Tensor tensor = tensor_of(value);
  switch (question.aspect) {
    case Aspect::Shape: return tensor.rank < 0 ? "a tensor" : numbers(tensor, tensor.sizes);
    case Aspect::Dtype: return std::string(graph.text(tensor.dtype));
    case Aspect::Device: return std::string(graph.text(tensor.device));
    case Aspect::Strides: return numbers(tensor, tensor.strides);
    case Aspect::Alias: break;
  }
  if (const std::optional<std::size_t> first = twin(evaluate, side, question))
    return fmt::format("the memory of result {} again", *first + 1);
  if (is_of_unknown_memory(value)) return "";
  if (tensor.storage >= 0) return "a new tensor";
  return fmt::format("the memory of {}", support::quote(name_of(std::size_t(-1 - tensor.storage))));
}

}  // namespace schemacheck::analysis::metadata

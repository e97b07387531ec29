// Functions whose result has memory of its own.

#include <algorithm>
#include <cmath>

#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

Tensor fresh(Workspace& work, Tensor tensor) {
  tensor.storage = work.new_storage();
  if (tensor.format == Word::ChannelsLast) tensor.make_channels_last();
  if (tensor.format == Word::Unknown) tensor.strides.fill(unknown_size);
  if (tensor.format != Word::ChannelsLast && tensor.format != Word::Unknown)
    tensor.make_contiguous();
  tensor.format = Word::Unset;
  return tensor;
}

Tensor shapeless(Workspace& work, Tensor tensor) {
  tensor.rank = unknown_size;
  return fresh(work, tensor);
}

Tensor with_options(Tensor tensor, const Tensor& options) {
  if (options.dtype != Word::Unset) tensor.dtype = options.dtype;
  if (options.device != Word::Unset) tensor.device = options.device;
  tensor.format = options.format;
  return tensor;
}

Tensor converted(Workspace& work, const Tensor& tensor, const Tensor& options) {
  const Tensor wanted = with_options(tensor, options);
  const bool keeps_layout =
      options.format == Word::Unset || options.format == Word::PreserveFormat ||
      (options.format == Word::ContiguousFormat && tensor.has_strides() && tensor.is_contiguous());
  if (wanted.dtype == tensor.dtype && wanted.device == tensor.device && keeps_layout &&
      (options.dtype != Word::Unknown && options.device != Word::Unknown))
    return tensor;
  Tensor copy = copy_of(work, tensor, options);
  const bool may_be_itself =
      std::min({tensor.dtype, tensor.device, wanted.dtype, wanted.device}) == Word::Unknown ||
      (!keeps_layout && options.format != Word::Unset);
  if (!may_be_itself) return copy;
  copy.storage = tensor.storage_or_copy();
  if (!tensor.has_strides() || !tensor.is_contiguous()) copy.strides.fill(unknown_size);
  return copy;
}

/// In a broadcast, even the stride of a dimension of one has a say in the order of the result's.
bool has_default_strides(const Tensor& tensor) {
  if (!tensor.has_strides()) return false;
  Tensor packed = tensor;
  packed.make_contiguous();
  return packed.strides == tensor.strides;
}

Tensor arange(Workspace& work, Data arguments) {
  const auto bounds = arguments.first(static_cast<std::size_t>(
      std::ranges::find_if_not(
          arguments, [](const Datum& one) { return one.is_number() || one.is_unknown_number(); }) -
      arguments.begin()));
  Tensor made{.dtype = Word::Int64, .device = Word::Cpu, .rank = 1, .sizes = {unknown_size}};
  for (const Datum& bound : bounds)
    made.dtype = bound.is_integral() ? made.dtype
                 : bound.is_number() ? Word::Float32
                                     : Word::Unknown;
  const Data rest = arguments.subspan(bounds.size());
  if (!bounds.empty() && std::ranges::all_of(bounds, &Datum::is_number) &&
      std::ranges::count(rest, Tag::Unknown, &Datum::tag) == 0) {
    const double span =
        bounds.size() == 1 ? bounds[0].as_real() : bounds[1].as_real() - bounds[0].as_real();
    const double count = std::ceil(span / (bounds.size() > 2 ? bounds[2].as_real() : 1));
    if (work.require(count >= 0 && count < 1e15, Clue::Kind::Numbers))
      made.sizes[0] = std::int64_t(count);
  }
  return fresh(work, with_options(made, options_of(work, rest)));
}

Tensor literal(Workspace& work, const Datum& data) {
  if (!data.is(Tag::List)) {
    const bool is_scalar = data.is_number() || data.is_unknown_number();
    return {.dtype = property(work, Function::Dtype, {{data}}).word(),
            .rank = is_scalar ? 0 : unknown_size};
  }
  Tensor all =
      data.number == 0 ? Tensor{.dtype = Word::Float32, .rank = 0} : literal(work, data.first[0]);
  for (const Datum& item : data.items()) all.dtype = promoted(all.dtype, literal(work, item).dtype);
  all.insert(0, data.number);
  return all;
}

Tensor reduce(Workspace& work, Tensor tensor, const Datum& dims, const Datum& keepdim) {
  const Data listed = dims.is(Tag::List) ? dims.items() : Data(&dims, dims.is(Tag::None) ? 0 : 1);
  const std::optional<bool> keeps = truth(work, keepdim);
  if (listed.empty() && keeps == false) tensor.rank = 0;
  // A flag in that place selects another overload.
  if (tensor.rank < 0 || !keeps || dims.is(Tag::Bool) ||
      !std::ranges::all_of(listed, &Datum::is_integral)) {
    if (dims.is(Tag::Word)) tensor.dtype = Word::Unknown;
    return shapeless(work, tensor);
  }
  unsigned reduced = listed.empty() ? ~0U : 0;
  for (const Datum& dim : listed) reduced |= 1U << work.axis(dim.number, tensor.rank);
  for (int at = tensor.rank - 1; at >= 0; --at) {
    if ((reduced >> at & 1U) != 0) *keeps ? void(tensor.sizes[at] = 1) : tensor.erase(at);
  }
  return fresh(work, tensor);
}

Tensor matmul(Workspace& work, Tensor left, Tensor right) {
  if (left.rank < 0 || right.rank < 0 ||
      !work.require(left.rank > 0 && right.rank > 0, Clue::Kind::Rank, 0, 2))
    return shapeless(work, left);
  work.require_equal(left.sizes[left.rank - 1], right.sizes[std::max(right.rank - 2, 0)]);
  Tensor rows = left;
  const Tensor columns = right;
  left.rank = std::max(left.rank - 2, 0);
  right.rank = std::max(right.rank - 2, 0);
  broadcast(work, left, right);
  if (rows.rank > 1) left.append(rows.sizes[rows.rank - 2]);
  if (columns.rank > 1) left.append(columns.sizes[columns.rank - 1]);
  return fresh(work, left);
}

bool may_be_channels_last(const Tensor& tensor) {
  if (tensor.rank >= 0 && tensor.rank != 4 && tensor.rank != 5) return false;
  return !tensor.has_strides() ||
         (!tensor.is_contiguous() && tensor.strides[1] <= tensor.strides[tensor.rank - 1]);
}

Tensor concatenated(Workspace& work, const Datum& tensors, const Datum& dim, bool stacks) {
  if (!tensors.is(Tag::List) || tensors.number == 0) return shapeless(work, {});
  Tensor all = tensor_of(tensors.first[0]);
  const int rank = all.rank;
  const int along =
      rank >= 0 && dim.is_integral() ? work.axis(dim.number, rank + (stacks ? 1 : 0)) : 0;
  bool is_plain = false;
  for (const Datum& item : tensors.items()) {
    const Tensor one = tensor_of(item);
    all.dtype = promoted(all.dtype, one.dtype);
    is_plain |= stacks ? one.rank < 3 || (one.has_strides() && one.is_contiguous())
                       : !may_be_channels_last(one);
    // An empty vector may stand among tensors of any rank.
    if (one.rank < 0 || !dim.is_integral() || (one.rank == 1 && one.sizes[0] <= 0 && !stacks))
      all.rank = unknown_size;
    if (all.rank < 0 || &item == tensors.first ||
        !work.require(one.rank == rank, Clue::Kind::Rank, one.rank, rank))
      continue;
    for (int at = 0; at < rank; ++at) {
      if (stacks || at != along) work.require_equal(all.sizes[at], one.sizes[at]);
    }
    if (!stacks)
      all.sizes[along] = std::min(all.sizes[along], one.sizes[along]) < 0
                             ? unknown_size
                             : std::min<std::int64_t>(all.sizes[along], INT64_MAX / 2) +
                                   std::min<std::int64_t>(one.sizes[along], INT64_MAX / 2);
  }
  if (stacks) all.insert(along, tensors.number);
  // Inputs that are channels-last make the result so.
  if (!is_plain) all.format = Word::Unknown;
  return fresh(work, all);
}

/// Operations agree on the layout of a result only if their operand is contiguous.
Tensor with_likely_format(Tensor tensor) {
  if (!tensor.has_strides() || !tensor.is_contiguous()) tensor.format = Word::Unknown;
  return tensor;
}

Tensor padded(Workspace& work, Tensor tensor, const Datum& pad) {
  if (!pad.is(Tag::List) || tensor.rank < 0 ||
      !work.require(pad.number <= 2 * std::int64_t{tensor.rank}, Clue::Kind::Rank, tensor.rank,
                    pad.number / 2))
    return shapeless(work, tensor);
  for (std::int64_t at = 0; at < pad.number; ++at) {
    std::int64_t& size = tensor.sizes[tensor.rank - 1 - at / 2];
    const Datum sum = operate(work, ir::Operator::Add, {{Datum::size(size), pad.first[at]}});
    size = sum.is_integral() && sum.number >= 0 ? sum.number : unknown_size;
  }
  return fresh(work, tensor);
}

Tensor repeated(Workspace& work, Tensor tensor, const Tensor& counts) {
  if (tensor.rank < 0 || counts.rank < 0 ||
      !work.require(counts.rank >= tensor.rank, Clue::Kind::Rank, tensor.rank, counts.rank))
    return shapeless(work, tensor);
  while (tensor.rank < counts.rank) tensor.insert(0, 1);
  for (int at = 0; at < tensor.rank; ++at)
    tensor.sizes[at] = times(tensor.sizes[at], counts.sizes[at]);
  return fresh(work, tensor);
}

/// `window` has the weight, the stride, the padding and the dilation.
Tensor convolved(Workspace& work, Tensor tensor, Data window) {
  const Tensor weight = tensor_of(window[0]);
  const int count = weight.rank - 2;
  if (tensor.rank < 0 || count < 1 ||
      !work.require(tensor.rank == weight.rank, Clue::Kind::Rank, tensor.rank, weight.rank))
    return shapeless(work, tensor);
  // Either operand may look channels-last, which makes the result so.
  const auto is_plain = [](const Tensor& one) {
    return one.has_strides() && one.is_contiguous() && std::ranges::count(one.shape(), 1) == 0;
  };
  if (!is_plain(tensor) || !is_plain(weight)) tensor.format = Word::Unknown;
  tensor.sizes[1] = weight.sizes[0];
  for (int axis = 0; axis < count; ++axis) {
    std::array<std::int64_t, 4> numbers{};  // the kernel, the stride, the padding and the dilation
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      const Datum given = at > 0 && at < window.size()
                              ? window[at]
                              : Datum::size(at == 0 ? weight.sizes[axis + 2] : unknown_size);
      const Datum& one = given.is(Tag::List) && given.number > 0
                             ? given.first[std::min<std::int64_t>(axis, given.number - 1)]
                             : given;
      numbers[at] = one.is_integral() && one.number < INT32_MAX ? one.number : unknown_size;
    }
    const auto [kernel, stride, padding, dilation] = numbers;
    std::int64_t& size = tensor.sizes[axis + 2];
    const bool is_known =
        std::ranges::min(numbers) >= 0 && size >= 0 && size < INT32_MAX && stride > 0;
    const std::int64_t room = is_known ? size + 2 * padding - dilation * (kernel - 1) - 1 : 0;
    work.require(room >= 0, Clue::Kind::Numbers, size, size - room);
    size = is_known && room >= 0 ? room / stride + 1 : unknown_size;
  }
  return fresh(work, tensor);
}

Tensor make(Workspace& work, Function function, Data operands) {
  Tensor first = tensor_of(operands[0]);
  const Data rest = operands.subspan(1);
  switch (function) {
    case Function::Allocate: {
      const Request request = request_of(work, operands);
      work.require(request.has_sizes, Clue::Kind::Other);
      work.require(request.free_dimensions == 0, Clue::Kind::Numbers, -1, 2);
      return fresh(work, request.made);
    }
    case Function::Like: return copy_of(work, first, options_of(work, rest));
    case Function::Strided: {
      const Tensor made = fresh(work, options_of(work, operands.subspan(2)));
      return tensor_of(
          view(work, Function::AsStrided, {{work.keep(made), operands[0], operands[1]}}));
    }
    case Function::Arange: return arange(work, operands);
    case Function::Literal:
      return fresh(work, with_options(literal(work, operands[0]), options_of(work, rest)));
    case Function::To: return converted(work, first, options_of(work, rest));
    case Function::Cast: return with_options(first, options_of(work, rest));
    case Function::Contiguous: {
      Tensor options = options_of(work, rest);
      if (options.format == Word::ContiguousFormat) options.format = Word::Unset;
      if (options.format == Word::Unset && first.has_strides() && first.is_contiguous())
        return first;
      const bool is_copy = options.format == Word::Unset && first.has_strides();
      const std::int64_t storage = first.storage_or_copy();
      first.format = options.format;
      first = fresh(work, first);
      if (!is_copy) first.storage = storage;
      return first;
    }
    case Function::Pointwise: return pointwise(work, operands);
    case Function::Reduce: return reduce(work, first, operands[1], operands[2]);
    case Function::Matmul: return matmul(work, first, tensor_of(operands[1]));
    case Function::Cat:
    case Function::Stack:
      return concatenated(work, operands[0], operands[1], function == Function::Stack);
    case Function::Convolve: return convolved(work, first, rest);
    case Function::Pad: return padded(work, with_likely_format(first), operands[1]);
    case Function::ShapedLike: return fresh(work, with_likely_format(first));
    case Function::Repeat: return repeated(work, first, request_of(work, rest).made);
    default:
      if (!operands[1].is_integral()) first.rank = unknown_size;
      if (first.rank > 0)
        first.sizes[work.axis(operands[1].number, first.rank)] =
            operands[2].is_integral() && operands[2].number >= 0 ? operands[2].number
                                                                 : unknown_size;
      return first;
  }
}

}  // namespace

Tensor copy_of(Workspace& work, const Tensor& tensor, const Tensor& options) {
  Tensor copy = fresh(work, with_options(tensor, options));
  if (options.format == Word::Unset || options.format == Word::PreserveFormat)
    copy.make_dense_like(tensor);
  return copy;
}

void broadcast(Workspace& work, Tensor& sizes, const Tensor& other) {
  if (other.rank < 0) sizes.rank = unknown_size;
  if (sizes.rank < 0) return;
  while (sizes.rank < other.rank) sizes.insert(0, 1);
  for (int at = 0; at < other.rank; ++at) {
    std::int64_t& size = sizes.sizes[sizes.rank - other.rank + at];
    const std::int64_t its = other.sizes[at];
    if (its != 1 && size != 1) work.require_equal(size, its);
    if (its != 1 && (size == 1 || size < 0)) size = its;
  }
}

Tensor pointwise(Workspace& work, Data operands) {
  Tensor result{.device = Word::Unset, .rank = 0};
  std::array<Word, 3> dtypes{};  // of tensors with dimensions, of those without, and of numbers
  const Tensor* leader = nullptr;
  bool is_plain = true;
  for (const Datum& operand : operands) {
    if (operand.is(Tag::None)) continue;
    if (operand.is_number() || operand.is_unknown_number()) {
      dtypes[2] = promoted(dtypes[2], property(work, Function::Dtype, {{operand}}).word());
      continue;
    }
    const Tensor one = tensor_of(operand);
    if (leader == nullptr && operand.is(Tag::Tensor) && one.rank != 0) leader = operand.tensor;
    if (one.device != Word::Unknown && (result.device == Word::Unset || result.device == Word::Cpu))
      result.device = one.device;
    is_plain &= has_default_strides(one);
    broadcast(work, result, one);
    Word& dtype = dtypes[one.rank == 0 ? 1 : 0];
    dtype = one.rank < 0 && dtype > Word::Unset && dtype != one.dtype ? Word::Unknown
                                                                      : promoted(dtype, one.dtype);
  }
  result.dtype = Word::Unset;
  for (const Word& dtype : dtypes) {
    // A number of unknown type cannot widen a floating-point tensor.
    if (dtype == Word::Unset || (&dtype == &dtypes[2] && is_floating(result.dtype))) continue;
    if (result.dtype == Word::Unset || std::min(dtype, result.dtype) == Word::Unknown) {
      result.dtype = result.dtype == Word::Unset ? dtype : Word::Unknown;
    } else if (category(dtype) > category(result.dtype)) {
      result.dtype = category(dtype) == 3 ? Word::Unknown : dtype;
    }
  }
  result.dtype = std::max(result.dtype, Word::Unknown);
  if (result.device == Word::Unset || (result.device == Word::Cpu && result.rank < 0))
    result.device = Word::Unknown;
  result = fresh(work, result);
  if (!is_plain)
    result.make_dense_like(leader != nullptr && std::ranges::equal(leader->shape(), result.shape())
                               ? *leader
                               : Tensor{});
  return result;
}

Datum new_tensor(Workspace& work, Function function, Data operands) {
  const bool takes_tensor =
      function == Function::Like || (function >= Function::To && function != Function::Pointwise);
  if (takes_tensor && !work.require(!operands[0].is(Tag::None), Clue::Kind::Other)) return {};
  Tensor made = make(work, function, operands);
  made.format = Word::Unset;
  made.dtype = std::max(made.dtype, Word::Unknown);
  made.device = std::max(made.device, Word::Unknown);
  return work.keep(made);
}

}  // namespace schemacheck::analysis::metadata

// Functions whose result shares the memory of their operand.

#include <algorithm>
#include <bit>

#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr std::int64_t max_pieces = 32;

Tensor without_shape(Tensor tensor) {
  tensor.rank = unknown_size;
  return tensor;
}

/// Gives `view` the strides under which it has the elements of `tensor` in order, if there are any.
bool find_strides(const Tensor& tensor, Tensor& view) {
  view.make_contiguous();
  if (tensor.is_contiguous()) return true;
  int next = view.rank - 1;
  for (int at = tensor.rank - 1; at >= 0;) {
    // A run of dimensions without gaps between them can be cut anew.
    std::int64_t stride = tensor.strides[at];
    std::int64_t count = tensor.sizes[at--];
    if (count == 1) continue;
    for (; at >= 0 && (tensor.sizes[at] == 1 || tensor.strides[at] == times(count, stride)); --at)
      count *= tensor.sizes[at];
    for (; count > 1; count /= view.sizes[next--]) {
      if (next < 0 || count % view.sizes[next] != 0) return false;
      view.strides[next] = stride;
      stride = times(stride, view.sizes[next]);
    }
  }
  return true;
}

Tensor reshaped(Workspace& work, const Tensor& tensor, const Request& request, bool may_copy) {
  Tensor view = tensor;
  view.rank = request.made.rank;
  view.sizes = request.made.sizes;
  const std::int64_t count = tensor.numel();
  if (request.free_dimensions != 0 && view.rank > 0) {
    std::int64_t& size = view.sizes[std::countr_zero(unsigned(request.free_dimensions))];
    size = 1;
    const std::int64_t others = view.numel();
    const bool is_known =
        count >= 0 && others >= 0 &&
        work.require(others != 0 && count % others == 0, Clue::Kind::Multiple, count, others);
    size = is_known ? count / others : unknown_size;
  }
  work.require_equal(count, view.numel());
  if (!tensor.has_strides() || count != view.numel()) {
    view.strides.fill(unknown_size);
    if (may_copy) view.storage = tensor.storage_or_copy();
  } else if (!find_strides(tensor, view) && work.require(may_copy, Clue::Kind::Other)) {
    view.make_contiguous();
    view.storage = work.new_storage();
  }
  return view;
}

/// The last dimension makes up for the size of an element.
Tensor reinterpreted(Workspace& work, Tensor tensor, Word dtype) {
  const Word old = std::exchange(tensor.dtype, dtype);
  if (!is_dtype(old) || !is_dtype(dtype)) {
    if (tensor.rank > 0) tensor.sizes[tensor.rank - 1] = unknown_size;
    tensor.strides.fill(unknown_size);
    return tensor;
  }
  const int from = element_size(old);
  const int to = element_size(dtype);
  // The caller may have meant another dtype for the argument.
  if (from != to) work.note(Clue::Kind::Words, int(old), int(dtype));
  if (from == to || tensor.rank < 0 || !work.require(tensor.rank > 0, Clue::Kind::Rank, 0, 1))
    return tensor;
  const auto scale = [&](std::int64_t& number) {
    number = times(number, from);
    if (number >= 0 && work.require(number % to == 0, Clue::Kind::Multiple, number, to))
      number /= to;
  };
  work.require(tensor.strides[tensor.rank - 1] <= 1, Clue::Kind::Other);
  scale(tensor.sizes[tensor.rank - 1]);
  std::for_each_n(tensor.strides.begin(), tensor.rank - 1, scale);
  return tensor;
}

/// The dimensions from `first` to `last` become those of `middle`.
Tensor regrouped(Workspace& work, const Tensor& tensor, int first, int last, Request middle) {
  middle.free_dimensions <<= first;
  for (int at = first - 1; at >= 0; --at) middle.made.insert(0, tensor.sizes[at]);
  for (int at = last + 1; at < tensor.rank; ++at) middle.made.append(tensor.sizes[at]);
  return reshaped(work, tensor, middle, true);
}

Tensor squeezed(Workspace& work, Tensor tensor, const Datum& dim) {
  const int only = dim.is_integral() ? work.axis(dim.number, tensor.rank) : -1;
  if (only < 0 && !dim.is(Tag::None)) return without_shape(tensor);
  for (int at = tensor.rank - 1; at >= 0; --at) {
    if (only >= 0 && at != only) continue;
    if (tensor.sizes[at] < 0) return without_shape(tensor);
    if (only >= 0) work.require_equal(tensor.sizes[at], 1);
    if (tensor.sizes[at] == 1) tensor.erase(at);
  }
  return tensor;
}

Tensor permuted(Workspace& work, const Tensor& tensor, Data given) {
  const Data dims = given[0].is(Tag::List) ? given[0].items() : given;
  const int rank = static_cast<int>(std::ranges::find(dims, Tag::None, &Datum::tag) - dims.begin());
  if (!std::ranges::all_of(dims.first(rank), &Datum::is_integral) ||
      !work.require(rank == tensor.rank, Clue::Kind::Rank, tensor.rank, rank))
    return without_shape(tensor);
  Tensor view = tensor;
  for (int at = 0; at < rank; ++at) {
    const int from = work.axis(dims[at].number, rank);
    view.sizes[at] = tensor.sizes[from];
    view.strides[at] = tensor.strides[from];
  }
  return view;
}

Tensor expanded(Workspace& work, Tensor tensor, const Request& request) {
  const Tensor& wanted = request.made;
  if (wanted.rank < 0 ||
      !work.require(wanted.rank >= tensor.rank, Clue::Kind::Rank, tensor.rank, wanted.rank))
    return without_shape(tensor);
  while (tensor.rank < wanted.rank) tensor.insert(0, 1);
  for (int at = 0; at < tensor.rank; ++at) {
    if ((request.free_dimensions >> at & 1) != 0) continue;
    if (tensor.sizes[at] == 1) tensor.strides[at] = 0;
    if (tensor.sizes[at] != 1) work.require_equal(tensor.sizes[at], wanted.sizes[at]);
    if (tensor.sizes[at] < 0) tensor.strides[at] = unknown_size;
    tensor.sizes[at] = wanted.sizes[at];
  }
  return tensor;
}

/// A number takes the dimension away, and a slice shortens it.
void take(Workspace& work, Tensor& tensor, int at, const Datum& subscript) {
  if (subscript.is(Tag::Slice)) {
    const std::optional<Stretch> part = stretch_of(subscript, tensor.sizes[at]);
    // A slice that is cut short was hardly meant.
    if (part && subscript.first[1].is_integral())
      work.require(
          subscript.first[1].number <= tensor.sizes[at] || subscript.first[1].number > INT32_MAX,
          Clue::Kind::Numbers, subscript.first[1].number, tensor.sizes[at]);
    tensor.sizes[at] = part ? part->count : unknown_size;
    tensor.strides[at] =
        times(tensor.strides[at], part                               ? part->step
                                  : subscript.first[2].is(Tag::None) ? 1
                                                                     : unknown_size);
    return;
  }
  if (!subscript.is(Tag::Integer) && !subscript.is_unknown_number()) tensor.rank = unknown_size;
  if (subscript.is(Tag::Integer) && tensor.sizes[at] >= 0)
    work.require(subscript.number < tensor.sizes[at], Clue::Kind::Numbers, subscript.number,
                 tensor.sizes[at]);
  tensor.erase(at);
}

Datum pieces(Workspace& work, Tensor tensor, Datum lengths, const Datum& dim, bool is_count) {
  if (tensor.rank <= 0 || !dim.is_integral()) return {};
  std::int64_t& size = tensor.sizes[work.axis(dim.number, tensor.rank)];
  const std::int64_t whole = size;
  support::ShortList<Datum, 4> all;
  if (lengths.is(Tag::List)) {
    Datum sum = Datum::integer(0);
    for (const Datum& length : lengths.items()) {
      size = length.is_integral() && length.number >= 0 ? length.number : unknown_size;
      sum = operate(work, ir::Operator::Add, {{sum, length}});
      all.push_back(work.keep(tensor));
    }
    if (sum.is_integral()) work.require_equal(sum.number, whole);
    return work.keep(all);
  }
  if (!lengths.is_integral() || lengths.number <= 0 || whole <= 0) return {};
  const std::int64_t length = is_count ? (whole - 1) / lengths.number + 1 : lengths.number;
  if (whole / length > max_pieces) return {};
  for (std::int64_t left = whole; left > 0; left -= length) {
    size = std::min(left, length);
    all.push_back(work.keep(tensor));
  }
  return work.keep(all);
}

/// The dimensions under the mask become one, whose size depends on data.
Datum masked(Workspace& work, Tensor tensor, Data subscripts, std::size_t at) {
  const int covered = subscripts[at].tensor->rank;
  const int first = static_cast<int>(at);
  tensor = tensor_of(indexed(work, tensor, subscripts.first(at)));
  tensor.storage = work.new_storage();
  if (covered <= 0 || at + 1 < subscripts.size() || tensor.rank < 0 ||
      !work.require(first + covered <= tensor.rank, Clue::Kind::Rank, tensor.rank, first + covered))
    return work.keep(without_shape(tensor));
  for (int done = 0; done < covered; ++done) tensor.erase(first);
  tensor.insert(first, unknown_size);
  return work.keep(tensor);
}

/// The subscripts are slices, and at `at` a tensor of positions or a mask.
Datum gathered(Workspace& work, const Tensor& tensor, Data subscripts, std::size_t at) {
  const Tensor& index = *subscripts[at].tensor;
  if (index.dtype == Word::Bool) return masked(work, tensor, subscripts, at);
  support::ShortList<Datum, 4> slices(subscripts.begin(), subscripts.end());
  slices[at] = work.keep({{none, none, none}}, Tag::Slice);
  Tensor result = tensor_of(indexed(work, tensor, slices));
  work.require(!is_floating(index.dtype), Clue::Kind::Words, int(index.dtype), int(Word::Int64));
  if (index.rank < 0 || (index.dtype != Word::Int64 && index.dtype != Word::Int32))
    result.rank = unknown_size;
  const bool is_plain = std::ranges::count(result.shape(), 1) == 0 && result.has_strides() &&
                        result.is_contiguous() && index.has_strides() && index.is_contiguous();
  result.erase(int(std::min<std::size_t>(at, max_rank - 1)));
  for (int axis = index.rank - 1; axis >= 0; --axis) result.insert(int(at), index.sizes[axis]);
  is_plain ? result.make_contiguous() : result.strides.fill(unknown_size);
  result.storage = index.rank > 0 ? work.new_storage() : Tensor::unknown_storage;
  return work.keep(result);
}

/// The tensor's rank is known.
Tensor rearranged(Workspace& work, Function function, Tensor tensor, Data rest) {
  const auto axis = [&](std::size_t at, int more = 0) {
    return work.axis(rest[at].number, tensor.rank + more);
  };
  if (function == Function::Squeeze) return squeezed(work, tensor, rest[0]);
  if (function == Function::Permute) return permuted(work, tensor, rest);
  if (function == Function::Expand) return expanded(work, tensor, request_of(work, rest));
  const bool has_two = function == Function::Flatten || function == Function::Move ||
                       function == Function::Transpose;
  if (!rest[0].is_integral() || (has_two && !rest[1].is_integral())) return without_shape(tensor);
  const int first = axis(0, function == Function::Unsqueeze ? 1 : 0);
  const int second = has_two ? axis(1) : first;
  switch (function) {
    case Function::Flatten:
      if (!work.require(first <= second, Clue::Kind::Rank, tensor.rank, tensor.rank + 1))
        return tensor;
      return regrouped(work, tensor, first, second, request_of(work, {{Datum::integer(-1)}}));
    case Function::Unflatten:
      return regrouped(work, tensor, first, first, request_of(work, rest.subspan(1)));
    case Function::Unsqueeze: tensor.insert(first, 1, 1); break;
    case Function::Move: {
      const Tensor old = tensor;
      tensor.erase(first);
      if (old.rank > 0) tensor.insert(second, old.sizes[first], old.strides[first]);
      break;
    }
    case Function::Transpose:
      std::swap(tensor.sizes[first], tensor.sizes[second]);
      std::swap(tensor.strides[first], tensor.strides[second]);
      break;
    default:
      if (work.require(tensor.rank > 0, Clue::Kind::Rank, 0, 1)) take(work, tensor, first, rest[1]);
  }
  return tensor;
}

}  // namespace

Datum indexed(Workspace& work, Tensor tensor, Data subscripts) {
  const auto count_of = [&](Tag tag) { return std::ranges::count(subscripts, tag, &Datum::tag); };
  const auto index = std::ranges::find(subscripts, Tag::Tensor, &Datum::tag);
  if (count_of(Tag::Tensor) == 1 &&
      count_of(Tag::Integer) + count_of(Tag::Ellipsis) + count_of(Tag::None) == 0)
    return gathered(work, tensor, subscripts, std::size_t(index - subscripts.begin()));
  if (subscripts.size() == 2 && subscripts[0].is(Tag::Ellipsis) &&
      index == subscripts.begin() + 1 && index->tensor->dtype == Word::Int64 && tensor.rank > 0) {
    support::ShortList<Datum, 4> written(tensor.rank - 1,
                                         work.keep({{none, none, none}}, Tag::Slice));
    written.push_back(*index);
    return indexed(work, tensor, written);
  }
  const auto taken = std::ssize(subscripts) - count_of(Tag::None) - count_of(Tag::Ellipsis);
  const bool is_basic = std::ranges::all_of(subscripts, [](const Datum& one) {
    return one.is(Tag::None) || one.is(Tag::Ellipsis) || one.is(Tag::Integer) ||
           one.is(Tag::Slice) || one.is_unknown_number();
  });
  if (!is_basic) tensor.storage = Tensor::unknown_storage;
  if (!is_basic || tensor.rank < 0 ||
      !work.require(taken <= tensor.rank, Clue::Kind::Rank, tensor.rank, taken))
    return work.keep(without_shape(tensor));
  const int skipped = tensor.rank - static_cast<int>(taken);
  int at = 0;
  for (const Datum& subscript : subscripts) {
    if (tensor.rank < 0 || at > tensor.rank - (subscript.tag >= Tag::Bool ? 1 : 0) ||
        at == max_rank)
      return work.keep(without_shape(tensor));
    if (subscript.is(Tag::Ellipsis)) {
      at += skipped;
    } else if (subscript.is(Tag::None)) {
      tensor.insert(at++, 1, 1);
    } else {
      take(work, tensor, at, subscript);
      at += subscript.is(Tag::Slice) ? 1 : 0;
    }
  }
  return work.keep(tensor);
}

Datum view(Workspace& work, Function function, Data operands) {
  if (!work.require(!operands[0].is(Tag::None), Clue::Kind::Other)) return {};
  Tensor tensor = tensor_of(operands[0]);
  const Data rest = operands.subspan(1);
  if (function == Function::Unbind) {
    const Datum all = pieces(work, tensor, Datum::integer(1), rest[0], false);
    support::ShortList<Datum, 4> rows;
    for (const Datum& piece : all.items())
      rows.push_back(work.keep(squeezed(work, *piece.tensor, rest[0])));
    return all.is(Tag::List) ? work.keep(rows) : all;
  }
  if (function == Function::Chunk || function == Function::Split)
    return pieces(work, tensor, rest[0], rest[1], function == Function::Chunk);
  if (function == Function::AsStrided) {
    const Tensor sizes = request_of(work, rest.first(1)).made;
    const Tensor strides = request_of(work, rest.subspan(1, 1)).made;
    tensor.rank = sizes.rank;
    tensor.sizes = sizes.sizes;
    tensor.strides = strides.sizes;
    if (strides.rank != sizes.rank) tensor.strides.fill(unknown_size);
    return work.keep(tensor);
  }
  if (function != Function::View && function != Function::Reshape)
    return work.keep(tensor.rank < 0 ? tensor : rearranged(work, function, tensor, rest));
  const Request request = request_of(work, rest);
  if (!request.has_sizes) return work.keep(reinterpreted(work, tensor, request.made.dtype));
  // One unknown argument of `view` may be a dtype.
  if (function == Function::View && rest[0].is(Tag::Unknown) && rest[1].is(Tag::None))
    tensor.dtype = Word::Unknown;
  return work.keep(reshaped(work, tensor, request, function == Function::Reshape));
}

}  // namespace schemacheck::analysis::metadata

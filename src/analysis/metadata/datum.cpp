#include "analysis/metadata/datum.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

namespace schemacheck::analysis::metadata {
namespace {

using Order = std::array<int, max_rank>;

/// `order` has the outermost dimension first.
void lay_out(Tensor& tensor, const Order& order) {
  std::int64_t stride = 1;
  for (int at = tensor.rank - 1; at >= 0; --at) {
    tensor.strides[order[at]] = stride;
    stride = times(stride, tensor.sizes[order[at]] == 0 ? 1 : tensor.sizes[order[at]]);
  }
}

constexpr Order row_major{0, 1, 2, 3, 4, 5, 6, 7};

}  // namespace

std::int64_t times(std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  return left < 0 || right < 0 || __builtin_mul_overflow(left, right, &product) ? unknown_size
                                                                                : product;
}

std::int64_t Tensor::numel() const {
  return std::accumulate(shape().begin(), shape().end(), std::int64_t{rank < 0 ? -1 : 1}, times);
}

bool Tensor::has_strides() const {
  return numel() >= 0 &&
         std::all_of(strides.begin(), strides.begin() + rank, [](auto one) { return one >= 0; });
}

bool Tensor::is_contiguous() const {
  std::int64_t stride = 1;
  for (int at = rank - 1; at >= 0; --at) {
    if (sizes[at] != 1 && strides[at] != stride) return numel() == 0;
    stride = times(stride, sizes[at]);
  }
  return true;
}

void Tensor::insert(int at, std::int64_t size, std::int64_t stride) {
  if (rank == max_rank) rank = unknown_size;
  if (rank < 0) return;
  std::shift_right(sizes.begin() + at, sizes.end(), 1);
  std::shift_right(strides.begin() + at, strides.end(), 1);
  sizes[at] = size;
  strides[at] = stride;
  ++rank;
}

void Tensor::erase(int at) {
  if (rank <= 0) return;
  std::shift_left(sizes.begin() + at, sizes.end(), 1);
  std::shift_left(strides.begin() + at, strides.end(), 1);
  --rank;
}

void Tensor::make_contiguous() { lay_out(*this, row_major); }

void Tensor::make_dense_like(const Tensor& model) {
  if (model.has_strides() && model.is_contiguous()) return make_contiguous();
  // Where strides are 0 or equal, PyTorch's order depends on the operation.
  Order order = row_major;
  const auto end = order.begin() + std::max(rank, 0);
  const auto stride = [&](int at) { return model.sizes[at] == 1 ? INT64_MAX : model.strides[at]; };
  std::ranges::partial_sort(order.begin(), end, end, std::greater(), stride);
  const auto is_tied = [&](int a, int b) { return stride(a) == stride(b) && model.sizes[a] != 1; };
  if (rank <= 0 || !model.has_strides() || !std::ranges::equal(shape(), model.shape()) ||
      stride(end[-1]) == 0 || std::adjacent_find(order.begin(), end, is_tied) != end)
    return strides.fill(unknown_size);
  lay_out(*this, order);
}

void Tensor::make_channels_last() {
  rank == 4 ? lay_out(*this, {0, 2, 3, 1}) : strides.fill(unknown_size);
}

Datum Workspace::keep(const Tensor& tensor, Datum::Tag tag) {
  return {.tag = tag,
          .tensor = new (arena_.allocate(sizeof(Tensor), alignof(Tensor))) Tensor(tensor)};
}

Datum Workspace::keep(Data items, Datum::Tag tag) {
  auto* const first = static_cast<Datum*>(arena_.allocate(items.size_bytes() + 1, alignof(Datum)));
  std::uninitialized_copy(items.begin(), items.end(), first);
  return {.tag = tag, .number = std::ssize(items), .first = first};
}

void Workspace::clear() { arena_.release(); }

bool Workspace::require(bool holds, Clue::Kind kind, std::int64_t left, std::int64_t right) {
  if (holds) return passed += has_raised ? 0 : 1, true;
  if (!std::exchange(has_raised, true) && clues != nullptr)
    clues->push_back({kind, left, right, arguments, true});
  return false;
}

int Workspace::axis(std::int64_t dim, int rank) {
  const std::int64_t needed = dim < 0 ? -(dim + 1) : dim;
  // A scalar counts as having one dimension.
  if (!require(needed < std::max(rank, 1), Clue::Kind::Rank, rank,
               std::min<std::int64_t>(needed, 99) + 1))
    return 0;
  return static_cast<int>(dim < 0 ? std::max<std::int64_t>(dim + rank, 0) : dim);
}

}  // namespace schemacheck::analysis::metadata

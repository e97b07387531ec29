#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "analysis/metadata/graph.hpp"

namespace schemacheck::analysis::metadata {

inline constexpr int max_rank = 8;
/// A size, a stride or a rank that is not known.
inline constexpr int unknown_size = -1;

/// Unknown if either is, or if the result overflows.
std::int64_t times(std::int64_t left, std::int64_t right);

/// A tensor without its data. Any part may be unknown.
struct Tensor {
  static constexpr std::int64_t unknown_storage = 0;
  static constexpr std::int64_t some_new_storage = INT64_MAX;  // of no argument
  static constexpr std::int64_t storage_of_argument(std::int64_t position) { return -1 - position; }

  Word dtype = Word::Unknown;
  Word device = Word::Unknown;
  Word format = Word::Unset;  // only of options
  int rank = unknown_size;
  std::array<std::int64_t, max_rank> sizes{};
  std::array<std::int64_t, max_rank> strides{};
  std::int64_t storage = unknown_storage;  // that of an argument, or a number for each allocation

  [[nodiscard]] std::span<const std::int64_t> shape() const {
    return {sizes.data(), static_cast<std::size_t>(std::max(rank, 0))};
  }
  [[nodiscard]] std::int64_t numel() const;
  [[nodiscard]] bool has_strides() const;
  /// That of a result that may or may not be a copy.
  [[nodiscard]] std::int64_t storage_or_copy() const {
    return storage > 0 ? some_new_storage : unknown_storage;
  }
  /// It must have its strides.
  [[nodiscard]] bool is_contiguous() const;

  /// Past `max_rank`, the rank becomes unknown.
  void insert(int at, std::int64_t size, std::int64_t stride = unknown_size);
  void append(std::int64_t size) { insert(rank, size); }
  void erase(int at);
  void make_contiguous();
  /// Lays it out without gaps, with its dimensions in the order that they have in `model`.
  void make_dense_like(const Tensor& model);
  void make_channels_last();
};

/// The value of a node for one input.
struct Datum {
  enum class Tag : std::uint8_t {
    Unknown,  // `number` is 1 if it is a number
    Raises,
    None,
    Ellipsis,
    Bool,
    Integer,
    Real,
    Word,
    Options,
    Tensor,
    List,
    Dict,
    Slice,
  };

  Tag tag = Tag::Unknown;
  NodeId site = 0;          // the call that made a tensor, or else the `return`
  NodeId blame = 0;         // why a part of it may be unknown
  std::int64_t number = 0;  // of a container, its length
  union {
    double real = 0;
    const Tensor* tensor;
    const Datum* first;
  };

  static Datum flag(bool holds) { return {.tag = Tag::Bool, .number = holds ? 1 : 0}; }
  static Datum integer(std::int64_t number) { return {.tag = Tag::Integer, .number = number}; }
  static Datum size(std::int64_t size) { return size < 0 ? Datum{.number = 1} : integer(size); }
  static Datum of_real(double real) { return {.tag = Tag::Real, .real = real}; }
  static Datum of(Word word) {
    return word <= Word::Unknown ? Datum{} : Datum{.tag = Tag::Word, .number = int(word)};
  }

  [[nodiscard]] bool is(Tag other) const { return tag == other; }
  [[nodiscard]] bool is_container() const { return tag >= Tag::List; }
  [[nodiscard]] bool is_integral() const { return is(Tag::Bool) || is(Tag::Integer); }
  [[nodiscard]] bool is_number() const { return is_integral() || is(Tag::Real); }
  [[nodiscard]] bool is_unknown_number() const { return is(Tag::Unknown) && number == 1; }
  [[nodiscard]] double as_real() const { return is(Tag::Real) ? real : double(number); }
  [[nodiscard]] Word word() const { return is(Tag::Word) ? Word(number) : Word::Unknown; }
  [[nodiscard]] std::span<const Datum> items() const {
    return tag >= Tag::List ? std::span(first, std::size_t(number)) : std::span<const Datum>();
  }
};
using Data = std::span<const Datum>;

/// A test that was made on the way to a value, which tells how another input could change it.
struct Clue {
  enum class Kind : std::uint8_t {
    Numbers,   // two that were compared
    Multiple,  // a number and what it was divided by
    Rank,      // one that is, and one that is needed
    Words,
    Other,  // a flag, an optional or a layout
  };

  Kind kind = Kind::Other;
  std::int64_t left = 0;
  std::int64_t right = 0;
  std::uint64_t arguments = 0;
  bool is_failure = false;  // it made an operation raise
};

/// Where the data of one evaluation live, and what its operations have tested.
class Workspace {
 public:
  Datum keep(const Tensor& tensor, Datum::Tag tag = Datum::Tag::Tensor);
  Datum keep(Data items, Datum::Tag tag = Datum::Tag::List);
  void clear();

  void note(Clue::Kind kind, std::int64_t left = 0, std::int64_t right = 0) {
    if (clues != nullptr) clues->push_back({kind, left, right, arguments});
  }
  /// The operation raises unless it holds.
  bool require(bool holds, Clue::Kind kind, std::int64_t left = 0, std::int64_t right = 0);
  /// Unknown sizes pass.
  bool require_equal(std::int64_t left, std::int64_t right) {
    return require(left == right || left < 0 || right < 0, Clue::Kind::Numbers, left, right);
  }
  /// The position that a dimension means, or 0 if it raises.
  int axis(std::int64_t dim, int rank);

  /// An operation that is shared by several places has no storage of its own to give.
  std::int64_t new_storage() {
    return next_storage == Tensor::some_new_storage ? next_storage : next_storage++;
  }

  std::vector<Clue>* clues = nullptr;
  // Of the running operation.
  std::int64_t next_storage = 0;
  std::uint64_t arguments = 0;
  bool has_raised = false;
  int passed = 0;  // requirements, which measures how near an input is to one that passes

 private:
  alignas(Tensor) std::array<std::byte, 16'384> buffer_;
  std::pmr::monotonic_buffer_resource arena_{buffer_.data(), buffer_.size()};
};

}  // namespace schemacheck::analysis::metadata

// The properties of tensors, and the options that describe a new one.

#include <algorithm>

#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr Tensor no_options{.dtype = Word::Unset, .device = Word::Unset};

/// That which a tensor made from the value has.
Word dtype_of(const Datum& value) {
  switch (value.tag) {
    case Tag::None: return Word::Unset;
    case Tag::Bool: return Word::Bool;
    case Tag::Integer: return Word::Int64;
    case Tag::Real: return Word::Float32;
    case Tag::Options:
    case Tag::Tensor: return value.tensor->dtype;
    default: return is_dtype(value.word()) ? value.word() : Word::Unknown;
  }
}

Word device_of(const Datum& value) {
  if (value.is(Tag::Options) || value.is(Tag::Tensor)) return value.tensor->device;
  return value.is(Tag::None) ? Word::Unset : is_device(value.word()) ? value.word() : Word::Unknown;
}

/// An unknown word still tells which option it is.
Datum option(Workspace& work, Word Tensor::*part, Word word) {
  if (word > Word::Unknown) return Datum::of(word);
  Tensor options = no_options;
  options.*part = word;
  return word == Word::Unset ? Datum{Tag::None} : work.keep(options, Tag::Options);
}

void add_size(Workspace& work, Request& request, const Datum& size) {
  request.has_sizes = true;
  const bool is_free = size.is_integral() && size.number == -1;
  if (is_free && request.made.rank >= 0) request.free_dimensions |= 1 << request.made.rank;
  if (size.is_integral() && !is_free)
    work.require(size.number >= 0, Clue::Kind::Numbers, size.number, 2);
  request.made.append(size.is_integral() && size.number >= 0 ? size.number : unknown_size);
}

Datum list_of(Workspace& work, const Tensor& tensor, std::span<const std::int64_t> numbers) {
  support::ShortList<Datum, max_rank> items;
  for (int at = 0; at < tensor.rank; ++at) items.push_back(Datum::size(numbers[at]));
  return tensor.rank < 0 ? Datum{} : work.keep(items);
}

Datum is_contiguous(Workspace& work, const Tensor& tensor, const Datum& format) {
  work.note(Clue::Kind::Other);
  const bool is_plain = format.is(Tag::None) || format.word() == Word::ContiguousFormat;
  return is_plain && tensor.has_strides() ? Datum::flag(tensor.is_contiguous()) : Datum{};
}

}  // namespace

Tensor tensor_of(const Datum& value) { return value.is(Tag::Tensor) ? *value.tensor : Tensor{}; }

Request request_of(Workspace& work, Data arguments) {
  Request request;
  Tensor& made = request.made;
  const auto is_size = [](const Datum& one) {
    return one.is(Tag::Integer) || one.is_unknown_number();
  };
  const bool has_numbers = std::ranges::any_of(arguments, is_size);
  for (const Datum& one : arguments) {
    if (one.is(Tag::List)) {
      request.has_sizes = true;
      for (const Datum& size : one.items()) add_size(work, request, size);
    } else if (is_size(one)) {
      add_size(work, request, one);
    } else if (one.is(Tag::Options)) {
      for (const auto part : {&Tensor::dtype, &Tensor::device, &Tensor::format}) {
        if (one.tensor->*part != Word::Unset) made.*part = one.tensor->*part;
      }
    } else if (one.is(Tag::Word) && one.word() != Word::Strided) {
      const Word word = one.word();
      (is_dtype(word)    ? made.dtype
       : is_format(word) ? made.format
                         : made.device) = word < Word::Others ? word : Word::Unknown;
    } else if (one.is(Tag::Unknown) || one.is(Tag::Real) || one.is(Tag::Tensor)) {
      // The first is the sizes. A later one may be another size, or options.
      if (request.has_sizes) made.dtype = made.device = made.format = Word::Unknown;
      if (!request.has_sizes || has_numbers) made.rank = unknown_size;
      request.has_sizes = true;
    }
  }
  return request;
}

Tensor options_of(Workspace& work, Data arguments) {
  support::ShortList<Datum, 8> options(arguments.begin(), arguments.end());
  for (Datum& one : options) one.tag = one.is(Tag::Tensor) ? Tag::Options : one.tag;
  const Request request = request_of(work, options);
  return request.has_sizes ? Tensor{.format = Word::Unknown} : request.made;
}

Datum keyword_argument(Workspace& work, std::string_view keyword, const Datum& value) {
  if (keyword == "dtype") return option(work, &Tensor::dtype, dtype_of(value));
  if (keyword == "device") return option(work, &Tensor::device, device_of(value));
  if (keyword == "memory_format")
    return option(work, &Tensor::format, value.is(Tag::None) ? Word::Unset : value.word());
  static constexpr std::array sizes{"*", "size", "shape", "dims", "start", "end", "step"};
  static constexpr std::array harmless{"layout", "requires_grad", "pin_memory", "non_blocking",
                                       "generator"};
  if (std::ranges::count(sizes, keyword) > 0) return value;
  if (std::ranges::count(harmless, keyword) > 0) return {Tag::None};
  return work.keep(Tensor{.format = Word::Unknown}, Tag::Options);
}

Datum property(Workspace& work, Function function, Data operands) {
  const Datum& first = operands[0];
  if (function != Function::Dtype && function != Function::Device &&
      function != Function::Options && !work.require(!first.is(Tag::None), Clue::Kind::Other))
    return {};
  Tensor tensor = tensor_of(first);
  const Word dtype = dtype_of(first);
  switch (function) {
    case Function::Sizes: return list_of(work, tensor, tensor.sizes);
    case Function::Strides:
      return work.note(Clue::Kind::Other), list_of(work, tensor, tensor.strides);
    case Function::Dtype: return option(work, &Tensor::dtype, dtype);
    case Function::Device: return option(work, &Tensor::device, device_of(first));
    case Function::ElementSize:
      for (const Word other : {Word::UInt8, Word::Float16, Word::Float32})
        work.note(Clue::Kind::Words, int(dtype), int(other));
      return Datum::size(is_dtype(dtype) ? element_size(dtype) : unknown_size);
    case Function::IsFloating:
      work.note(Clue::Kind::Words, int(dtype),
                int(is_floating(dtype) ? Word::Int64 : Word::Float32));
      return is_dtype(dtype) ? Datum::flag(is_floating(dtype)) : Datum{};
    case Function::IsContiguous: return is_contiguous(work, tensor, operands[1]);
    case Function::Options: return work.keep(options_of(work, operands), Tag::Options);
    default:
      if (is_dtype(dtype) && category(dtype) < 2)
        tensor.dtype = function == Function::Floating ? Word::Float32 : Word::Int64;
      return work.keep(tensor);
  }
}

}  // namespace schemacheck::analysis::metadata

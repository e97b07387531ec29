// Operators and functions on numbers, words and lists.

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/constants.hpp"
#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr std::int64_t max_items = 64;
constexpr Datum unknown_number{.number = 1};
using Items = support::ShortList<Datum, 16>;

Datum flag_of(std::optional<bool> holds) { return holds ? Datum::flag(*holds) : Datum{}; }

Datum rounded(double real) {
  return std::abs(real) < 1e15 ? Datum::integer(static_cast<std::int64_t>(real)) : unknown_number;
}

/// A dtype and a device are equal to the options that hold nothing else.
Word word_of(const Datum& value) {
  if (!value.is(Tag::Options)) return value.word();
  return value.tensor->dtype == Word::Unset    ? value.tensor->device
         : value.tensor->device == Word::Unset ? value.tensor->dtype
                                               : Word::Unknown;
}

std::optional<bool> are_equal(Workspace& work, const Datum& left, const Datum& right) {
  const auto either_is = [&](Tag tag) { return left.is(tag) || right.is(tag); };
  if (either_is(Tag::None) && !either_is(Tag::Unknown))
    return work.note(Clue::Kind::Other), left.tag == right.tag;
  if (left.is_number() && right.is_number()) {
    work.note(either_is(Tag::Bool) ? Clue::Kind::Other : Clue::Kind::Numbers,
              rounded(left.as_real()).number, rounded(right.as_real()).number);
    return left.as_real() == right.as_real();
  }
  if (const Word one = word_of(left), other = word_of(right);
      one > Word::Unknown && other > Word::Unknown)
    return work.note(Clue::Kind::Words, int(one), int(other)), one == other;
  if (!left.is(Tag::List) || !right.is(Tag::List)) return std::nullopt;
  if (left.number != right.number)
    return work.note(Clue::Kind::Rank, left.number, right.number), false;
  std::optional<bool> all = true;
  for (std::int64_t at = 0; at < left.number; ++at) {
    ++work.passed;
    const std::optional<bool> one = are_equal(work, left.first[at], right.first[at]);
    if (one == false) return false;
    if (!one) all.reset();
  }
  return all;
}

/// The position of the first item that is equal, or their count.
std::optional<std::int64_t> position_of(Workspace& work, const Datum& item, const Datum& items) {
  if (items.tag < Tag::List) return std::nullopt;
  for (std::int64_t at = 0; at < items.number; at += items.is(Tag::Dict) ? 2 : 1) {
    const std::optional<bool> is_it = are_equal(work, item, items.first[at]);
    if (is_it != false) return is_it ? std::optional(at) : std::nullopt;
  }
  return items.number;
}

Datum compare(Workspace& work, Operator op, const Datum& left, const Datum& right) {
  if (op == Operator::In) {
    const std::optional<std::int64_t> at = position_of(work, left, right);
    return at ? Datum::flag(*at < right.number) : Datum{};
  }
  const std::optional<bool> is_equal = are_equal(work, left, right);
  if (op == Operator::Equal || op == Operator::Is || !is_equal) return flag_of(is_equal);
  if (op == Operator::NotEqual) return Datum::flag(!*is_equal);
  if (!left.is_number() || !right.is_number()) return {};
  const bool is_less = left.as_real() < right.as_real();
  const bool holds =
      op == Operator::Less || op == Operator::GreaterEqual ? is_less : is_less || *is_equal;
  return Datum::flag(holds == (op == Operator::Less || op == Operator::LessEqual));
}

Datum real_arithmetic(Operator op, double left, double right) {
  switch (op) {
    case Operator::Add: return Datum::of_real(left + right);
    case Operator::Subtract: return Datum::of_real(left - right);
    case Operator::Multiply: return Datum::of_real(left * right);
    case Operator::Divide:
    case Operator::TrueDivide: return Datum::of_real(left / right);
    case Operator::FloorDivide: return Datum::of_real(std::floor(left / right));
    case Operator::Power: return Datum::of_real(std::pow(left, right));
    case Operator::Minimum: return Datum::of_real(std::min(left, right));
    case Operator::Maximum: return Datum::of_real(std::max(left, right));
    default: return unknown_number;
  }
}

Datum arithmetic(Workspace& work, Operator op, const Datum& left, const Datum& right) {
  if (left.is(Tag::Tensor) || right.is(Tag::Tensor)) {
    const bool keeps_type =
        op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply;
    return keeps_type ? work.keep(pointwise(work, {{left, right}})) : Datum{};
  }
  const bool repeats = op == Operator::Multiply && right.is_integral() && right.number <= max_items;
  if (left.is(Tag::List) && (repeats || (op == Operator::Add && right.is(Tag::List)))) {
    const std::int64_t copies = repeats ? std::max<std::int64_t>(right.number, 0) : 1;
    // Lists of repeated lists would grow exponentially.
    if (copies * left.number + std::ssize(right.items()) > max_items ||
        (repeats && std::ranges::any_of(left.items(), &Datum::is_container)))
      return {};
    Items all;
    for (std::int64_t done = 0; done < copies; ++done)
      all.insert(all.end(), left.items().begin(), left.items().end());
    all.insert(all.end(), right.items().begin(), right.items().end());
    return work.keep(all);
  }
  if (!left.is_number() || !right.is_number()) {
    const auto is_numeric = [](const Datum& one) {
      return one.is_number() || one.is_unknown_number();
    };
    return is_numeric(left) && is_numeric(right) ? unknown_number : Datum{};
  }
  if (op >= Operator::Divide && op <= Operator::Modulo &&
      !work.require(right.as_real() != 0, Clue::Kind::Numbers))
    return {};
  if (left.is(Tag::Real) || right.is(Tag::Real) || op == Operator::TrueDivide)
    return real_arithmetic(op, left.as_real(), right.as_real());
  if (op == Operator::Remainder || op == Operator::Modulo)
    work.note(Clue::Kind::Multiple, left.number, right.number);
  if (op == Operator::Minimum || op == Operator::Maximum)
    work.note(Clue::Kind::Numbers, left.number, right.number);
  const std::optional<std::int64_t> result = fold(op, left.number, right.number);
  return result ? Datum::integer(*result) : unknown_number;
}

/// Null if it raises or is not known.
const Datum* item_in(Workspace& work, const Datum& list, const Datum& subscript) {
  if (!list.is(Tag::List) || !subscript.is_integral()) return nullptr;
  const int at = work.axis(subscript.number, static_cast<int>(list.number));
  return work.require(at < list.number, Clue::Kind::Rank, 0, 1) ? list.first + at : nullptr;
}

Datum item(Workspace& work, const Datum& whole, const Datum& subscript) {
  if (whole.is(Tag::Tensor))
    return indexed(work, *whole.tensor,
                   subscript.is(Tag::List) ? subscript.items() : Data(&subscript, 1));
  if (whole.is(Tag::Dict)) {
    const std::optional<std::int64_t> at = position_of(work, subscript, whole);
    return at && work.require(*at < whole.number, Clue::Kind::Other) ? whole.first[*at + 1]
                                                                     : Datum{};
  }
  if (const Datum* found = item_in(work, whole, subscript)) return *found;
  const std::optional<Stretch> part =
      whole.is(Tag::List) ? stretch_of(subscript, whole.number) : std::nullopt;
  Items items;
  for (std::int64_t at = 0; part && at < part->count; ++at)
    items.push_back(whole.first[part->start + at * part->step]);
  return part ? work.keep(items) : Datum{};
}

Datum range(Workspace& work, const Datum& start, const Datum& end) {
  const std::optional<std::int64_t> count = fold(Operator::Subtract, end.number, start.number);
  if (!start.is_integral() || !end.is_integral() || !count || *count > max_items) return {};
  Items items;
  for (std::int64_t at = start.number; at < end.number; ++at) items.push_back(Datum::integer(at));
  return work.keep(items);
}

}  // namespace

std::optional<Stretch> stretch_of(const Datum& slice, std::int64_t size) {
  const auto is_known = [](const Datum& bound) {
    return bound.is_integral() || bound.is(Tag::None);
  };
  if (!slice.is(Tag::Slice) || size < 0 || !std::ranges::all_of(slice.items(), is_known))
    return std::nullopt;
  const auto bound = [&](const Datum& given, std::int64_t otherwise) {
    if (given.is(Tag::None)) return otherwise;
    return std::clamp<std::int64_t>(given.number + (given.number < 0 ? size : 0), 0, size);
  };
  const std::int64_t step = slice.first[2].is(Tag::None) ? 1 : slice.first[2].number;
  if (step == -1 && slice.first[0].is(Tag::None) && slice.first[1].is(Tag::None))
    return Stretch{size - 1, size, -1};
  const std::int64_t start = bound(slice.first[0], 0);
  const std::int64_t length = bound(slice.first[1], size) - start;
  if (step <= 0) return std::nullopt;
  return Stretch{start, length > 0 ? (length - 1) / step + 1 : 0, step};
}

std::optional<bool> truth(Workspace& work, const Datum& value) {
  if (value.is(Tag::Integer)) work.note(Clue::Kind::Numbers, value.number, 0);
  if (value.is_number()) return value.as_real() != 0;
  if (value.is(Tag::List) || value.is(Tag::Dict))
    return work.note(Clue::Kind::Rank, value.number, value.number == 0 ? 1 : 0), value.number != 0;
  if (value.is(Tag::None) || value.is(Tag::Word) || value.is(Tag::Options))
    return !value.is(Tag::None) && value.word() != Word::Unset;
  return std::nullopt;
}

Datum operate(Workspace& work, Operator op, Data operands) {
  const Datum& first = operands[0];
  if (op >= Operator::Equal && op <= Operator::In) return compare(work, op, first, operands[1]);
  switch (op) {
    case Operator::Not:
    case Operator::Truth: {
      const std::optional<bool> holds = truth(work, first);
      return holds ? Datum::flag(*holds == (op == Operator::Truth)) : Datum{};
    }
    case Operator::ToInteger:
      return first.is_integral()   ? Datum::integer(first.number)
             : first.is(Tag::Real) ? rounded(first.real)
                                   : unknown_number;
    case Operator::ToReal:
      return first.is_number() ? Datum::of_real(first.as_real()) : unknown_number;
    case Operator::Length:
      if (first.is(Tag::Tensor) && first.tensor->rank > 0)
        return Datum::size(first.tensor->sizes[0]);
      return first.is(Tag::List) ? Datum::integer(first.number) : unknown_number;
    case Operator::Item: return item(work, first, operands[1]);
    case Operator::WithItem: {
      const Datum* old = item_in(work, first, operands[1]);
      if (old == nullptr) return {};
      Items items(first.items().begin(), first.items().end());
      items[old - first.first] = operands[2];
      return work.keep(items);
    }
    case Operator::Slice: return work.keep(operands.first(3), Tag::Slice);
    case Operator::Range: return range(work, first, operands[1]);
    default: return arithmetic(work, op, first, operands[1]);
  }
}

Datum plain_function(Workspace& work, Function function, Data operands) {
  // In the order of `Function`.
  static constexpr std::array operators{
      Operator::Add,   Operator::Subtract, Operator::Multiply, Operator::FloorDivide,
      Operator::Equal, Operator::Less,     Operator::Is,       Operator::Not,
      Operator::Item,  Operator::Length,   Operator::Slice,    Operator::ToReal};
  const Datum& first = operands[0];
  switch (function) {
    case Function::Require: return first;
    case Function::Dispatch: return {};
    case Function::Ceiling:
      return first.is_number() ? rounded(std::ceil(first.as_real())) : unknown_number;
    case Function::Floor:
      return first.is_number() ? rounded(std::floor(first.as_real())) : unknown_number;
    case Function::Product:
    case Function::Sum: {
      const bool adds = function == Function::Sum;
      // What is summed may be tensors.
      Datum all = first.is(Tag::List) ? Datum::integer(adds ? 0 : 1)
                  : adds              ? Datum{}
                                      : unknown_number;
      for (const Datum& one : first.items())
        all = arithmetic(work, adds ? Operator::Add : Operator::Multiply, all, one);
      return all;
    }
    case Function::NextPowerOfTwo:
      return first.is_integral() && first.number > 0 && first.number < INT32_MAX
                 ? Datum::integer(std::int64_t(std::bit_ceil(std::uint64_t(first.number))))
                 : unknown_number;
    case Function::IsTensor:
      work.note(Clue::Kind::Other);
      return first.is(Tag::Unknown) && !first.is_unknown_number()
                 ? Datum{}
                 : Datum::flag(first.is(Tag::Tensor));
    default: return operate(work, operators[int(function) - int(Function::Add)], operands);
  }
}

Datum joined(Workspace& work, const Datum& left, const Datum& right) {
  if (left.is(Tag::Raises) || right.is(Tag::Raises)) return left.is(Tag::Raises) ? right : left;
  Datum both = left;
  if (left.tag != right.tag || left.number != right.number ||
      (left.is(Tag::Real) && left.real != right.real)) {
    const auto is_numeric = [](const Datum& one) {
      return one.is_number() || one.is_unknown_number();
    };
    both = is_numeric(left) && is_numeric(right) ? unknown_number : Datum{};
  } else if (left.tag >= Tag::List) {
    Items items;
    for (std::int64_t at = 0; at < left.number; ++at)
      items.push_back(joined(work, left.first[at], right.first[at]));
    both.first = work.keep(items).first;
  } else if (left.tag >= Tag::Options) {
    Tensor one = *left.tensor;
    const Tensor& other = *right.tensor;
    const auto agree = [](auto& part, auto its, auto unknown) {
      part = part == its ? part : unknown;
    };
    agree(one.dtype, other.dtype, Word::Unknown);
    agree(one.device, other.device, Word::Unknown);
    agree(one.format, other.format, Word::Unknown);
    agree(one.rank, other.rank, unknown_size);
    agree(one.storage, other.storage, std::min(one.storage_or_copy(), other.storage_or_copy()));
    for (int at = 0; at < one.rank; ++at) {
      agree(one.sizes[at], other.sizes[at], unknown_size);
      agree(one.strides[at], other.strides[at], unknown_size);
    }
    both.tensor = work.keep(one).tensor;
  }
  both.site = left.site;
  both.blame = left.blame != 0 ? left.blame : right.blame;
  return both;
}

}  // namespace schemacheck::analysis::metadata

#include "analysis/metadata/phrase.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "analysis/constants.hpp"

namespace schemacheck::analysis::metadata {
namespace {

using ir::Operator;
using Is = Phrase::Sort;

constexpr std::size_t longest_phrase = 2000;

struct Infix {
  std::string_view sign;
  Phrase::Level level;
};
/// In the order of `Operator`. Sizes are not negative, so C++'s division is Python's.
constexpr auto infixes = std::to_array<Infix>(
    {{"+", Phrase::Sum},         {"-", Phrase::Sum},         {"*", Phrase::Product},
     {"@", Phrase::Product},     {"//", Phrase::Product},    {"/", Phrase::Product},
     {"//", Phrase::Product},    {"%", Phrase::Product},     {"%", Phrase::Product},
     {"**", Phrase::Power},      {"<<", Phrase::Shift},      {">>", Phrase::Shift},
     {"&", Phrase::BitAnd},      {"|", Phrase::BitOr},       {"^", Phrase::BitXor},
     {"==", Phrase::Comparison}, {"!=", Phrase::Comparison}, {"<", Phrase::Comparison},
     {"<=", Phrase::Comparison}, {">", Phrase::Comparison},  {">=", Phrase::Comparison},
     {"is", Phrase::Comparison}, {"in", Phrase::Comparison}});
static_assert(infixes.size() == static_cast<std::size_t>(Operator::In) + 1);

/// A shared expression is written out each time, which could double a text at every step.
Phrase bounded(Phrase phrase) {
  if (phrase.text.size() > longest_phrase) return {};
  return phrase;
}

bool is_number(const Phrase& one) { return one.sort >= Is::Flag && one.sort <= Is::Real; }

Phrase call(std::string_view function, Phrases arguments, Is sort) {
  return {sort, fmt::format("{}({})", function, joined(arguments))};
}

Phrase length_of(const Phrase& list) {
  if (list.is_written_out && std::ranges::count(list.parts, Is::Splat, &Phrase::sort) == 0)
    return number_phrase(std::ssize(list.parts));
  if (list.level == Phrase::Atom && list.text.ends_with(".shape"))
    return {Is::Integer, list.text.substr(0, list.text.rfind('.')) + ".dim()"};
  return call("len", {&list, 1}, Is::Integer);
}

/// `x.dim() - 1` is `-1` as a position in `x.shape`.
Phrase position_in(const Phrase& list, const Phrase& position) {
  const std::string start = length_of(list).text + " - ";
  const Phrase rest{Is::Integer,
                    position.text.substr(std::min(start.size(), position.text.size()))};
  return position.text.starts_with(start) && rest.constant() > 0 ? number_phrase(-*rest.constant())
                                                                 : position;
}

Phrase slice_phrase(Phrase start, const Phrase& end, const Phrase& step) {
  if (start.constant() == 0) start = none_phrase();
  const auto bound = [](const Phrase& one) { return one.is(Is::None) ? "" : one.at(Phrase::Sum); };
  const bool has_step = !step.is(Is::None) && step.constant() != 1;
  return {Is::Slice,
          bound(start) + ':' + bound(end) + (has_step ? ':' + bound(step) : ""),
          Phrase::Atom,
          {start, end, step}};
}

Phrase part_of_list(const Phrase& list, const Phrase& given) {
  const std::string length = length_of(list).text;
  const Phrase start = position_in(list, given.parts[0]);
  const Phrase end =
      given.parts[1].text == length ? none_phrase() : position_in(list, given.parts[1]);
  const Phrase slice = slice_phrase(start, end, given.parts[2]);
  if (slice.text == ":") return list;
  if (slice.text == ":0" || slice.text == length + ':' ||
      (slice.text == "1:" && list.level == Phrase::Atom && list.text.ends_with("[-1:]")))
    return list_phrase({});
  return {Is::List, fmt::format("{}[{}]", list.at(Phrase::Atom), slice.text)};
}

Phrase item_of(const Phrase& whole, const Phrase& subscript) {
  if (whole.is(Is::Tensor) && !subscript.is(Is::Unknown)) {
    const bool is_several = subscript.is_written_out && subscript.parts.size() > 1;
    if (subscript.is(Is::List) && !is_several) return {};
    // It keeps the dtype and the device.
    Phrase part = tensor_phrase(fmt::format("{}[{}]", whole.at(Phrase::Atom),
                                            is_several ? joined(subscript.parts) : subscript.text));
    if (part.is(Is::Tensor))
      std::copy_n(whole.parts.begin(), std::min<std::size_t>(whole.parts.size(), 2),
                  part.parts.begin());
    return part;
  }
  if (!whole.is(Is::List)) return {};
  if (subscript.is(Is::Slice)) return part_of_list(whole, subscript);
  const Phrase position = position_in(whole, subscript);
  const std::optional<std::int64_t> at = position.constant();
  const auto is_splat = [](const Phrase& one) { return one.is(Is::Splat); };
  if (const std::int64_t count = std::ssize(whole.parts); at && *at >= -count && *at < count) {
    const auto found = whole.parts.begin() + (*at < 0 ? *at + count : *at);
    if (*at < 0 ? std::none_of(found, whole.parts.end(), is_splat)
                : std::none_of(whole.parts.begin(), found + 1, is_splat))
      return *found;
  }
  const bool has_numbers = std::ranges::all_of(
      whole.parts, [&](const Phrase& one) { return is_splat(one) || one.is(Is::Integer); });
  if (!has_numbers) return {};
  return {Is::Integer, fmt::format("{}[{}]", whole.at(Phrase::Atom), position.text)};
}

Phrase with_item(const Phrase& list, const Phrase& subscript, const Phrase& item) {
  const std::optional<std::int64_t> at = position_in(list, subscript).constant();
  if (!list.is(Is::List) || !at) return {};
  if (const auto count = length_of(list).constant(); count && *at >= -*count && *at < *count) {
    std::vector<Phrase> items = list.parts;
    items[*at < 0 ? *at + *count : *at] = item;
    return list_phrase(items);
  }
  const Phrase after =
      *at == -1
          ? list_phrase({})
          : part_of_list(list, slice_phrase(number_phrase(*at + 1), none_phrase(), none_phrase()));
  return list_phrase(
      {{splat(part_of_list(list, slice_phrase(none_phrase(), number_phrase(*at), none_phrase()))),
        item, splat(after)}});
}

Phrase negated(const Phrase& test) {
  if (test.text == "True" || test.text == "False") return flag_phrase(test.text == "False");
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> opposites{
      {{" is ", " is not "}, {" == ", " != "}, {" < ", " >= "}, {" > ", " <= "}}};
  for (const auto& [one, other] : opposites) {
    if (test.level != Phrase::Comparison || test.parts.size() != 2) break;
    for (const auto& [from, to] : {std::pair(one, other), std::pair(other, one)}) {
      const std::string left = test.parts[0].at(Phrase::BitOr);
      const std::string right = test.parts[1].at(Phrase::BitOr);
      if (test.text == fmt::format("{}{}{}", left, from, right))
        return {Is::Flag, fmt::format("{}{}{}", left, to, right), test.level, test.parts};
    }
  }
  return {Is::Flag, "not " + test.at(Phrase::Not), Phrase::Not};
}

Phrase infix(Operator op, Phrase left, Phrase right) {
  if (op == Operator::Add && left.is(Is::List) && right.is(Is::List))
    return list_phrase({{splat(left), splat(right)}});
  if (op == Operator::Add && right.constant() < 0 && right.constant() > INT64_MIN)
    return infix(Operator::Subtract, left, number_phrase(-*right.constant()));
  if (op == Operator::Subtract && left.constant() == 0 && is_number(right))
    return {right.sort, '-' + right.at(Phrase::Sign), Phrase::Sign};
  if (const auto one = left.constant(), other = right.constant();
      one && other && left.is(Is::Integer) && right.is(Is::Integer)) {
    if (const std::optional<std::int64_t> result = fold(op, *one, *other))
      return op < Operator::Equal ? number_phrase(*result) : flag_phrase(*result != 0);
  }
  if (op == Operator::Add && left.text == "0" && right.is(Is::Integer)) return right;
  // `n + 4 - 1` comes from a helper that rounds up.
  if (op == Operator::Subtract && left.level == Phrase::Sum && left.parts.size() == 2 &&
      right.constant() > 0 && left.parts[1].constant() > right.constant())
    return infix(Operator::Add, left.parts[0],
                 number_phrase(*left.parts[1].constant() - *right.constant()));
  if (op == Operator::Less && left.constant()) return infix(Operator::Greater, right, left);
  if (op == Operator::Equal && right.is(Is::None)) op = Operator::Is;
  const bool is_test = op >= Operator::Equal;
  // A device equals its name only by its type, and a list equals no tuple.
  if (left.is(Is::Device) && !right.is(Is::None) && right.text.starts_with('"'))
    left = member(left, "type", Is::Text);
  if (left.is(Is::Unknown) || right.is(Is::Unknown) || (left.is(Is::List) && op != Operator::Is) ||
      (right.is(Is::Device) && left.text.starts_with('"')))
    return {};
  const bool has_tensor = !is_test && (left.is(Is::Tensor) || right.is(Is::Tensor));
  if (!is_test && !has_tensor && (!is_number(left) || !is_number(right))) return {};
  for (Phrase* one : {&left, &right}) {
    if (!is_test && one->is(Is::Flag)) *one = call("int", {one, 1}, Is::Integer);
  }
  const bool is_real = left.is(Is::Real) || right.is(Is::Real) || op == Operator::TrueDivide;
  if (op == Operator::Divide && (is_real || has_tensor)) op = Operator::TrueDivide;
  const auto [sign, level] = infixes[static_cast<std::size_t>(op)];
  const bool is_bitwise = level >= Phrase::BitOr && level <= Phrase::Shift;
  std::string text = fmt::format(
      "{} {} {}", left.at(is_bitwise ? Phrase::Sign : level + (is_test || op == Operator::Power)),
      sign, right.at(is_bitwise ? Phrase::Sign : level + 1));
  if (has_tensor) return tensor_phrase(std::move(text), level);
  Phrase result{is_test ? Is::Flag : is_real ? Is::Real : Is::Integer, std::move(text), level};
  left.parts.clear();
  if (is_test || op == Operator::Add) result.parts = {left, right};
  return result;
}

}  // namespace

std::optional<std::int64_t> Phrase::constant() const {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

std::string Phrase::at(int least) const { return level < least ? '(' + text + ')' : text; }

Phrase Phrase::part(Part which) const {
  return sort >= Sort::Options && which < parts.size() ? parts[which] : Phrase();
}

std::string joined(Phrases all) {
  std::string text;
  for (const Phrase& one : all) text.append(text.empty() ? "" : ", ").append(one.text);
  return text;
}

Phrase number_phrase(std::int64_t number) {
  return {Is::Integer, fmt::to_string(number), number < 0 ? Phrase::Sign : Phrase::Atom};
}

Phrase member(const Phrase& whole, std::string_view name, Is sort) {
  return bounded({sort, fmt::format("{}.{}", whole.at(Phrase::Atom), name)});
}

Phrase splat(const Phrase& list) {
  if (!list.is(Is::List)) return {Is::Splat, "*?"};
  Phrase spread{Is::Splat, '*' + list.at(Phrase::BitOr)};
  spread.arms = {list};
  return spread;
}

Phrase list_phrase(Phrases items) {
  Phrase list{.sort = Is::List, .is_written_out = true};
  for (const Phrase& item : items) {
    const bool is_spread = item.is(Is::Splat) && !item.arms.empty() && item.arms[0].is_written_out;
    const Phrases more = is_spread ? item.arms[0].parts : Phrases(&item, 1);
    list.parts.insert(list.parts.end(), more.begin(), more.end());
  }
  if (list.parts.size() == 1 && list.parts[0].is(Is::Splat) && !list.parts[0].arms.empty())
    return list.parts[0].arms[0];
  list.text = fmt::format("({}{})", joined(list.parts), list.parts.size() == 1 ? "," : "");
  return bounded(list);
}

Phrase conditional(const Phrase& test, const Phrase& then, const Phrase& otherwise) {
  if (then.is(Is::Raises) || otherwise.is(Is::Raises))
    return then.is(Is::Raises) ? otherwise : then;
  if (then.text == otherwise.text && then.is_whole() && !then.is(Is::Options)) return then;
  if (then.text == "True" && otherwise.text == "False") return test;
  if (then.text == "False" && otherwise.text == "True") return negated(test);
  if (test.text == then.text + ".is_contiguous()" && otherwise.text == then.text + ".contiguous()")
    return otherwise;
  const bool has_none = then.is(Is::None) || otherwise.is(Is::None);
  const Phrase& present = then.is(Is::None) ? otherwise : then;
  if (!has_none && then.sort != otherwise.sort) return {};
  Phrase both{present.sort};
  if (then.is(Is::None) && test.text == otherwise.text + " is None") {
    both = otherwise;
  } else {
    both.text =
        fmt::format("{} if {} else {}", then.at(Phrase::Not), test.at(Phrase::Not), otherwise.text);
    both.level = Phrase::Conditional;
    both.arms = {test, then, otherwise};
    if (has_none) both.parts = present.parts;
    const bool has_parts = both.sort >= Is::Options || both.is(Is::List);
    for (std::size_t at = 0;
         has_parts && then.parts.size() == otherwise.parts.size() && at < then.parts.size(); ++at) {
      const bool is_splat = then.parts[at].is(Is::Splat) || otherwise.parts[at].is(Is::Splat);
      both.parts.push_back(is_splat ? Phrase{Is::Splat}
                                    : conditional(test, then.parts[at], otherwise.parts[at]));
    }
    // Nothing tells what the items are.
    if (both.is(Is::List) && both.parts.empty()) both.parts = {Phrase{Is::Splat}};
  }
  both.is_optional = has_none || then.is_optional || otherwise.is_optional;
  return bounded(both);
}

Phrase operation_phrase(Operator op, Phrases operands) {
  const auto operand = [&](std::size_t at) {
    return at < operands.size() ? operands[at] : none_phrase();
  };
  const Phrase first = operand(0);
  switch (op) {
    case Operator::Not: return first.is(Is::Tensor) ? Phrase() : negated(first);
    case Operator::Truth:
      if (first.is(Is::Integer) && !first.is_optional)
        return infix(Operator::NotEqual, first, number_phrase(0));
      if (first.is(Is::Tensor) || first.is(Is::Unknown)) return {};
      if (first.sort >= Is::Dtype && !first.is_optional) return flag_phrase(true);
      return first.is(Is::Flag) ? first : call("bool", operands.first(1), Is::Flag);
    case Operator::ToInteger:
      return first.is(Is::Integer) ? first
             : is_number(first)    ? call("int", {&first, 1}, Is::Integer)
                                   : Phrase{Is::Integer};
    // Only division tells it from an integer, and that is written as `/`.
    case Operator::ToReal:
      return is_number(first) ? Phrase{Is::Real, first.text, first.level} : Phrase();
    case Operator::Minimum:
    case Operator::Maximum:
      if (!is_number(first) || !is_number(operand(1))) return {};
      return bounded(call(op == Operator::Minimum ? "min" : "max", operands.first(2),
                          std::max(first.sort, operand(1).sort)));
    case Operator::Length:
      return first.is(Is::Tensor) ? item_of(first.part(Phrase::Shape), number_phrase(0))
             : first.is(Is::List) ? length_of(first)
                                  : Phrase{Is::Integer};
    case Operator::Item: return bounded(item_of(first, operand(1)));
    case Operator::WithItem: return with_item(first, operand(1), operand(2));
    case Operator::Slice: return bounded(slice_phrase(first, operand(1), operand(2)));
    default: return op <= Operator::In ? bounded(infix(op, first, operand(1))) : Phrase();
  }
}

Phrase tensor_phrase(std::string text, Phrase::Level level) {
  Phrase tensor = bounded({Is::Tensor, std::move(text), level});
  if (!tensor.is(Is::Tensor)) return tensor;
  tensor.parts = {member(tensor, "dtype", Is::Dtype), member(tensor, "device", Is::Device),
                  Phrase(), member(tensor, "shape", Is::List)};
  return tensor;
}

Phrase allocation(std::vector<Phrase> parts) {
  const Phrase& device = parts[Phrase::Device];
  const Phrase& layout = parts[Phrase::Layout];
  const std::string& shape = parts[Phrase::Shape].text;
  // The call takes what it can from a tensor.
  Phrase source = layout;
  if (!layout.is(Is::Tensor)) {
    const bool is_borrowed = device.level == Phrase::Atom && device.text.ends_with(".device");
    source = is_borrowed ? tensor_phrase(device.text.substr(0, device.text.rfind('.'))) : Phrase();
  }
  const bool is_strided = layout.is(Is::List);
  std::string text =
      layout.is(Is::Tensor)
          ? "torch.empty_like(" + layout.text
          : fmt::format("{}empty{}({}", source.is(Is::Tensor) ? source.text + ".new_" : "torch.",
                        is_strided ? "_strided" : "",
                        is_strided ? shape + ", " + layout.text : shape);
  const std::string& dtype = parts[Phrase::Dtype].text;
  if (!source.is(Is::Tensor) ? dtype != default_dtype : dtype != source.part(Phrase::Dtype).text)
    text += ", dtype=" + dtype;
  if (!source.is(Is::Tensor) || device.text != source.part(Phrase::Device).text)
    text += ", device=" + device.text;
  if (!layout.is(Is::Tensor) && !is_strided && layout.text != contiguous_format) {
    // `new_empty` takes no format.
    text = fmt::format("torch.empty({}, dtype={}, device={}, memory_format={}", shape, dtype,
                       device.text, layout.text);
  }
  return bounded(
      {.sort = Is::Tensor, .text = text + ')', .parts = std::move(parts), .is_new = true});
}

}  // namespace schemacheck::analysis::metadata

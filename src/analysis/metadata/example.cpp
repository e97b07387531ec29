#include "analysis/metadata/example.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/quote.hpp"

namespace schemacheck::analysis::metadata {
namespace {

using Sort = Setting::Sort;

constexpr std::size_t max_simplified = 24;
constexpr std::size_t max_named = 6;

std::vector<std::int64_t*> numbers_of(Input& input, std::uint64_t arguments) {
  std::vector<std::int64_t*> all;
  for (Setting& setting : input) {
    if ((arguments >> (&setting - input.data()) & 1U) == 0 || setting.is_none) continue;
    if (setting.sort == Sort::Integer) all.push_back(&setting.number);
    for (int at = 0; setting.has_sizes() && at < setting.rank; ++at)
      all.push_back(&setting.sizes[at]);
  }
  return all;
}

std::string value_of(const Setting& setting, const Graph& graph) {
  if (setting.is_none) return "None";
  switch (setting.sort) {
    case Sort::Flag: return setting.number != 0 ? "True" : "False";
    case Sort::Integer: return fmt::to_string(setting.number);
    case Sort::Real: return fmt::to_string(setting.real);
    case Sort::Dtype: return fmt::format("torch.{}", graph.text(setting.word));
    case Sort::Text:
    case Sort::Device: return fmt::format("\"{}\"", graph.text(setting.word));
    case Sort::Other: return "...";
    default:
      return fmt::format("[{}]", fmt::join(std::span(setting.sizes).first(setting.rank), ", "));
  }
}

}  // namespace

void simplify(Input& input, std::uint64_t arguments,
              const std::function<bool(const Input&)>& serves) {
  for (Setting& setting : input) {
    const bool is_shown =
        setting.sort == Sort::Tensor && (arguments >> (&setting - input.data()) & 1U) != 0;
    while (is_shown && setting.rank > 2) {
      --setting.rank;
      if (serves(input)) continue;
      ++setting.rank;
      break;
    }
  }
  const std::vector<std::int64_t*> all = numbers_of(input, ~std::uint64_t{0});
  std::vector<std::int64_t*> shown = numbers_of(input, arguments);
  shown.resize(std::min(shown.size(), max_simplified));
  const auto is_taken = [&](std::int64_t value) {
    return std::ranges::any_of(shown, [&](const std::int64_t* one) { return *one == value; });
  };
  // A check may tie equal numbers together, so they change together first.
  for (const bool is_alone : {false, true}) {
    for (std::size_t at = 0; at < shown.size(); ++at) {
      const std::int64_t old = *shown[at];
      const bool is_repeat = std::any_of(shown.begin(), shown.begin() + std::ptrdiff_t(at),
                                         [&](const std::int64_t* one) { return *one == old; });
      if (old < 2 || (is_repeat && !is_alone)) continue;
      std::vector<std::int64_t*> changed{shown[at]};
      if (!is_alone)
        std::ranges::copy_if(all, std::back_inserter(changed),
                             [&](const std::int64_t* one) { return *one == old; });
      for (const std::int64_t small : {2, 3, 4, 5, 6, 8, 16, 32, 64, 128}) {
        if ((small >= old && (!is_repeat || small > 8)) ||
            (is_taken(small) && (old <= 128 || !is_alone)))
          continue;
        for (std::int64_t* one : changed) *one = small;
        if (serves(input)) break;
        for (std::int64_t* one : changed) *one = old;
      }
    }
  }
}

std::string describe(const Input& input, const Sides& sides, Evaluation& evaluate,
                     Question question) {
  const auto answers = [&](const Input& tried) -> std::string {
    evaluate.start(tried);
    if (evaluate(sides.kernel).is(Datum::Tag::Raises) ||
        evaluate(sides.fake).is(Datum::Tag::Raises))
      return {};
    return sides.describe(evaluate, Side::Kernel, question) +
           sides.describe(evaluate, Side::Fake, question);
  };
  const std::string known = answers(input);
  std::vector<std::string> parts;
  Input other = input;
  for (std::size_t at = 0; at < input.size() && parts.size() < max_named; ++at) {
    const Setting& setting = input[at];
    if ((sides.arguments() >> at & 1U) == 0) continue;
    const auto decides = [&](const auto& edit, bool may_raise = false) {
      edit(other[at]);
      const std::string changed = answers(other);
      other[at] = setting;
      return changed != known && (may_raise || !changed.empty());
    };
    const auto grow = [](Setting& next) {
      for (std::int64_t& size : next.sizes) size = size * 512 + 512;
      next.number = next.sort == Sort::Flag
                        ? next.number ^ 1
                        : std::clamp<std::int64_t>(next.number, -round_size, INT32_MAX) * 512 + 512;
      next.real = next.real * 2 + 1;
    };
    const auto rename = [](Setting& next) {
      next.word = next.word == Word::Float64 ? Word::Float32 : Word::Float64;
    };
    const bool is_sized = question.aspect == Aspect::Shape || question.aspect == Aspect::Strides;
    const bool has_size =
        decides(grow, is_sized) ||
        (setting.sort == Sort::Integer && decides([](Setting& next) { next.number = 0; })) ||
        decides([](Setting& next) { next.rank = (next.rank + 1) % 5; });
    const bool has_word = decides(rename);
    const bool is_given =
        setting.is_optional && decides([](Setting& next) { next.is_none = !next.is_none; });
    const std::string_view name = sides.name_of(at);
    if (setting.sort != Sort::Tensor || setting.is_none) {
      if (has_size || has_word || is_given)
        parts.push_back(support::quote(fmt::format("{}={}", name, value_of(setting, sides.graph))));
      continue;
    }
    std::string text;
    if (has_word) text += fmt::format(" of dtype {}", sides.graph.text(setting.word));
    if (has_size)
      text += fmt::format(" {} shape {}", has_word ? "and" : "of", value_of(setting, sides.graph));
    if (decides(
            [](Setting& next) { next.device = next.device == Word::Cpu ? Word::Cuda : Word::Cpu; }))
      text += fmt::format(" on {}", sides.graph.text(setting.device));
    const bool is_turned =
        setting.is_transposed && decides([](Setting& next) { next.is_transposed = false; });
    if (!text.empty() || is_turned || is_given)
      parts.push_back(fmt::format("{}{}{}",
                                  is_turned      ? "a transposed "
                                  : text.empty() ? "a given "
                                                 : "",
                                  support::quote(name), text));
  }
  if (parts.size() < 2) return parts.empty() ? "" : parts[0];
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

}  // namespace schemacheck::analysis::metadata

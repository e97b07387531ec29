#include "analysis/metadata/input.hpp"

#include <algorithm>

namespace schemacheck::analysis::metadata {
namespace {

using Sort = Setting::Sort;

Sort sort_of(Type type) {
  switch (type.kind()) {
    case TypeKind::Optional: return sort_of(type.elements().front());
    case TypeKind::List: {
      const Sort element = sort_of(type.elements().front());
      return element == Sort::Tensor    ? element
             : element == Sort::Integer ? Sort::Integers
                                        : Sort::Other;
    }
    case TypeKind::Tensor: return Sort::Tensor;
    case TypeKind::Int:
    case TypeKind::SymInt: return Sort::Integer;
    case TypeKind::Float:
    case TypeKind::Scalar: return Sort::Real;
    case TypeKind::Bool:
    case TypeKind::SymBool: return Sort::Flag;
    case TypeKind::ScalarType: return Sort::Dtype;
    case TypeKind::Device: return Sort::Device;
    case TypeKind::Str: return Sort::Text;
    default: return Sort::Other;
  }
}

void take_default(Setting& setting, schemacheck::Value given, Graph& graph) {
  const ValueKind kind = given.kind();
  if (kind == ValueKind::Bool || kind == ValueKind::Int) setting.number = given.integer();
  if (kind == ValueKind::Int || kind == ValueKind::Float)
    setting.real = kind == ValueKind::Int ? double(given.integer()) : given.number();
  if (kind == ValueKind::String) setting.word = graph.word(given.string());
}

}  // namespace

Input seed_input(const Schema& schema, Graph& graph, Seed seed, Word device) {
  static constexpr std::array primes{3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  static constexpr std::array dtypes{Word::Float16, Word::BFloat16, Word::Float32};
  std::size_t sizes_made = 0;
  const auto next_size = [&]() -> std::int64_t {
    const std::int64_t prime = primes[sizes_made++ % primes.size()];
    return seed == Seed::Uniform ? round_size : seed == Seed::Odd ? prime : prime * round_size;
  };
  Input input;
  for (const Argument argument : schema.arguments()) {
    const bool is_optional = argument.type().kind() == TypeKind::Optional;
    Setting setting{
        .sort = sort_of(argument.type()),
        .is_optional = is_optional,
        .is_none = is_optional && seed != Seed::Odd,
        .is_transposed = seed == Seed::Odd,
        .real = 0.5,
        .word = seed == Seed::Round ? dtypes[input.size() % dtypes.size()] : Word::Float32,
        .device = device,
        .rank = seed == Seed::Odd ? 3 : 2};
    if (setting.has_sizes()) std::ranges::generate(setting.sizes, next_size);
    if (setting.sort == Sort::Integer)
      setting.number = seed == Seed::Uniform ? round_size : primes[sizes_made++ % primes.size()];
    if (setting.sort == Sort::Dtype && seed == Seed::Odd) setting.word = Word::BFloat16;
    if (setting.sort == Sort::Text) setting.word = Word::Others;
    if (setting.sort == Sort::Device) setting.word = device;
    // A string or a negative number selects a mode, which a made-up value would not.
    if (const auto given = argument.default_value();
        given && (seed == Seed::Uniform || setting.sort != Sort::Integer || given->integer() < 0))
      take_default(setting, *given, graph);
    if (setting.sort == Sort::Flag && seed == Seed::Odd) setting.number ^= 1;
    input.push_back(setting);
  }
  return input;
}

Datum datum_of(Workspace& work, const Setting& setting, std::int64_t position) {
  if (setting.is_none) return {Datum::Tag::None};
  switch (setting.sort) {
    case Sort::Other: return {};
    case Sort::Integer: return Datum::integer(setting.number);
    case Sort::Real: return Datum::of_real(setting.real);
    case Sort::Flag: return work.note(Clue::Kind::Other), Datum::flag(setting.number != 0);
    case Sort::Integers: {
      std::array<Datum, Setting::max_rank> items;
      std::ranges::transform(setting.sizes, items.begin(), Datum::integer);
      return work.keep(Data(items).first(setting.rank));
    }
    case Sort::Tensor: break;
    default: return Datum::of(setting.word);
  }
  Tensor tensor{.dtype = setting.word,
                .device = setting.device,
                .rank = setting.rank,
                .storage = Tensor::storage_of_argument(position)};
  std::ranges::copy(setting.sizes, tensor.sizes.begin());
  const int last = tensor.rank - 1;
  const bool is_transposed = setting.is_transposed && last > 0;
  if (is_transposed) std::swap(tensor.sizes[last], tensor.sizes[last - 1]);
  tensor.make_contiguous();
  if (is_transposed) {
    std::swap(tensor.sizes[last], tensor.sizes[last - 1]);
    std::swap(tensor.strides[last], tensor.strides[last - 1]);
  }
  return work.keep(tensor);
}

}  // namespace schemacheck::analysis::metadata

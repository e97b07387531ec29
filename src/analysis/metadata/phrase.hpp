#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/node.hpp"

namespace schemacheck::analysis::metadata {

/// A Python expression, with what is known of its value. Each part that is not known is a `?`.
struct Phrase {
  enum class Sort : std::uint8_t {
    // clang-format off
    Unknown, Raises, None, Flag, Integer, Real, Text, Slice, List, Splat,
    Dtype, Device, Format, Options, Tensor,
    // clang-format on
  };
  /// How tightly it binds.
  enum Level : std::uint8_t {
    // clang-format off
    Conditional, Not, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Product, Sign, Power, Atom,
    // clang-format on
  };
  /// The parts of a tensor or of options. `Layout` is a memory format, or a tensor to be like.
  enum Part : std::uint8_t { Dtype, Device, Layout, Shape };

  Sort sort = Sort::Unknown;
  std::string text = "?";
  Level level = Atom;
  /// The elements of a list that is written out, the bounds of a slice, the operands of a sum or a
  /// comparison, or the `Part`s.
  std::vector<Phrase> parts{};
  std::vector<Phrase> arms{};  // of a conditional: its test and both values
  bool is_written_out = false;
  bool is_optional = false;  // it may be `None` instead
  bool is_new = false;       // a tensor that its parts describe in full

  [[nodiscard]] bool is(Sort other) const { return sort == other; }
  [[nodiscard]] bool is_whole() const { return text.find('?') == std::string::npos; }
  [[nodiscard]] std::optional<std::int64_t> constant() const;
  /// In parentheses, if it binds less tightly than that.
  [[nodiscard]] std::string at(int least) const;
  /// Unknown unless it is a tensor or options.
  [[nodiscard]] Phrase part(Part which) const;
};
using Phrases = std::span<const Phrase>;

std::string joined(Phrases all);
inline Phrase none_phrase() { return {Phrase::Sort::None, "None"}; }
inline Phrase flag_phrase(bool holds) { return {Phrase::Sort::Flag, holds ? "True" : "False"}; }
Phrase number_phrase(std::int64_t number);
/// `whole.name`, where the name may be a call.
Phrase member(const Phrase& whole, std::string_view name, Phrase::Sort sort);
/// Spreads each `Splat` that is written out.
Phrase list_phrase(Phrases items);
Phrase splat(const Phrase& list);
Phrase conditional(const Phrase& test, const Phrase& then, const Phrase& otherwise);
Phrase operation_phrase(ir::Operator op, Phrases operands);
/// A tensor of which only the expression is known.
Phrase tensor_phrase(std::string text, Phrase::Level level = Phrase::Atom);
/// The call that allocates a tensor with these `Part`s.
Phrase allocation(std::vector<Phrase> parts);

/// What a factory without a dtype gives.
inline constexpr std::string_view default_dtype = "torch.get_default_dtype()";
inline constexpr std::string_view contiguous_format = "torch.contiguous_format";

}  // namespace schemacheck::analysis::metadata

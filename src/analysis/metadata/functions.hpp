#pragma once

#include <optional>
#include <string_view>

#include "analysis/metadata/datum.hpp"
#include "ir/node.hpp"

/// What operators and the functions of formulas give for concrete operands, none of which raises.
/// An operand that a formula leaves out is `None`.
namespace schemacheck::analysis::metadata {

using models::Function;
using Tag = Datum::Tag;
inline constexpr Datum none{Tag::None};

// scalars.cpp
/// Empty if it is not known.
std::optional<bool> truth(Workspace& work, const Datum& value);
Datum operate(Workspace& work, ir::Operator op, Data operands);
Datum plain_function(Workspace& work, Function function, Data operands);
/// What is common to both.
Datum joined(Workspace& work, const Datum& left, const Datum& right);

/// The positions that a slice takes of that many.
struct Stretch {
  std::int64_t start = 0;
  std::int64_t count = 0;
  std::int64_t step = 1;
};
/// Empty if a bound or the size is not known.
std::optional<Stretch> stretch_of(const Datum& slice, std::int64_t size);

// properties.cpp
/// Of anything but a tensor, nothing is known.
Tensor tensor_of(const Datum& value);
/// What the arguments of a factory say, sorted by their types. A later option wins.
struct Request {
  Tensor made{.dtype = Word::Unset, .device = Word::Unset, .rank = 0};  // -1 stays in its sizes
  int free_dimensions = 0;  // a bit for each size that is given as -1
  bool has_sizes = false;
};
Request request_of(Workspace& work, Data arguments);
/// Where no sizes are expected, a tensor gives its options, and an unknown may be any option.
Tensor options_of(Workspace& work, Data arguments);
Datum keyword_argument(Workspace& work, std::string_view keyword, const Datum& value);
Datum property(Workspace& work, Function function, Data operands);

// new_tensors.cpp
Datum new_tensor(Workspace& work, Function function, Data operands);
/// `sizes` gets those that both broadcast to.
void broadcast(Workspace& work, Tensor& sizes, const Tensor& other);
Tensor pointwise(Workspace& work, Data operands);
/// Its own memory, in the format that the options ask for.
Tensor copy_of(Workspace& work, const Tensor& tensor, const Tensor& options);

// einsum.cpp
Datum einsum(Workspace& work, std::string_view equation, Data operands);

// views.cpp
Datum view(Workspace& work, Function function, Data operands);
Datum indexed(Workspace& work, Tensor tensor, Data subscripts);

}  // namespace schemacheck::analysis::metadata

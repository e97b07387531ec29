#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "torch/hints.hpp"

/// The tables behind `infer_schema`.
namespace schemacheck::torch {

/// What a release makes of one hint.
struct HintVerdict {
  enum class Kind : std::uint8_t { Accepted, Refused, Unknown };

  Kind kind = Kind::Refused;
  std::vector<std::string> types{};  // as a schema writes them; one for a parameter
  bool is_tuple = false;
};

HintVerdict parameter_type(const Hint& hint, TorchVersion release);
HintVerdict result_types(const Hint& hint, TorchVersion release);

/// The nearest schema type, also for a hint that PyTorch refuses.
std::string nearest_type(const Hint& hint);
/// The same for each element of a tuple, or else for the whole. Empty if their number is unknown.
std::optional<std::vector<std::string>> nearest_results(const Hint& hint);

/// Releases 2.5 and 2.6 evaluate a quoted hint among their own names and the built-in ones. This
/// gives the full name of one of the former, or else nothing.
std::string_view names_for_quoted_hints(std::string_view name);

/// The name by which `torch.NAME` prints, if it is a dtype.
std::optional<std::string_view> dtype_name(std::string_view name);

}  // namespace schemacheck::torch

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sources/python/code.hpp"
#include "sources/python/names.hpp"

namespace schemacheck::sources::python {

/// One parameter of a function, with the first places where the body plainly writes it.
struct WrittenParameter {
  std::string name;
  Span span;
  bool is_positional = false;
  std::string annotation{};
  std::optional<Span> write_if_tensor{};
  /// `xs[0] = y` changes only the list, but `xs[0].add_(1)` changes one of its tensors.
  std::optional<Span> write_if_list{};
};

/// Every parameter of a `def`. A write counts only while the name still holds the argument.
std::vector<WrittenParameter> read_writes(const Code& code, const Names& names,
                                          StatementId function);

}  // namespace schemacheck::sources::python

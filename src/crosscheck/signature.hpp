#pragma once

#include <optional>
#include <string>

#include <schemacheck/schema.hpp>

#include "sources/cpp/functions.hpp"

namespace schemacheck::crosscheck {

/// Why PyTorch would refuse a kernel for a schema.
struct Mismatch {
  std::string reason;
  Span in_schema;
  std::optional<Span> in_kernel;
  std::string help{};
};

/// Compares as PyTorch does on load. A type that is not known matches anything.
std::optional<Mismatch> compare_signature(const sources::cpp::Function& kernel,
                                          const Schema& schema);

/// A type such as `double`, which `def` with a kernel lets through but no kernel can have.
std::optional<Mismatch> find_type_variable(const Schema& schema);

/// How many of the kernel's parameters come before the operator's arguments.
std::size_t first_argument_of(const sources::cpp::Function& kernel);

/// Whether the function takes its arguments from a stack.
bool is_boxed(const sources::cpp::Function& kernel);

}  // namespace schemacheck::crosscheck

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <schemacheck/schema.hpp>

#include "project/analyses.hpp"
#include "project/misfit.hpp"
#include "semantic/function.hpp"

/// Compares a Python kernel or fake with a schema. The dispatcher passes the arguments before `*`
/// by position and the others by name. It leaves out trailing and keyword-only arguments that equal
/// their defaults.
namespace schemacheck::project {

enum class PythonRole : std::uint8_t { Kernel, Fake };

struct PythonMisfit : Misfit {
  /// Otherwise only some calls, or some paths through the body, go wrong.
  bool fails_always = false;
};

std::optional<PythonMisfit> parameter_misfit(const Schema& schema,
                                             const semantic::Function& function, PythonRole role);
std::optional<PythonMisfit> result_misfit(const Analyses& analyses, const Schema& schema,
                                          const semantic::Function& function, PythonRole role);

/// How many values a call passes, or a function takes, by position.
struct Arity {
  std::size_t least = 0;
  std::size_t most = 0;
  bool is_open = false;  // `*args`, so there may be more than `most`
};

Arity arity_of(const Schema& schema);
Arity arity_of(const semantic::Function& function);

}  // namespace schemacheck::project

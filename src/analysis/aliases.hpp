#pragma once

#include <span>

#include "analysis/engine.hpp"
#include "analysis/memory.hpp"

namespace schemacheck::analysis {

/// Adds the results of one `return` that share memory with an argument or with one another.
void find_aliases(Engine& engine, const Exit& exit, std::size_t result_count, Effects& effects);

}  // namespace schemacheck::analysis

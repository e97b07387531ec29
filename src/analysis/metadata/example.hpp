#pragma once

#include <functional>
#include <string>

#include "analysis/metadata/sides.hpp"

namespace schemacheck::analysis::metadata {

/// Makes the input's numbers small and distinct, as far as it still `serves`.
void simplify(Input& input, std::uint64_t arguments,
              const std::function<bool(const Input&)>& serves);

/// Names what of the input decides the answers to the question, as in "`x` of shape [2, 3] and
/// `keepdim=False`".
std::string describe(const Input& input, const Sides& sides, Evaluation& evaluate,
                     Question question);

}  // namespace schemacheck::analysis::metadata

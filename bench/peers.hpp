#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/corpus.hpp"

namespace schemacheck::bench {

/// `torch::jit::parseSchema`, with its result destroyed or its exception caught.
bool libtorch_accepts(const std::string& text);

/// `schemacheck::torch_schema`, which makes the same object from our parse.
bool convert_to_libtorch(const std::string& text);

/// Gives a pass of `isBackwardCompatibleWith` over the pairs, which counts those that are.
std::function<std::size_t()> libtorch_verdicts(const std::vector<Versions>& pairs);

/// The floor: a scalar pass that only finds where tokens end, and counts them.
std::size_t count_tokens(std::string_view text);

}  // namespace schemacheck::bench

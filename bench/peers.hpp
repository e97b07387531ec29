#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace schemacheck::bench {

/// `torch::jit::parseSchema`, with its result destroyed or its exception caught.
bool libtorch_accepts(const std::string& text);

/// `schemacheck::torch_schema`, which makes the same object from our parse.
bool convert_to_libtorch(const std::string& text);

/// The floor: a scalar pass that only finds where tokens end, and counts them.
std::size_t count_tokens(std::string_view text);

}  // namespace schemacheck::bench

#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include "bench/peers.hpp"

bool schemacheck::bench::libtorch_accepts(const std::string& text) {
  try {
    return !torch::jit::parseSchema(text).name().empty();
  } catch (const std::exception&) {
    return false;
  }
}

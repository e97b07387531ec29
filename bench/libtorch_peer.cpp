#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include <schemacheck/torch.hpp>

#include "bench/peers.hpp"

bool schemacheck::bench::libtorch_accepts(const std::string& text) {
  try {
    return !torch::jit::parseSchema(text).name().empty();
  } catch (const std::exception&) {
    return false;
  }
}

bool schemacheck::bench::convert_to_libtorch(const std::string& text) {
  return !torch_schema(text, {.dialect = Dialect::Script}).name().empty();
}

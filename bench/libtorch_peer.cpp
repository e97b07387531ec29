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

std::function<std::size_t()> schemacheck::bench::libtorch_verdicts(
    const std::vector<Versions>& pairs) {
  std::vector<std::pair<c10::FunctionSchema, c10::FunctionSchema>> theirs;
  theirs.reserve(pairs.size());
  for (const auto& [before, after] : pairs) {
    theirs.emplace_back(torch::jit::parseSchema(std::string(before.text())),
                        torch::jit::parseSchema(std::string(after.text())));
  }
  return [theirs = std::move(theirs)] {
    std::size_t count = 0;
    for (const auto& [before, after] : theirs) count += after.isBackwardCompatibleWith(before);
    return count;
  };
}

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "server/view.hpp"

namespace schemacheck::server {

struct Completion {
  /// As the protocol numbers them.
  enum class Kind : std::uint8_t { Function = 3, Class = 7, Module = 9 };

  Kind kind = Kind::Function;
  std::string detail{};
};

/// By label: all that the word at `offset` may become, after `torch.ops.` or as a type in a schema.
/// The client narrows them by what has been typed.
std::map<std::string, Completion> completions_at(const View& view, std::uint32_t offset);

}  // namespace schemacheck::server

#pragma once

#include <string_view>

namespace schemacheck::torch {

/// Of an argument's name. PyTorch's parser refuses Python's other keywords.
constexpr bool is_python_keyword(std::string_view name) {
  switch (name.size()) {
    case 3: return name == "try";
    case 4: return name == "from";
    case 5: return name == "async" || name == "await" || name == "yield";
    case 6: return name == "except" || name == "lambda";
    default: return name == "finally" || name == "nonlocal";
  }
}

}  // namespace schemacheck::torch

#pragma once

#include <string_view>

namespace schemacheck::torch {

/// Whether an argument's name is a Python keyword. PyTorch's parser refuses the keywords that are
/// not listed here.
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

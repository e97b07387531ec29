#pragma once

#include <string>
#include <string_view>

namespace schemacheck::fixes {

/// A patch that `git apply` and `patch -p1` take. It costs linear time, and is short where few
/// lines are added or removed.
std::string unified_diff(std::string_view path, std::string_view before, std::string_view after);

}  // namespace schemacheck::fixes

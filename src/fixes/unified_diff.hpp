#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::fixes {

/// A patch that `git apply` and `patch -p1` take. It costs linear time, and is short where few
/// lines are added or removed.
std::string unified_diff(std::string_view path, std::string_view before, std::string_view after);

/// The same difference as small edits, which leave an editor's cursor and marks where they are.
std::vector<Edit> edits_between(std::string_view before, std::string_view after);

}  // namespace schemacheck::fixes

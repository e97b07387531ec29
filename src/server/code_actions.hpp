#pragma once

#include <string_view>

#include "server/editor.hpp"

namespace schemacheck::server {

inline constexpr std::string_view quick_fix_kind = "quickfix";
inline constexpr std::string_view fix_all_kind = "source.fixAll.schemacheck";
/// For a client that takes only commands. Its argument is the edit.
inline constexpr std::string_view edit_command = "schemacheck.applyEdit";

/// For each finding in the range its fix, if that does no harm, and a suppression comment. Then all
/// the file's fixes.
Json code_actions(Editor& editor, const Json& params);

}  // namespace schemacheck::server

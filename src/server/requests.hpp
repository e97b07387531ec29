#pragma once

#include "server/editor.hpp"

/// The requests about operators. Each takes the parameters and gives the result.
namespace schemacheck::server {

Json hover(Editor& editor, const Json& params);
Json completion(Editor& editor, const Json& params);
Json workspace_symbols(Editor& editor, const Json& params);
Json signature_help(Editor& editor, const Json& params);
Json definition(Editor& editor, const Json& params);
Json implementation(Editor& editor, const Json& params);
Json references(Editor& editor, const Json& params);

}  // namespace schemacheck::server

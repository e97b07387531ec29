#include "server/client.hpp"

#include <tuple>

namespace schemacheck::server {

Client::Client(const Json& capabilities) {
  const auto at = [&](const char* path) -> const Json& { return optional_at(capabilities, path); };
  // Each list is in the order of preference.
  for (const Json& offered : at("/general/positionEncodings")) {
    if (offered == "utf-8") std::tie(unit, encoding) = std::tuple(Unit::Utf8, "utf-8");
    if (offered == "utf-32") std::tie(unit, encoding) = std::tuple(Unit::Utf32, "utf-32");
    if (offered.is_string() && offered == encoding) break;
  }
  markdown_hover = at("/textDocument/hover/contentFormat/0") == "markdown";
  related_information = at("/textDocument/publishDiagnostics/relatedInformation") == true;
  const Json& signature = at("/textDocument/signatureHelp/signatureInformation");
  label_offsets = optional_at(signature, "/parameterInformation/labelOffsetSupport") == true;
  active_parameter = optional_at(signature, "/activeParameterSupport") == true;
  action_literals = at("/textDocument/codeAction/codeActionLiteralSupport").is_object();
  preferred_actions = at("/textDocument/codeAction/isPreferredSupport") == true;
  applies_edits = at("/workspace/applyEdit") == true;
  versioned_edits = at("/workspace/workspaceEdit/documentChanges") == true;
  watches_files = at("/workspace/didChangeWatchedFiles/dynamicRegistration") == true;
}

}  // namespace schemacheck::server

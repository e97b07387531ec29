#pragma once

#include <string_view>

#include "server/protocol.hpp"

namespace schemacheck::server {

/// What the client says that it supports. The protocol takes whatever it leaves out as unsupported.
struct Client {
  explicit Client(const Json& capabilities);

  Unit unit = Unit::Utf16;
  std::string_view encoding = "utf-16";
  bool markdown_hover = false;
  bool related_information = false;
  bool label_offsets = false;
  bool active_parameter = false;  // of each signature
  bool action_literals = false;
  bool preferred_actions = false;
  bool applies_edits = false;  // when the server asks
  bool versioned_edits = false;
  bool watches_files = false;
};

}  // namespace schemacheck::server

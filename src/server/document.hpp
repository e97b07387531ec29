#pragma once

#include <string>

#include "server/protocol.hpp"
#include "workspace/language.hpp"

namespace schemacheck::server {

/// A buffer that the client has opened.
struct Document {
  Document(const Json& item, std::string file);

  /// Applies all of the changes, or throws and applies none.
  void change(const Json& identifier, const Json& changes, Unit unit);

  std::string uri;
  std::string path;  // free of links
  std::string text;
  Json version;
  workspace::Language language;  // if its name tells none
};

}  // namespace schemacheck::server

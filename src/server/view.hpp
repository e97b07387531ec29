#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>

#include "server/client.hpp"
#include "server/document.hpp"
#include "server/live_project.hpp"

namespace schemacheck::server {

/// A run in the protocol's terms.
struct View {
  LiveProject& project;
  const checker::Run& run;  // its latest
  const Client& client;
  std::function<std::string(const std::string& path)> uri_for;
  support::FileId file = 0;            // that a request is about
  const Document* document = nullptr;  // of that file, if it is open
  std::unordered_map<support::FileId, Lines> indexed{};

  [[nodiscard]] std::string uri(support::FileId of) const { return uri_for(run.files[of].path); }
  [[nodiscard]] std::string_view text() const { return run.files[file].source.text(); }
  const Lines& lines(support::FileId of);

  Json location(support::Location where);
  Json diagnostic(const support::Finding& finding);
  /// An array for each file that has findings, cut short at `max-findings`.
  std::map<support::FileId, Json> diagnostics_by_file();
};

}  // namespace schemacheck::server

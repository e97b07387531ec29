#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/client.hpp"
#include "server/document.hpp"
#include "server/live_project.hpp"
#include "server/view.hpp"

namespace schemacheck::server {

/// The client's folders and open documents, and the diagnostics that it has been sent. A file is
/// known by its real path, since many URIs may spell it.
class Editor {
 public:
  Editor(settings::Choices choices, Client client, Notify notify);

  [[nodiscard]] const Client& client() const { return client_; }

  void add_folder(const std::string& uri);
  void remove_folder(const std::string& uri);

  void open(const Json& item);
  void change(const Json& identifier, const Json& changes);
  void close(const std::string& uri);
  /// The file has changed on disk.
  void touch(const std::string& uri);
  void look_at_disk();

  void start_publishing() { is_publishing_ = true; }
  /// Checks what has changed, and sends the diagnostics of each file in which they differ, and of
  /// each document that was opened or edited.
  void publish();

  /// The latest check, seen from one file. Nothing if the file is not checked.
  std::optional<View> view_of(const std::string& uri);
  /// The latest check of each project.
  std::vector<View> views();

 private:
  struct Published {
    std::string uri;
    Json diagnostics = Json::array();
  };
  struct Root {
    std::unique_ptr<LiveProject> project;
    std::string uri{};                         // of a folder, as the client spells it
    std::map<std::string, Published> found{};  // by path, without empty lists
    std::string complaint{};                   // the last one shown
  };

  /// The root that checks a file: the file's own, or else the innermost folder that holds it or a
  /// link to it.
  Root* root_of(const std::string& path);
  /// Hands a document to its root, making one if need be.
  void place(const Document& document);
  void place_all();
  std::vector<Root*> roots();
  /// The URI of a file, given the root's name for it.
  [[nodiscard]] std::string uri_for(const Root& root, const std::string& file) const;
  View view_of(Root& root);
  /// Checks the root again if need be, and returns whether its findings may have changed.
  bool update(Root& root);
  void send(const std::string& path, Published now);

  settings::Choices choices_;
  Client client_;
  Notify notify_;
  std::map<std::string, Root> folders_;            // by path
  std::map<std::string, Root> lone_files_;         // by path
  std::map<std::string, Document> documents_;      // by the path that their URI spells
  std::map<std::string, const Document*> active_;  // by path: the one that was used last
  std::map<std::string, Published> published_;     // by path
  std::set<std::string> awaited_;                  // paths that get diagnostics, changed or not
  bool is_rearranged_ = false;                     // another root may now speak for a file
  bool is_publishing_ = false;
};

}  // namespace schemacheck::server

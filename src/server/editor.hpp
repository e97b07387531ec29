#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/live_project.hpp"
#include "server/protocol.hpp"
#include "server/view.hpp"

namespace schemacheck::server {

/// The client's folders and open documents, and the diagnostics that it has been sent.
class Editor {
 public:
  Editor(settings::Choices choices, Unit unit, Notify notify);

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
  /// The text of an open document after all its fixes. It ends the life of every view.
  std::optional<std::string> fixed(const std::string& uri);

 private:
  struct Document {
    std::string uri;
    std::string text;
    std::optional<std::int64_t> version;
    workspace::Language language = workspace::Language::List;  // if its name tells none
  };
  struct Root {
    std::unique_ptr<LiveProject> project;
    std::string uri{};                   // of a folder, as the client spells it
    std::map<std::string, Json> sent{};  // by URI, without empty lists
    std::string complaint{};             // the last one shown
  };
  using Roots = std::map<std::string, Root>;  // by path

  /// The path of a file, or one made up for a document that has none.
  static std::string key_of(const std::string& uri);
  /// Its own, or else that of the innermost folder that holds it.
  Root* root_of(const std::string& path);
  /// Hands a document to its root, making one if need be.
  void place(const std::string& path, const Document& document);
  void place_all();
  void drop(Roots& roots, const std::string& path);
  std::vector<Root*> roots();
  [[nodiscard]] std::string uri_for(const std::string& path) const;
  View view_of(Root& root);
  void update(Root& root);

  settings::Choices choices_;
  Unit unit_;
  Notify notify_;
  Roots folders_;
  Roots lone_files_;
  std::map<std::string, Document> documents_;  // by path
  std::set<std::string> awaited_;              // URIs that get diagnostics, changed or not
  bool is_publishing_ = false;
};

}  // namespace schemacheck::server

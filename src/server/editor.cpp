#include "server/editor.hpp"

#include <utility>

#include "syntax/list/survey.hpp"
#include "workspace/paths.hpp"
#include "workspace/uri.hpp"

namespace schemacheck::server {
namespace {

using workspace::Language;

/// The path that a URI spells, or one made up for a document that has none.
std::string name_of(const std::string& uri) {
  return workspace::path_of(uri).value_or(workspace::uri_of("./" + uri));
}

std::string real_path_of(const std::string& uri) {
  const std::string name = name_of(uri);
  return name.starts_with('/') ? workspace::real_path(name) : name;
}

}  // namespace

Editor::Editor(settings::Choices choices, Client client, Notify notify)
    : choices_(std::move(choices)), client_(client), notify_(std::move(notify)) {}

void Editor::add_folder(const std::string& uri) {
  const std::string path = real_path_of(uri);
  // The root of the file system is what some clients give for no folder at all.
  if (!path.starts_with('/') || folders_.contains(path)) return;
  folders_[path] = {std::make_unique<LiveProject>(path, choices_),
                    uri.substr(0, uri.find_last_not_of('/') + 1)};
  place_all();
}

void Editor::remove_folder(const std::string& uri) {
  folders_.erase(real_path_of(uri));
  place_all();
}

Editor::Root* Editor::root_of(const std::string& path) {
  const auto lone = lone_files_.find(path);
  if (lone != lone_files_.end()) return &lone->second;
  for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder) {
    if (path.starts_with(folder->first + '/')) return &folder->second;
  }
  for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder) {
    if (folder->second.project->find(path)) return &folder->second;
  }
  return nullptr;
}

void Editor::place(const Document& document) {
  const std::string& path = document.path;
  is_publishing_ = true;
  active_[path] = &document;
  awaited_.insert(path);
  const std::optional<Language> known = workspace::language_of(path);
  for (auto& folder : folders_) {
    if (known) folder.second.project->set_buffer(path, document.text);
  }
  if (known && !lone_files_.contains(path) && root_of(path) != nullptr) return;

  // An editor opens files of every kind.
  const Language language = known.value_or(document.language);
  if (language == Language::List && !syntax::list::has_plain_schema(document.text)) {
    lone_files_.erase(path);
    return;
  }
  std::unique_ptr<LiveProject>& project = lone_files_[path].project;
  if (!project) {
    project = std::make_unique<LiveProject>(workspace::FoundFile{path, language, true}, choices_);
  }
  project->set_buffer(path, document.text);
}

void Editor::place_all() {
  is_rearranged_ = true;
  lone_files_.clear();
  for (const auto& entry : active_) place(*entry.second);
}

void Editor::open(const Json& item) {
  Document document(item, real_path_of(item.at("uri")));
  close(document.uri);
  place(documents_.emplace(name_of(document.uri), document).first->second);
}

void Editor::change(const Json& identifier, const Json& changes) {
  const auto open = documents_.find(name_of(identifier.at("uri")));
  if (open == documents_.end()) return;
  open->second.change(identifier, changes, client_.unit);
  place(open->second);
}

void Editor::close(const std::string& uri) {
  const auto closed = documents_.extract(name_of(uri));
  if (!closed) return;
  const std::string& path = closed.mapped().path;
  awaited_.insert(path);
  published_.try_emplace(path, Published{closed.mapped().uri, Json::array()});
  active_.erase(path);
  lone_files_.erase(path);
  for (auto& folder : folders_) folder.second.project->set_buffer(path, std::nullopt);
  for (const auto& entry : documents_) {
    if (entry.second.path == path) place(entry.second);
  }
}

void Editor::touch(const std::string& uri) {
  const std::string path = real_path_of(uri);
  for (Root* root : roots()) root->project->touch(path);
}

void Editor::look_at_disk() {
  for (Root* root : roots()) root->project->look_at_disk();
}

std::vector<Editor::Root*> Editor::roots() {
  std::vector<Root*> all;
  for (auto* some : {&folders_, &lone_files_}) {
    for (auto& entry : *some) all.push_back(&entry.second);
  }
  return all;
}

std::string Editor::uri_for(const Root& root, const std::string& file) const {
  const std::string& path = root.project->real_path(file);
  if (const auto open = active_.find(path); open != active_.end()) return open->second->uri;
  // A client may take another spelling for the same file, or for another one.
  if (const auto sent = published_.find(path); sent != published_.end()) return sent->second.uri;
  for (const auto& [folder, holder] : folders_) {
    if (!file.starts_with(folder + '/')) continue;
    return holder.uri + '/' + workspace::uri_of(file.substr(folder.size() + 1));
  }
  return workspace::uri_of(workspace::absolute_path(file));
}

View Editor::view_of(Root& root) {
  LiveProject& project = *root.project;
  return {project, project.outcome().run, client_,
          [this, &root](const std::string& file) { return uri_for(root, file); }};
}

std::optional<View> Editor::view_of(const std::string& uri) {
  const auto open = documents_.find(name_of(uri));
  const Document* document = open != documents_.end() ? &open->second : nullptr;
  const std::string path = document != nullptr ? document->path : real_path_of(uri);
  if (document != nullptr && active_[path] != document) place(*document);
  Root* root = root_of(path);
  const std::optional<support::FileId> file = root ? root->project->find(path) : std::nullopt;
  if (!file) return std::nullopt;
  View view = view_of(*root);
  view.file = *file;
  view.document = document;
  return view;
}

std::vector<View> Editor::views() {
  std::vector<View> all;
  for (Root* root : roots()) all.push_back(view_of(*root));
  return all;
}

bool Editor::update(Root& root) {
  const bool has_changed = root.project->take_change();
  const std::string complaint = root.project->complaint();
  if (std::exchange(root.complaint, complaint) != complaint && !complaint.empty()) {
    notify_("window/showMessage", {{"type", 1}, {"message", "schemacheck: " + complaint}});
  }
  if (!has_changed) return false;
  View view = view_of(root);
  root.found.clear();
  for (auto& [file, diagnostics] : view.diagnostics_by_file()) {
    root.found[root.project->real_path(view.run.files[file].path)] = {view.uri(file),
                                                                      std::move(diagnostics)};
  }
  return true;
}

void Editor::send(const std::string& path, Published now) {
  const auto open = active_.find(path);
  const auto before = published_.extract(path);
  if (open != active_.end()) {
    now.uri = open->second->uri;
  } else if (before) {
    now.uri = before.mapped().uri;
  }
  const auto publish = [&](Json params) {
    notify_("textDocument/publishDiagnostics", std::move(params));
  };
  // This comes first, since the client may take both spellings for one file.
  if (before && before.mapped().uri != now.uri) {
    publish({{"uri", before.mapped().uri}, {"diagnostics", Json::array()}});
  }
  Json params{{"uri", now.uri}, {"diagnostics", now.diagnostics}};
  if (open != active_.end() && !open->second->version.is_null()) {
    params["version"] = open->second->version;
  }
  publish(std::move(params));
  if (!now.diagnostics.empty()) published_[path] = std::move(now);
}

void Editor::publish() {
  if (!is_publishing_) return;
  bool has_changed = std::exchange(is_rearranged_, false) || !awaited_.empty();
  for (Root* root : roots()) has_changed = update(*root) || has_changed;
  if (!has_changed) return;

  std::map<std::string, const Published*> now;
  for (Root* root : roots()) {
    for (const auto& [path, found] : root->found) {
      // Where projects overlap, each file has one that speaks for it.
      if (root_of(path) != root) continue;
      now[path] = &found;
      const auto sent = published_.find(path);
      if (sent == published_.end() || sent->second.diagnostics != found.diagnostics)
        awaited_.insert(path);
    }
  }
  for (const auto& sent : published_) {
    if (!now.contains(sent.first)) awaited_.insert(sent.first);
  }
  for (const std::string& path : std::exchange(awaited_, {})) {
    send(path, now.contains(path) ? *now[path] : Published{"", Json::array()});
  }
}

}  // namespace schemacheck::server

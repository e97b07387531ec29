#include "server/editor.hpp"

#include <utility>

#include "syntax/list/survey.hpp"
#include "workspace/paths.hpp"
#include "workspace/uri.hpp"

namespace schemacheck::server {
namespace {

std::optional<std::int64_t> version_of(const Json& document) {
  const Json& version = optional_at(document, "/version");
  return version.is_number_integer() ? std::optional(version.get<std::int64_t>()) : std::nullopt;
}

using workspace::Language;

Language language_named(const Json& id) {
  if (id == "python") return Language::Python;
  if (id == "yaml") return Language::Yaml;
  return id == "cpp" || id == "cuda" || id == "cuda-cpp" ? Language::Cpp : Language::List;
}

}  // namespace

Editor::Editor(settings::Choices choices, Unit unit, Notify notify)
    : choices_(std::move(choices)), unit_(unit), notify_(std::move(notify)) {}

std::string Editor::key_of(const std::string& uri) {
  const std::optional<std::string> path = workspace::path_of(uri);
  return path ? workspace::real_path(*path) : workspace::uri_of("./" + uri);
}

void Editor::add_folder(const std::string& uri) {
  const std::string path = key_of(uri);
  // The root of the file system is what some clients give for no folder at all.
  if (!path.starts_with('/') || folders_.contains(path)) return;
  folders_[path] = {std::make_unique<LiveProject>(path, choices_),
                    uri.substr(0, uri.find_last_not_of('/') + 1)};
  place_all();
}

void Editor::remove_folder(const std::string& uri) {
  drop(folders_, key_of(uri));
  place_all();
}

void Editor::drop(Roots& roots, const std::string& path) {
  const auto dropped = roots.extract(path);
  if (!dropped) return;
  for (const auto& sent : dropped.mapped().sent) awaited_.insert(sent.first);
}

Editor::Root* Editor::root_of(const std::string& path) {
  const auto lone = lone_files_.find(path);
  if (lone != lone_files_.end()) return &lone->second;
  for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder) {
    if (path.starts_with(folder->first + '/')) return &folder->second;
  }
  return nullptr;
}

void Editor::place(const std::string& path, const Document& document) {
  is_publishing_ = true;
  awaited_.insert(document.uri);
  const std::optional<Language> known = workspace::language_of(path);
  for (auto& [folder, root] : folders_) {
    if (known && path.starts_with(folder + '/')) root.project->set_buffer(path, document.text);
  }
  if (known && !lone_files_.contains(path) && root_of(path) != nullptr) return;

  // An editor opens files of every kind.
  const Language language = known.value_or(document.language);
  if (language == Language::List && !syntax::list::has_plain_schema(document.text)) {
    return drop(lone_files_, path);
  }
  std::unique_ptr<LiveProject>& project = lone_files_[path].project;
  if (!project) {
    project = std::make_unique<LiveProject>(workspace::FoundFile{path, language, true}, choices_);
  }
  project->set_buffer(path, document.text);
}

void Editor::place_all() {
  for (const auto& [path, document] : documents_) {
    drop(lone_files_, path);
    place(path, document);
  }
}

void Editor::open(const Json& item) {
  Document document{item.at("uri"), item.at("text"), version_of(item),
                    language_named(optional_at(item, "/languageId"))};
  const std::string path = key_of(document.uri);
  place(path, documents_[path] = std::move(document));
}

void Editor::change(const Json& identifier, const Json& changes) {
  const auto open = documents_.find(key_of(identifier.at("uri")));
  if (open == documents_.end()) return;
  std::string text = open->second.text;
  for (const Json& change : changes) {
    const Json& range = optional_at(change, "/range");
    const Span span = range.is_null() ? Span{0, UINT32_MAX} : span_of(range, Lines(text, unit_));
    text.replace(span.begin, span.size(), change.at("text").get_ref<const std::string&>());
  }
  open->second.text = std::move(text);
  open->second.version = version_of(identifier);
  place(open->first, open->second);
}

void Editor::close(const std::string& uri) {
  const std::string path = key_of(uri);
  if (documents_.erase(path) == 0) return;
  awaited_.insert(uri);
  drop(lone_files_, path);
  for (auto& folder : folders_) folder.second.project->set_buffer(path, std::nullopt);
}

void Editor::touch(const std::string& uri) {
  const std::string path = key_of(uri);
  for (Root* root : roots()) root->project->touch(path);
}

void Editor::look_at_disk() {
  for (Root* root : roots()) root->project->look_at_disk();
}

std::vector<Editor::Root*> Editor::roots() {
  std::vector<Root*> all;
  for (Roots* some : {&folders_, &lone_files_}) {
    for (auto& entry : *some) all.push_back(&entry.second);
  }
  return all;
}

std::string Editor::uri_for(const std::string& path) const {
  const auto open = documents_.find(path);
  if (open != documents_.end()) return open->second.uri;
  for (const auto& [folder, root] : folders_) {
    if (!path.starts_with(folder + '/')) continue;
    return root.uri + '/' + workspace::uri_of(path.substr(folder.size() + 1));
  }
  return workspace::uri_of(workspace::absolute_path(path));
}

View Editor::view_of(Root& root) {
  const checker::Run& run = root.project->outcome().run;
  return {run, root.project->settings(), unit_,
          [this](const std::string& path) { return uri_for(path); }};
}

std::optional<View> Editor::view_of(const std::string& uri) {
  const std::string path = key_of(uri);
  Root* root = root_of(path);
  if (root == nullptr) return std::nullopt;
  View view = view_of(*root);
  const std::optional<support::FileId> file = root->project->find(path);
  if (!file) return std::nullopt;
  view.file = *file;
  return view;
}

std::optional<std::string> Editor::fixed(const std::string& uri) {
  const std::string path = key_of(uri);
  Root* root = root_of(path);
  return root != nullptr && documents_.contains(path) ? root->project->fixed(path) : std::nullopt;
}

void Editor::update(Root& root) {
  const bool has_changed = root.project->take_change();
  const std::string& complaint = root.project->complaint();
  if (std::exchange(root.complaint, complaint) != complaint && !complaint.empty()) {
    notify_("window/showMessage", {{"type", 1}, {"message", "schemacheck: " + complaint}});
  }
  if (!has_changed) return;

  View view = view_of(root);
  std::map<std::string, Json> now;
  for (auto& [file, diagnostics] : view.diagnostics_by_file()) {
    // Where projects overlap, each file has one that speaks for it.
    if (root_of(view.run.files[file].path) == &root) now[view.uri(file)] = std::move(diagnostics);
  }
  for (const auto& [uri, diagnostics] : now) {
    const auto before = root.sent.extract(uri);
    if (!before || before.mapped() != diagnostics) awaited_.insert(uri);
  }
  for (const auto& gone : root.sent) awaited_.insert(gone.first);
  root.sent = std::move(now);
}

void Editor::publish() {
  if (!is_publishing_) return;
  const std::vector<Root*> all = roots();
  for (Root* root : all) update(*root);
  for (const std::string& uri : std::exchange(awaited_, {})) {
    Json params{{"uri", uri}, {"diagnostics", Json::array()}};
    for (Root* root : all) {
      if (root->sent.contains(uri)) params["diagnostics"] = root->sent[uri];
    }
    const auto open = documents_.find(key_of(uri));
    if (open != documents_.end() && open->second.version) {
      params["version"] = *open->second.version;
    }
    notify_("textDocument/publishDiagnostics", std::move(params));
  }
}

}  // namespace schemacheck::server

#include "server/server.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "server/code_actions.hpp"
#include "server/editor.hpp"
#include "server/requests.hpp"
#include "support/quote.hpp"

namespace schemacheck::server {
namespace {

/// The library copies and prints a value by recursion.
bool is_too_deep(std::string_view json) {
  constexpr int max_depth = 128;
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < json.size() && depth <= max_depth; ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string && (c == '[' || c == '{')) ++depth;
    if (!is_in_string && (c == ']' || c == '}')) --depth;
  }
  return depth > max_depth;
}

/// The first that the client offers and that is known; or else UTF-16.
std::pair<Unit, std::string> choose_encoding(const Json& params) {
  for (const Json& offered : optional_at(params, "/capabilities/general/positionEncodings")) {
    if (offered == "utf-8") return {Unit::Utf8, offered};
    if (offered == "utf-32") return {Unit::Utf32, offered};
    if (offered == "utf-16") break;
  }
  return {Unit::Utf16, "utf-16"};
}

Json capabilities(const std::string& encoding) {
  constexpr int incremental = 2;
  return {
      {"positionEncoding", encoding},
      {"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", true}}},
      {"hoverProvider", true},
      {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ",", "="})}}},
      {"definitionProvider", true},
      {"implementationProvider", true},
      {"referencesProvider", true},
      {"codeActionProvider", {{"codeActionKinds", Json::array({quick_fix_kind, fix_all_kind})}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
}

}  // namespace

class Server::Dispatcher {
 public:
  Dispatcher(settings::Choices choices, Send send)
      : choices_(std::move(choices)), send_(std::move(send)) {}

  void receive(std::string_view body) {
    Json message = Json::parse(is_too_deep(body) ? "" : body, nullptr, false);
    if (message.is_object() && optional_at(message, "/method") == "$/cancelRequest") {
      cancelled_.insert(optional_at(message, "/params/id"));
    } else {
      queue_.push_back(std::move(message));
    }
  }

  void work() {
    for (; !queue_.empty() && !has_exited; queue_.pop_front()) handle(queue_.front());
    cancelled_.clear();
    if (is_running()) guarded(nullptr, [&] { editor_->publish(); });
  }

  void look_at_disk() {
    if (is_running()) guarded(nullptr, [&] { editor_->look_at_disk(); });
  }

  bool has_exited = false;
  bool was_shut_down = false;

 private:
  [[nodiscard]] bool is_running() const { return editor_ && !was_shut_down && !has_exited; }

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void notify(std::string_view method, Json params) {
    send({{"method", method}, {"params", std::move(params)}});
  }

  /// A request gets an error, and anything else a line in the client's log.
  void refuse(const Json* id, ErrorCode code, std::string_view reason) {
    if (id == nullptr) return notify("window/logMessage", {{"type", 1}, {"message", reason}});
    send({{"id", *id}, {"error", {{"code", code}, {"message", reason}}}});
  }

  void guarded(const Json* id, const std::function<void()>& act) {
    try {
      act();
    } catch (const ProtocolError& error) {
      refuse(id, error.code(), error.what());
    } catch (const Json::exception& error) {
      refuse(id, ErrorCode::InvalidParams, error.what());
    } catch (const std::exception& error) {
      refuse(id, ErrorCode::InternalError, error.what());
    }
  }

  void handle(const Json& message) {
    const Json unknown;
    if (message.is_discarded()) return refuse(&unknown, ErrorCode::ParseError, "invalid JSON");
    const Json& id = optional_at(message, "/id");
    const Json& method = optional_at(message, "/method");
    const Json& params = optional_at(message, "/params");
    const bool has_usable_id = id.is_number() || id.is_string();
    if (method.is_null() && (message.contains("result") || message.contains("error"))) return;
    if (!method.is_string() || (!has_usable_id && !id.is_null())) {
      return refuse(has_usable_id ? &id : &unknown, ErrorCode::InvalidRequest, "invalid request");
    }
    if (id.is_null()) return guarded(nullptr, [&] { take_notification(method, params); });
    if (cancelled_.contains(id)) return refuse(&id, ErrorCode::Cancelled, "cancelled");
    guarded(&id, [&] { send({{"id", id}, {"result", answer(method, params)}}); });
  }

  Json answer(const std::string& method, const Json& params) {
    static const std::map<std::string_view, Json (*)(Editor&, const Json&)> handlers{
        {"textDocument/hover", hover},           {"textDocument/signatureHelp", signature_help},
        {"textDocument/definition", definition}, {"textDocument/implementation", implementation},
        {"textDocument/references", references}, {"textDocument/codeAction", code_actions}};
    if (was_shut_down) throw ProtocolError(ErrorCode::InvalidRequest, "the server is shut down");
    if (method == "initialize") return initialize(params);
    if (!editor_) throw ProtocolError(ErrorCode::NotInitialized, "`initialize` must come first");
    if (method == "shutdown") {
      editor_->publish();
      was_shut_down = true;
      return nullptr;
    }
    const auto handler = handlers.find(method);
    // Whoever waits for an answer has then seen the diagnostics of all earlier edits.
    editor_->publish();
    if (handler != handlers.end()) return handler->second(*editor_, params);
    throw ProtocolError(ErrorCode::MethodNotFound, "unknown method " + support::quote(method));
  }

  Json initialize(const Json& params) {
    if (editor_) throw ProtocolError(ErrorCode::InvalidRequest, "the server is initialized");
    const auto [unit, encoding] = choose_encoding(params);
    auto editor = std::make_unique<Editor>(
        choices_, unit,
        [this](std::string_view method, Json sent) { notify(method, std::move(sent)); });
    const Json& folders = optional_at(params, "/workspaceFolders");
    for (const Json& folder : folders) editor->add_folder(folder.at("uri"));
    const Json& root = optional_at(params, "/rootUri");
    if (folders.empty() && root.is_string()) editor->add_folder(root);
    editor_ = std::move(editor);
    can_watch_ =
        optional_at(params, "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration") ==
        true;
    return {{"capabilities", capabilities(encoding)},
            {"serverInfo", {{"name", "schemacheck"}, {"version", SCHEMACHECK_VERSION}}}};
  }

  void ask_to_watch_files() {
    const Json watcher{{"globPattern", "**/*"}};
    const Json registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", {{"watchers", Json::array({watcher})}}}};
    send({{"id", "watch"},
          {"method", "client/registerCapability"},
          {"params", {{"registrations", Json::array({registration})}}}});
  }

  void take_notification(const std::string& method, const Json& params) {
    if (method == "exit") has_exited = true;
    if (!is_running()) return;
    const Json& document = optional_at(params, "/textDocument");
    if (method == "initialized") {
      if (std::exchange(can_watch_, false)) ask_to_watch_files();
      editor_->start_publishing();
    } else if (method == "textDocument/didOpen") {
      editor_->open(document);
    } else if (method == "textDocument/didChange") {
      editor_->change(document, params.at("contentChanges"));
    } else if (method == "textDocument/didClose") {
      editor_->close(document.at("uri"));
    } else if (method == "textDocument/didSave") {
      editor_->touch(document.at("uri"));
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const Json& change : params.at("changes")) editor_->touch(change.at("uri"));
    } else if (method == "workspace/didChangeConfiguration") {
      editor_->look_at_disk();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : params.at("event").at("removed"))
        editor_->remove_folder(folder.at("uri"));
      for (const Json& folder : params.at("event").at("added"))
        editor_->add_folder(folder.at("uri"));
    }
  }

  settings::Choices choices_;
  Send send_;
  std::deque<Json> queue_;
  std::set<Json> cancelled_;
  std::unique_ptr<Editor> editor_;  // once initialized
  bool can_watch_ = false;
};

Server::Server(settings::Choices choices, Send send)
    : dispatcher_(std::make_unique<Dispatcher>(std::move(choices), std::move(send))) {}

Server::~Server() = default;

void Server::receive(std::string_view body) { dispatcher_->receive(body); }
void Server::work() { dispatcher_->work(); }
void Server::look_at_disk() { dispatcher_->look_at_disk(); }
bool Server::has_exited() const { return dispatcher_->has_exited; }
bool Server::was_shut_down() const { return dispatcher_->was_shut_down; }

}  // namespace schemacheck::server

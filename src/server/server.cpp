#include "server/server.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "server/code_actions.hpp"
#include "server/editor.hpp"
#include "server/message.hpp"
#include "server/requests.hpp"
#include "support/quote.hpp"

namespace schemacheck::server {
namespace {

Json capabilities(const Client& client) {
  constexpr int incremental = 2;
  const Json kinds{{"codeActionKinds", Json::array({quick_fix_kind, fix_all_kind})}};
  Json offered{
      {"positionEncoding", client.encoding},
      {"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", true}}},
      {"hoverProvider", true},
      {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ",", "="})}}},
      {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
      {"workspaceSymbolProvider", true},
      {"definitionProvider", true},
      {"implementationProvider", true},
      {"referencesProvider", true},
      {"codeActionProvider", client.action_literals ? kinds : Json(client.applies_edits)},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
  if (!client.action_literals && client.applies_edits) {
    offered["executeCommandProvider"]["commands"].push_back(edit_command);
  }
  return offered;
}

}  // namespace

class Server::Dispatcher {
 public:
  Dispatcher(settings::Choices choices, Send send)
      : choices_(std::move(choices)), send_(std::move(send)) {}

  void receive(std::string_view body) {
    Json message = parse_message(body);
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

  void ask(std::string_view method, Json params) {
    send({{"id", ++asked_}, {"method", method}, {"params", std::move(params)}});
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
        {"textDocument/references", references}, {"textDocument/codeAction", code_actions},
        {"textDocument/completion", completion}, {"workspace/symbol", workspace_symbols}};
    if (was_shut_down) throw ProtocolError(ErrorCode::InvalidRequest, "the server is shut down");
    if (method == "initialize") return initialize(params);
    if (!editor_) throw ProtocolError(ErrorCode::NotInitialized, "`initialize` must come first");
    if (method == "shutdown") {
      editor_->publish();
      was_shut_down = true;
      return nullptr;
    }
    if (method == "workspace/executeCommand" && editor_->client().applies_edits &&
        params.at("command") == edit_command) {
      ask("workspace/applyEdit", {{"edit", params.at("arguments").at(0)}});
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
    auto editor = std::make_unique<Editor>(
        choices_, Client(optional_at(params, "/capabilities")),
        [this](std::string_view method, Json sent) { notify(method, std::move(sent)); });
    const Json& folders = optional_at(params, "/workspaceFolders");
    for (const Json& folder : folders) editor->add_folder(folder.at("uri"));
    const Json& root = optional_at(params, "/rootUri");
    if (folders.empty() && root.is_string()) editor->add_folder(root);
    editor_ = std::move(editor);
    can_watch_ = editor_->client().watches_files;
    return {{"capabilities", capabilities(editor_->client())},
            {"serverInfo", {{"name", "schemacheck"}, {"version", SCHEMACHECK_VERSION}}}};
  }

  void ask_to_watch_files() {
    const Json watcher{{"globPattern", "**/*"}};
    const Json registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", {{"watchers", Json::array({watcher})}}}};
    ask("client/registerCapability", {{"registrations", Json::array({registration})}});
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
  int asked_ = 0;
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

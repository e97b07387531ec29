#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "settings/load.hpp"

namespace schemacheck::server {

/// One session of the protocol, without its transport. No message makes it throw.
class Server {
 public:
  /// Takes the body of each message for the client.
  using Send = std::function<void(std::string_view)>;

  Server(settings::Choices choices, Send send);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Queues the body of a message.
  void receive(std::string_view body);
  /// Handles the queue, and then publishes the diagnostics that have changed.
  void work();
  /// Notices files and settings that have changed on disk, for the next `work`.
  void look_at_disk();

  [[nodiscard]] bool has_exited() const;
  [[nodiscard]] bool was_shut_down() const;

 private:
  class Dispatcher;

  std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace schemacheck::server

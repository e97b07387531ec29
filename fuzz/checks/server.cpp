#include "server/server.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "fuzz/checks/checks.hpp"
#include "fuzz/support/require.hpp"
#include "server/framing.hpp"

namespace schemacheck::fuzz {
namespace {

std::vector<std::string> bodies_in(std::string_view stream, std::size_t piece_size) {
  server::Framer framer;
  std::vector<std::string> bodies;
  for (std::size_t at = 0; at < stream.size(); at += piece_size) {
    framer.feed(stream.substr(at, piece_size));
    while (std::optional<std::string> body = framer.next()) bodies.push_back(std::move(*body));
  }
  return bodies;
}

/// A `file:` URI, however it is escaped, would lead the server to the disk.
bool stays_in_memory(std::string_view message) {
  return message.find("file:") == std::string_view::npos &&
         message.find("\\u00") == std::string_view::npos;
}

}  // namespace

void check_server(std::string_view input) {
  require(bodies_in(input, 3) == bodies_in(input, input.size()),
          "a stream gives the same messages however it arrives");

  std::string last_sent;
  server::Server server({.values = {{"jobs", {"1"}}}, .isolated = true},
                        [&](std::string_view body) {
                          require_json(body);
                          require(body.find(R"("code":-32603)") == std::string::npos,
                                  "no request fails inside", body);
                          last_sent = body;
                        });
  server.receive(
      R"({"id":0,"method":"initialize","params":{"capabilities":{"workspace":{"applyEdit":true}}}})");
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
    require(bodies_in(server::framed(line), 7) == std::vector{std::string(line)},
            "a message survives its framing");
    if (stays_in_memory(line)) server.receive(line);
    if (line.size() % 2 == 0) server.work();
  }
  server.work();
  server.receive(R"({"id":"last","method":"shutdown"})");
  server.work();
  require(server.has_exited() || last_sent.find(R"("id":"last")") != std::string::npos,
          "the server still answers", last_sent);
}

}  // namespace schemacheck::fuzz

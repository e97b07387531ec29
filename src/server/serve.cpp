#include "server/serve.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>

#include "server/framing.hpp"
#include "server/server.hpp"
#include "workspace/io.hpp"

namespace schemacheck::server {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

bool has_input(int descriptor, milliseconds wait) {
  pollfd ready{descriptor, POLLIN, 0};
  return ::poll(&ready, 1, static_cast<int>(std::max(wait, milliseconds(0)).count())) > 0;
}

/// Hands the server all that has arrived, so that a burst of edits costs one check and a request
/// can be cancelled before it starts. False once the input has ended.
bool receive_burst(int input, Framer& framer, Server& server) {
  constexpr int most_blocks = 256;
  std::array<char, std::size_t{1} << 16U> block;
  for (int i = 0; i < most_blocks && has_input(input, milliseconds(0)); ++i) {
    const ssize_t count = ::read(input, block.data(), block.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) break;
    if (count <= 0) return false;
    framer.feed({block.data(), static_cast<std::size_t>(count)});
    while (const std::optional<std::string> body = framer.next()) server.receive(*body);
  }
  return true;
}

}  // namespace

int serve(int input, int output, const settings::Choices& choices) {
  bool is_open = true;
  Server server(choices, [&](std::string_view body) {
    if (workspace::write_all(output, framed(body)) != 0) is_open = false;
  });
  Framer framer;
  // Not every client watches files. Looking takes at most a fiftieth of the time.
  constexpr milliseconds least_pause(1000);
  constexpr int pause_per_look = 50;
  Clock::time_point next_look = Clock::now() + least_pause;
  while (is_open && !server.has_exited()) {
    if (has_input(input, std::chrono::ceil<milliseconds>(next_look - Clock::now()))) {
      is_open = receive_burst(input, framer, server);
    } else {
      const Clock::time_point start = Clock::now();
      server.look_at_disk();
      const Clock::time_point end = Clock::now();
      next_look = end + std::max<Clock::duration>(least_pause, pause_per_look * (end - start));
    }
    server.work();
  }
  return server.was_shut_down() ? 0 : 1;
}

}  // namespace schemacheck::server

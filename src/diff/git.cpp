#include "diff/git.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace schemacheck::diff {
namespace {

[[noreturn]] void cannot_run_git(int error) {
  throw std::system_error(error, std::generic_category(), "cannot run `git`");
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) cannot_run_git(errno);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  void close() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }
  void rewind() const { ::lseek(number_, 0, SEEK_SET); }

  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(number_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) cannot_run_git(errno);
      if (count > 0) bytes.remove_prefix(count);
    }
  }

  [[nodiscard]] std::string read_all() const {
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const ssize_t count = ::read(number_, buffer.data(), buffer.size())) {
      if (count < 0 && errno != EINTR) cannot_run_git(errno);
      if (count > 0) bytes.append(buffer.data(), count);
    }
    return bytes;
  }

 private:
  int number_;
};

/// Git gives its hooks a lone `GIT_DIR`, which would make any folder pass for the work tree's root.
std::vector<char*> git_environment() {
  const bool keep_git_dir = std::getenv("GIT_WORK_TREE") != nullptr;
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (keep_git_dir || !std::string_view(*variable).starts_with("GIT_DIR=")) {
      variables.push_back(*variable);
    }
  }
  variables.push_back(nullptr);
  return variables;
}

/// `streams` become the child's standard input, output and error.
pid_t spawn(std::vector<std::string>& words, const std::array<int, 3>& streams) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const std::vector<char*> environment = git_environment();

  posix_spawn_file_actions_t actions;
  int error = ::posix_spawn_file_actions_init(&actions);
  if (error != 0) cannot_run_git(error);
  for (int target = 0; target < 3 && error == 0; ++target) {
    error = ::posix_spawn_file_actions_adddup2(&actions, streams[target], target);
  }
  pid_t child = 0;
  if (error == 0) {
    error = ::posix_spawnp(&child, "git", &actions, nullptr, pointers.data(), environment.data());
  }
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannot_run_git(error);
  return child;
}

}  // namespace

GitResult run_git(const std::string& folder, std::vector<std::string> arguments,
                  std::string_view input) {
  // Only the output is a pipe, so neither process can block on the other.
  const Descriptor requests(::memfd_create("git-input", MFD_CLOEXEC));
  const Descriptor errors(::memfd_create("git-errors", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) cannot_run_git(errno);
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  requests.write_all(input);
  requests.rewind();

  arguments.insert(arguments.begin(), {"git", "-C", folder});
  const pid_t child = spawn(arguments, {requests.number(), writing.number(), errors.number()});
  writing.close();
  std::string output = reading.read_all();
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) cannot_run_git(errno);
  }
  errors.rewind();
  const std::string complaints = errors.read_all();
  return {status == 0, std::move(output), complaints.substr(0, complaints.find('\n'))};
}

}  // namespace schemacheck::diff

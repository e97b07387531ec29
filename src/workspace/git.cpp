#include "workspace/git.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "workspace/io.hpp"
#include "workspace/platform.hpp"

namespace schemacheck::workspace {
namespace {

[[noreturn]] void cannot_run_git(int error) {
  throw std::system_error(error, std::generic_category(), "cannot run `git`");
}

/// A stream of the child. Unlike with a pipe, neither process can block on the other.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view bytes = {}) : descriptor_(open_scratch_file()) {
    if (descriptor_ < 0) cannot_run_git(errno);
    if (const int error = write_all(descriptor_, bytes)) {
      ::close(descriptor_);
      cannot_run_git(error);
    }
    ::lseek(descriptor_, 0, SEEK_SET);
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { ::close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[nodiscard]] std::string content() const {
    std::string bytes(std::max<off_t>(::lseek(descriptor_, 0, SEEK_END), 0), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count =
          ::pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
      if (count <= 0) cannot_run_git(count == 0 ? EIO : errno);
      done += count;
    }
    return bytes;
  }

 private:
  int descriptor_;
};

/// Git gives its hooks a lone `GIT_DIR`, which would make any folder pass for the work tree's root,
/// and the index of one repository, which is wrong for any other.
std::vector<char*> git_environment() {
  const bool keeps_git_dir = std::getenv("GIT_WORK_TREE") != nullptr;
  std::vector<char*> variables;
  for (char** variable = environment_variables(); *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (text.starts_with("GIT_INDEX_FILE=")) continue;
    if (keeps_git_dir || !text.starts_with("GIT_DIR=")) variables.push_back(*variable);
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
  const ScratchFile requests(input);
  const ScratchFile output;
  const ScratchFile errors;
  // A checkout's own configuration can name any program as its file monitor.
  arguments.insert(arguments.begin(),
                   {"git", "-C", folder.empty() ? "/" : folder, "-c", "core.fsmonitor="});
  const pid_t child =
      spawn(arguments, {requests.descriptor(), output.descriptor(), errors.descriptor()});
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) cannot_run_git(errno);
  }
  const std::string complaints = errors.content();
  return {status == 0, output.content(), complaints.substr(0, complaints.find('\n'))};
}

std::string ask_git(const std::string& folder, std::vector<std::string> arguments,
                    std::string_view failure, std::string_view input) {
  GitResult result = run_git(folder, std::move(arguments), input);
  if (result.succeeded) return std::move(result.output);
  throw std::runtime_error(
      fmt::format("{}{}{}", failure, result.complaint.empty() ? "" : ": ", result.complaint));
}

}  // namespace schemacheck::workspace

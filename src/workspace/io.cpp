#include "workspace/io.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "workspace/paths.hpp"
#include "workspace/platform.hpp"

namespace schemacheck::workspace {
namespace {

/// Whether a failed read or write may be tried again, after waiting if the descriptor is busy.
bool may_retry(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd ready{descriptor, event, 0};
  return ::poll(&ready, 1, -1) >= 0 || errno == EINTR;
}

/// Holds back signals such as Ctrl-C while it lives.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t all;
    sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { ::pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

/// Gives the open file all that `original` has but its bytes, and gives 0 or an `errno`.
int imitate(int descriptor, const std::string& original) {
  struct stat status {};
  if (::stat(original.c_str(), &status) != 0) return errno == ENOENT ? 0 : errno;
  // Only root may give a file away, but a member of its group may keep that.
  [[maybe_unused]] const bool kept_group =
      ::fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
      ::fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
  copy_extended_attributes(original, descriptor);
  return ::fchmod(descriptor, status.st_mode & 07777U) == 0 ? 0 : errno;
}

}  // namespace

FileError::FileError(std::string_view action, std::string_view path, std::string_view cause)
    : std::runtime_error(fmt::format("cannot {} {}: {}", action, path, cause)) {}

FileError::FileError(std::string_view action, std::string_view path, int error)
    : FileError(action, path, std::generic_category().message(error)) {}

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  if (path_ != "-") descriptor_ = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (descriptor_ < 0) throw FileError("read", path_, errno);
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    expected_size_ = static_cast<std::size_t>(status.st_size);
  }
}

InputFile::~InputFile() {
  if (path_ != "-") ::close(descriptor_);
}

std::size_t InputFile::read_some(char* destination, std::size_t size) {
  ssize_t count = 0;
  while ((count = ::read(descriptor_, destination, size)) < 0) {
    if (!may_retry(descriptor_, POLLIN)) throw FileError("read", path_, errno);
  }
  has_ended_ = count == 0;
  return static_cast<std::size_t>(count);
}

void InputFile::read_up_to(std::string& bytes, std::size_t size) {
  // A regular file goes straight to its place; a pipe, or what a file has grown by, in blocks.
  std::size_t filled = bytes.size();
  bytes.resize(std::max(filled, std::min(expected_size_ + 1, size)));
  while (!has_ended_ && filled < bytes.size()) {
    filled += read_some(&bytes[filled], bytes.size() - filled);
    // A read that stops short, at the file's size, spares the call that would find the end.
    has_ended_ = has_ended_ || (filled == expected_size_ && filled < bytes.size());
  }
  bytes.resize(filled);
  std::array<char, std::size_t{1} << 16U> block;
  while (!has_ended_ && bytes.size() < size) {
    bytes.append(block.data(),
                 read_some(block.data(), std::min(block.size(), size - bytes.size())));
  }
}

void InputFile::read_rest(std::string& bytes, std::size_t max_bytes) {
  require_size_within(path_, expected_size_, max_bytes);
  read_up_to(bytes, max_bytes);
  char beyond = 0;
  require_size_within(path_, bytes.size() + (has_ended_ ? 0 : read_some(&beyond, 1)), max_bytes);
}

std::string read_file(const std::string& path, std::size_t max_bytes) {
  std::string bytes;
  InputFile(path).read_rest(bytes, max_bytes);
  return bytes;
}

void require_size_within(std::string_view path, std::size_t size, std::size_t max_bytes) {
  if (size <= max_bytes) return;
  throw FileError("read", path, fmt::format("it is larger than the limit of {} bytes", max_bytes));
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!may_retry(descriptor, POLLOUT)) {
      return errno;
    }
  }
  return 0;
}

void require_writable(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) throw FileError("write", path, errno);
  if (!S_ISREG(status.st_mode)) throw FileError("write", path, "it is not a regular file");
  if ((status.st_mode & 0222U) == 0) throw FileError("write", path, "it is read-only");
  if (::access(path.c_str(), W_OK) != 0) throw FileError("write", path, errno);
}

void write_file(const std::string& path, std::string_view bytes) {
  const bool is_new = ::access(path.c_str(), F_OK) != 0;
  if (!is_new) require_writable(path);
  const std::string real = real_path(path);
  const std::string temporary =
      fmt::format("{}/.schemacheck-{:08x}", parent_of(real), std::random_device()());
  const DeferredSignals deferred;
  const int descriptor =
      ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_new ? 0666 : 0600);
  if (descriptor < 0) throw FileError("write", path, errno);
  int error = write_all(descriptor, bytes);
  if (error == 0) error = imitate(descriptor, real);
  if (error == 0 && ::fsync(descriptor) != 0) error = errno;
  if (::close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && std::rename(temporary.c_str(), real.c_str()) != 0) error = errno;
  if (error == 0) return;
  ::unlink(temporary.c_str());
  throw FileError("write", path, error);
}

void rewrite_file(const std::string& path, std::string_view before, std::string_view after) {
  require_writable(path);
  std::string current;
  InputFile(path).read_up_to(current, before.size() + 1);
  if (current != before) throw FileError("write", path, "it has changed since it was read");
  write_file(path, after);
}

}  // namespace schemacheck::workspace

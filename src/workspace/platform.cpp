#include "workspace/platform.hpp"

#include <fcntl.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/limits.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/xattr.h>
#else
#include <copyfile.h>
#include <crt_externs.h>
#endif

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

namespace schemacheck::workspace {

constexpr std::int64_t nanoseconds = 1'000'000'000;

#ifdef __linux__

unsigned usable_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

int open_scratch_file() { return ::memfd_create("schemacheck", MFD_CLOEXEC); }

void copy_extended_attributes(const std::string& from, int to) {
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  names.resize(std::max<ssize_t>(::listxattr(from.c_str(), names.data(), names.size()), 0));
  for (std::size_t at = 0; at < names.size(); at += std::strlen(&names[at]) + 1) {
    const ssize_t size = ::getxattr(from.c_str(), &names[at], value.data(), value.size());
    if (size >= 0) ::fsetxattr(to, &names[at], value.data(), size, 0);
  }
}

std::int64_t change_time(const struct stat& status) {
  return status.st_ctim.tv_sec * nanoseconds + status.st_ctim.tv_nsec;
}

char** environment_variables() { return environ; }

#else

unsigned usable_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

int open_scratch_file() {
  std::FILE* file = std::tmpfile();
  if (file == nullptr) return -1;
  const int descriptor = ::fcntl(::fileno(file), F_DUPFD_CLOEXEC, 0);
  std::fclose(file);
  return descriptor;
}

void copy_extended_attributes(const std::string& from, int to) {
  const int original = ::open(from.c_str(), O_RDONLY | O_CLOEXEC);
  if (original < 0) return;
  ::fcopyfile(original, to, nullptr, COPYFILE_XATTR | COPYFILE_ACL);
  ::close(original);
}

std::int64_t change_time(const struct stat& status) {
  return status.st_ctimespec.tv_sec * nanoseconds + status.st_ctimespec.tv_nsec;
}

char** environment_variables() { return *::_NSGetEnviron(); }

#endif

}  // namespace schemacheck::workspace

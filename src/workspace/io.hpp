#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace schemacheck::workspace {

/// Its message names a file and says what went wrong.
class FileError : public std::runtime_error {
 public:
  /// "cannot `action` `path`: `cause`"
  FileError(std::string_view action, std::string_view path, std::string_view cause);
  /// The cause is an `errno`.
  FileError(std::string_view action, std::string_view path, int error);
};

/// An open file, pipe or standard input (`-`). Each member throws FileError.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Appends to `bytes` until it has `size` of them or the file ends.
  void read_up_to(std::string& bytes, std::size_t size);
  /// Appends the rest, unless the whole has more than `max_bytes`.
  void read_rest(std::string& bytes, std::size_t max_bytes);

 private:
  std::size_t read_some(char* destination, std::size_t size);

  std::string path_;
  int descriptor_ = 0;
  std::size_t expected_size_ = 0;  // 0 for a pipe
  bool has_ended_ = false;
};

std::string read_file(const std::string& path, std::size_t max_bytes);

/// Throws FileError for a file of more than `max_bytes`.
void require_size_within(std::string_view path, std::size_t size, std::size_t max_bytes);

/// Writes everything, and gives 0 or the `errno` that stopped it.
int write_all(int descriptor, std::string_view bytes);

/// Throws FileError unless `path` is a regular file that may be replaced.
void require_writable(const std::string& path);

/// Makes or replaces a file in one step, keeping permissions, extended attributes and symbolic
/// links. If it throws FileError or the process is interrupted, the file is whole and nothing is
/// left over.
void write_file(const std::string& path, std::string_view bytes);

/// The same, but only if the file still has the bytes `before`.
void rewrite_file(const std::string& path, std::string_view before, std::string_view after);

}  // namespace schemacheck::workspace

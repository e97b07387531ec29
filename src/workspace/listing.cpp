#include "workspace/listing.hpp"

#include <utility>

#include "workspace/io.hpp"

namespace schemacheck::workspace {

Listing list_files(const std::vector<std::string>& paths, const WalkOptions& options,
                   std::uint32_t max_stdin_bytes, const std::string& stdin_name) {
  WalkResult found = walk(paths, options);
  Listing listing{.failures = std::move(found.errors)};
  listing.inputs.reserve(found.files.size());
  for (FoundFile& file : found.files) {
    if (file.path != "-") {
      listing.inputs.push_back({std::move(file)});
      continue;
    }
    if (!stdin_name.empty()) file.path = stdin_name;
    file.language = language_of_named(file.path);
    try {
      std::string bytes = read_file("-", max_stdin_bytes);
      listing.inputs.push_back({std::move(file), std::move(bytes)});
    } catch (const FileError& error) {
      listing.failures.emplace_back(error.what());
    }
  }
  return listing;
}

}  // namespace schemacheck::workspace

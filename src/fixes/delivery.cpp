#include "fixes/delivery.hpp"

#include "workspace/io.hpp"

namespace schemacheck::fixes {

std::vector<std::string> Edits::deliver(checker::Job& job) {
  std::vector<std::string> failures;
  if (delivery != Delivery::Write) return failures;
  std::erase_if(changes, [&](const Change& change) {
    try {
      if (is_piped(change)) {
        piped->bytes = change.after;
      } else {
        workspace::rewrite_file(change.path, change.before, change.after);
      }
      return false;
    } catch (const workspace::FileError& error) {
      failures.emplace_back(error.what());
      job.workspace().replace(change.file, change.before);
      return true;
    }
  });
  return failures;
}

}  // namespace schemacheck::fixes

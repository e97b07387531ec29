#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::index::python {

/// `import module as local`, or `from module import name as local, ...`, as it is spelt.
struct WrittenImport {
  struct Alias {
    std::string_view name;   // empty after `import module`, or `*`
    std::string_view local;  // empty if there is no `as`
  };

  unsigned level = 0;  // the dots before the module
  std::string module;
  std::vector<Alias> aliases;
};

/// Reads only the import statements of a text, and may take one in a string for real.
void scan_imports(std::string_view text, const std::function<void(const WrittenImport&)>& visit);

}  // namespace schemacheck::index::python

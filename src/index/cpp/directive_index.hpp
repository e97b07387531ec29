#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::index::cpp {

/// What can be said of a file before the project's macros are known. It may say too much.
struct DirectiveIndex {
  struct Define {
    std::string name;
    std::string rest;  // the parameters and the body

    friend bool operator==(const Define&, const Define&) = default;
  };

  std::vector<Define> defines{};
  std::vector<std::string> quoted_includes{};
  bool names_library = false;  // or has another of `library_signs`
  bool may_look_up = false;    // an operator, in the dispatcher
  bool may_fill_stub = false;
  bool names_autograd_context = false;
  bool has_directive_comments = false;

  friend bool operator==(const DirectiveIndex&, const DirectiveIndex&) = default;
};

DirectiveIndex index_directives(std::string_view text);

}  // namespace schemacheck::index::cpp

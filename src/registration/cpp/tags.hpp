#pragma once

#include "registration/definition.hpp"
#include "syntax/cpp/token.hpp"

namespace schemacheck::registration::cpp {

/// Whether an argument of `def` or `impl` gives tags or options, and not a kernel.
bool guess_is_tag_list(syntax::cpp::Tokens argument);
void read_tags(syntax::cpp::Tokens list, Definition& definition);

}  // namespace schemacheck::registration::cpp

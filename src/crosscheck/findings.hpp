#pragma once

#include <string>
#include <string_view>

#include "crosscheck/operator_index.hpp"
#include "support/finding.hpp"

namespace schemacheck::crosscheck {

/// A finding with the severity that the rule table gives `code`.
support::Finding make_finding(std::string_view code, support::FileId file, Span span,
                              std::string message);

void add_note(support::Finding& finding, Note::Kind kind, std::string message);

/// Whether the argument holds tensors and has no `!` anywhere in its type.
bool is_unmarked_tensor(Argument argument);

/// `unmarked-write` at an argument of `op`, with the guessed fix. `write` is the kernel's write.
support::Finding unmarked_write(const Operator& op, Argument argument, support::Related write);

}  // namespace schemacheck::crosscheck

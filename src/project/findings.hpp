#pragma once

#include <string>
#include <string_view>

#include "project/operator_index.hpp"
#include "report/finding.hpp"

namespace schemacheck::project {

/// A finding with the severity that the rule table gives `code`.
report::Finding make_finding(std::string_view code, report::FileId file, Span span,
                             std::string message);

void add_note(report::Finding& finding, Note::Kind kind, std::string message);

/// Whether the argument holds tensors and has no `!` anywhere in its type.
bool is_unmarked_tensor(Argument argument);

/// `unmarked-write` at an argument of `op`, with the guessed fix. `write` is the kernel's write.
report::Finding unmarked_write(const Operator& op, Argument argument, report::Related write);

}  // namespace schemacheck::project

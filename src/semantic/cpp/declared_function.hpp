#pragma once

#include <memory>

#include "semantic/cpp/symbols.hpp"

namespace schemacheck::semantic::cpp {

/// The branches that stand for those assumptions, in any file.
Branches branches_of(const std::vector<syntax::cpp::Assumption>& assumptions);

Template template_of(const Declaration& declaration);
std::unique_ptr<Function> make_function(const Symbols& symbols, const Declaration& declaration);
/// The lambda that the tokens spell, or null. Its result is unknown unless it is written.
std::unique_ptr<Function> make_lambda(const Symbols& symbols, const Context& context,
                                      Tokens tokens);

}  // namespace schemacheck::semantic::cpp

#pragma once

#include <memory>

#include "registration/cpp/symbols.hpp"

namespace schemacheck::registration::cpp {

/// The branches that stand for those assumptions, in any file.
Branches branches_of(const std::vector<syntax::cpp::Assumption>& assumptions);

std::unique_ptr<Function> make_function(const Symbols& symbols, const Declaration& declaration);
/// The lambda that the tokens spell, or null. Its result is unknown unless it is written.
std::unique_ptr<Function> make_lambda(const Symbols& symbols, const Place& place, Tokens tokens);

}  // namespace schemacheck::registration::cpp

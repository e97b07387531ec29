#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "rules/project_rule.hpp"

/// What the rules about writes and aliases share.
namespace schemacheck::detail::rules {

/// Null unless the marks are inferred from it.
const registration::MutatedArguments* marks_source(const project::Operator& op);
/// The edit that names `added` in `mutates_args`, and no longer `removed`. Either may be empty.
std::optional<Fix> rewritten(const registration::MutatedArguments& mutated,
                             std::span<const std::string_view> added, std::string_view removed);
/// Why `torch.compile` sees what the kernel does, or nothing if it does not.
std::string_view why_traced_through(const project::Operator& op, const project::Effects& effects);
/// From the type to the name.
Span typed_name(Argument argument);
void show_trail(Report& report, std::span<const project::Trail::Step> steps);

}  // namespace schemacheck::detail::rules

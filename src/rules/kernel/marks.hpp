#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "rules/project_rule.hpp"

/// What the rules about writes and aliases share.
namespace schemacheck::detail::rules {

inline constexpr const char* conversion_note =
    "`contiguous` and `to` give the tensor itself unless it needs converting";

/// Null unless the marks are inferred from it.
const registration::MutatedArguments* marks_source(const project::Operator& op);
/// The edits of `mutates_args` that add names and remove one. Neither deletes a comment.
std::optional<Fix> with_names(const registration::MutatedArguments& mutated,
                              const std::vector<std::string_view>& added);
std::optional<Fix> without_name(const registration::MutatedArguments& mutated,
                                std::string_view removed);
/// Why `torch.compile` sees what the kernel does, or nothing if it does not.
std::string_view why_traced_through(const project::Operator& op, const project::Project& project);
/// From the type to the name.
Span typed_name(Argument argument);
void show_trail(Report& report, std::span<const analysis::Trail::Step> steps);

}  // namespace schemacheck::detail::rules

#pragma once

#include <schemacheck/argument.hpp>

#include "rules/context.hpp"

/// The entry of each rule, defined in the file named after it. `validate.cpp` says when each runs.
namespace schemacheck::lint {

/// Returns whether the default is misread, which explains any other fault in it.
bool check_misread_default(Context& context, Argument argument, Value value);
void check_misread_list_size(Context& context, Argument slot);
void check_duplicate_argument(Context& context);
void check_default_type(Context& context, Argument argument, Value value);
void report_required_after_default(Context& context, Argument required, Argument defaulted);
void check_dropped_annotation(Context& context);
void check_overridden_write(Context& context, Alias alias);
void check_unbound_alias(Context& context);
void check_shared_alias(Context& context);
void check_no_effect(Context& context);
void check_none_return(Context& context);
void check_python_keyword(Context& context);

void check_aliased_return(Context& context);
void check_unsupported_mutation(Context& context);

void check_namespace_mismatch(Context& context);
void check_tag_mismatch(Context& context);

void check_prefer_symint(Context& context);
void check_output_name(Context& context);

/// All of group `native`.
void check_native(Context& context);

}  // namespace schemacheck::lint

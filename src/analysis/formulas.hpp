#pragma once

#include "analysis/engine.hpp"

/// How the engine keeps sizes and dtypes, for a domain that `follows_values`. A tensor's metadata
/// is the call that made it, which `analysis/metadata` evaluates later.
namespace schemacheck::analysis {

/// The keyword of a list that holds all the positional arguments from a spread on.
inline constexpr std::string_view spread_keyword = "*";

/// The value with no place or address in it, so that it no longer changes.
Value frozen(Engine& engine, Value value, int depth = 0);
/// A symbol that says which call gave it.
Value unknown_result(Engine& engine, const Call& call, Name type = Name::Empty);
/// The call as an `Applied` formula of those models. Null if none takes it.
Value applied_formula(Engine& engine, const models::Overloads& models, const Call& call, Name type);
/// Runs the call that a variable holds, if it was put off, since its result may have tensors.
void make_object(Engine& engine, Value place);
/// The list from one C++ iterator to another, or from a pointer on for a count.
Value items_between(Engine& engine, Value first, Value last);
/// Whether the value may be a tensor, a dtype or the like, whose method or attribute has a formula.
bool acts_as_tensor(Engine& engine, Value object, std::string_view member, bool is_attribute);
/// Whether a rank or the length of a list decides the value, so that a loop up to it is short.
bool counts_dimensions(Value value);

}  // namespace schemacheck::analysis

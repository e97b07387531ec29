#pragma once

#include "grammar/builder.hpp"

/// The grammar's actions for defaults, which PyTorch reads by the type of their argument. Each
/// leaves its result in `Builder::value`.
namespace schemacheck::grammar {

/// False for a word that is no value.
[[gnu::noinline]] bool add_named_value(Builder& builder);
[[gnu::noinline]] void add_number(Builder& builder, Group group);
[[gnu::noinline]] void add_string(Builder& builder);
/// Takes the place of a value that could not be read.
[[gnu::noinline]] void add_stand_in_value(Builder& builder);

[[gnu::noinline]] void push_element(Builder& builder);
/// These two hold a whole default against the argument's type.
[[gnu::noinline]] void finish_list_default(Builder& builder, Group group);
[[gnu::noinline]] void finish_single_default(Builder& builder);

}  // namespace schemacheck::grammar

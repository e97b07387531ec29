#pragma once

#include <cstdint>

#include "grammar/builder.hpp"

/// PyTorch's normal form for unions, of which optionals are a special case.
namespace schemacheck::grammar {

enum class UnionOutcome : std::uint8_t { Fine, OneMember, TooManyMembers, TooMuchMerging };

/// These rewrite `builder.type`, a `Union` or an `Optional` that holds its elements as written.
UnionOutcome normalise_union(Builder& builder);
UnionOutcome normalise_optional(Builder& builder);

}  // namespace schemacheck::grammar

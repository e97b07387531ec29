#pragma once

#include <cstdint>
#include <utility>

#include "grammar/builder.hpp"

/// What happens when the grammar does not find what it needs: report it once, then either read on
/// as if it were mended, or give up the current item and resume at its `,` or `)`.
namespace schemacheck::grammar {

enum class Expected : std::uint8_t {
  OperatorName,
  SecondColon,
  NamePart,
  OpenArguments,
  Type,
  OpenContainer,
  NextElement,
  CloseContainer,
  ClassPath,
  Annotation,
  ListSize,
  CloseListSize,
  ArgumentName,
  Value,
  NextValue,
  Separator,
  CloseList,
  Arrow,
  End,
  EndOfName,
};

/// Reports that `expected` is not at `start`. Returns where to read on, or null to give up.
[[gnu::noinline]] const char* recover(Builder& builder, Expected expected, const char* start);

/// Where the item that was given up ends: at a `,`, a `)`, the `->` or the end of the text.
[[gnu::noinline]] const char* skip_item(Builder& builder);

/// Whether the last repair was a missing comma, so that the list goes on without one.
inline bool take_assumed_comma(Builder& builder) {
  return builder.is_comma_assumed && std::exchange(builder.is_comma_assumed, false);
}

}  // namespace schemacheck::grammar

#pragma once

#include <cstdint>
#include <string_view>

namespace schemacheck::syntax::list {

/// How much one entry of a list looks like a schema. Shape alone decides, so broken ones count too.
enum class Shape : std::uint8_t {
  Other,
  Fragment,  // it has a schema's punctuation, as some prose has too
  Embedded,  // a schema in a line of C++ or YAML
  Schema,    // plainly one
};

Shape shape_of_entry(std::string_view entry);

}  // namespace schemacheck::syntax::list

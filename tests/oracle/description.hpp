#pragma once

#include <string>
#include <string_view>

#include <schemacheck/schema.hpp>

/// A schema's whole meaning as text, made in the same way from ours and from PyTorch's.
namespace schemacheck::oracle {

struct Description {
  std::string structure;  // every name, real and fake type, size, annotation and exact value
  std::string printed;    // `str(schema)`
};

/// What libtorch's parser makes of `text`; an empty `structure` if it refuses.
Description describe_with_torch(const std::string& text, bool allows_type_variables);

/// Whether `to_torch` gives just what libtorch's parser makes of the schema's text.
bool converts_exactly(const Schema& schema);

/// libtorch's `operator==` on two schemas that it accepts.
bool equal_in_torch(const std::string& left, const std::string& right);

}  // namespace schemacheck::oracle

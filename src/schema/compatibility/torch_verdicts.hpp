#pragma once

#include <schemacheck/schema.hpp>

/// PyTorch's two checks, holes included, without their comparison of the operators' names.
namespace schemacheck::schema::compatibility {

bool torch_backward(const Schema& before, const Schema& after);
bool torch_forward(const Schema& before, const Schema& after);

bool same_name(const Schema& before, const Schema& after);

}  // namespace schemacheck::schema::compatibility

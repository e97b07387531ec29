#pragma once

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "registration/uses.hpp"

/// What the Python functions of a backward pass do with their parameters.
namespace schemacheck::registration {

/// Of the `ctx` of autograd, also in the functions that it is handed to.
struct ContextUse {
  std::vector<Unpacking> saves;               // the arguments of each `save_for_backward`
  std::vector<Unpacking> loads;               // of `saved_tensors`
  std::set<std::string_view> set_attributes;  // or tested for
  std::vector<std::pair<std::string_view, Location>> read_attributes;
  bool escapes = false;  // so anything may be saved or set
};

ContextUse use_of_context(const Function& function, std::string_view parameter);
/// Empty if the function asks for the parameter's length, and so may serve several.
std::vector<Unpacking> unpackings_of(const Function& function, std::string_view parameter);

}  // namespace schemacheck::registration

#pragma once

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "registration/uses.hpp"

/// What the Python functions of a backward pass do with their parameters.
namespace schemacheck::registration {

/// How a function uses the `ctx` of autograd, also in the functions that it passes it to.
struct ContextUse {
  std::vector<Unpacking> saves;               // the arguments of each `save_for_backward`
  std::vector<Unpacking> loads;               // of `saved_tensors`
  std::set<std::string_view> set_attributes;  // or tested for
  std::vector<std::pair<std::string_view, Location>> read_attributes;
  bool escapes = false;  // so anything may be saved or set
};

ContextUse use_of_context(const Function& function, std::string_view parameter);
/// Each place that unpacks or indexes the parameter. There is none if the function asks for its
/// length, since it may then serve several.
std::vector<Unpacking> unpackings_of(const Function& function, std::string_view parameter);

}  // namespace schemacheck::registration

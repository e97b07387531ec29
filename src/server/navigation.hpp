#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "project/project.hpp"

/// Navigation between an operator's schema, its kernels and its callers.
namespace schemacheck::server {

using support::Location;

/// Text that names an operator.
struct Mention {
  Span span;
  std::vector<const project::Operator*> operators{};  // each overload and build that it may mean
};

/// What is at `offset` in a file with this text: a call, a definition, a binding or a bound
/// function. It has no operators if there is none.
Mention mention_at(const project::Project& project, support::FileId file, std::string_view text,
                   std::uint32_t offset);

/// The same for the name of a call that is still being typed. Failing all else, the last part of
/// `ops.name` is taken for the operator's.
Mention callee_at(const project::Project& project, support::FileId file, std::string_view text,
                  Span callee);

/// Each is sorted, with no place twice.
std::vector<Location> definitions_of(const Mention& mention);
std::vector<Location> implementations_of(const Mention& mention);
std::vector<Location> callers_of(const project::Project& project, const Mention& mention);

}  // namespace schemacheck::server

#pragma once

#include <string>

#include <vector>

#include "registration/cpp/names.hpp"

/// The macros that expand to a block of registrations, without saying so in their names.
namespace schemacheck::registration::cpp {

using Openers = std::vector<std::string>;

/// Those of the project's headers.
Openers find_openers(const Files& files);
/// Adds those that the file defines.
void add_openers(const Files& files, FileId file, Openers& openers);

}  // namespace schemacheck::registration::cpp

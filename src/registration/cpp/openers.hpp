#pragma once

#include <string>

#include <vector>

#include "registration/cpp/names.hpp"

/// The macros that expand to a block of registrations, without saying so in their names.
namespace schemacheck::registration::cpp {

using Openers = std::vector<std::string>;

/// Finds the openers that the project's headers define.
Openers find_openers(const Files& files);
/// Adds the openers that one file defines.
void add_openers(const Files& files, FileId file, Openers& openers);

}  // namespace schemacheck::registration::cpp

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registration/cpp/names.hpp"

/// The macros that expand to a block of registrations, without saying so in their names.
namespace schemacheck::registration::cpp {

using Openers = std::vector<std::string>;

bool mentions_any(std::string_view text, std::span<const std::string> openers);

/// Those of the headers that are being checked.
Openers find_openers(const Files& files);
/// Adds those that the file defines.
void add_openers(const Files& files, FileId file, Openers& openers);
/// Adds those of the headers that the file includes, if some of these are not being checked.
void add_unlisted_openers(const Files& files, FileId file, Openers& openers);

}  // namespace schemacheck::registration::cpp

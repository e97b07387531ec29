#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>

/// The calls that differ between Linux and other POSIX systems.
namespace schemacheck::workspace {

/// How many cores this process may run on.
unsigned usable_cores();

/// The descriptor of a new file that has no name and that child processes do not inherit, or -1.
int open_scratch_file();

/// Gives the open file `to` those extended attributes of `from`, such as its access list, that
/// this process may set.
void copy_extended_attributes(const std::string& from, int to);

/// When the file or its attributes last changed, in nanoseconds.
std::int64_t change_time(const struct stat& status);

/// The variables of this process, ending in a null pointer.
char** environment_variables();

}  // namespace schemacheck::workspace

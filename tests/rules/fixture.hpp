#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// A fixture is a file of small projects, each checked in memory:
///
///     === NAME EXPECTED [--OPTION=VALUE...]
///     A line that says why.
///     --- PATH
///     The file's text.
///
/// EXPECTED is `quiet` (no warning or error), `any`, or codes joined by `|`, of which one must
/// fire: on a line that ends in a comment `here`, if there is one. After `~`, a note will do. Lines
/// that start with `-|` hold the fault and `+|` its repair, which must be quiet. `{torch}` is a few
/// of PyTorch's own operators.
namespace schemacheck::test {

/// `tests/rules`.
std::filesystem::path rules_folder();
/// Empty for a missing file.
std::string read_text(const std::filesystem::path& path);

/// Holds each project to what it expects, and returns the findings as the command prints them.
std::string run_fixture(std::string_view text);

}  // namespace schemacheck::test

#pragma once

#include <vector>

#include "sources/cpp/functions.hpp"

namespace schemacheck::sources::cpp {

/// The first plain write of each tensor parameter. A parameter is followed until its name is
/// assigned or declared again.
std::vector<Write> find_writes(Tokens body, const std::vector<Declared>& parameters,
                               const Declared& returned);

}  // namespace schemacheck::sources::cpp

#pragma once

#include "settings/load.hpp"

namespace schemacheck::server {

/// Speaks the Language Server Protocol on two descriptors until the client leaves, and gives the
/// exit status.
int serve(int input, int output, const settings::Choices& choices);

}  // namespace schemacheck::server

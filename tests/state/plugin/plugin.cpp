// A plugin with its own copy of the library, which it calls before any other initialiser can run.

#include "tests/state/plugin/plugin.hpp"

#include "tests/state/transcript.hpp"

namespace schemacheck::state {
namespace {
[[gnu::init_priority(101)]] const std::string said =
    transcript(plugin_valid) + transcript(plugin_broken);
}

extern "C" [[gnu::visibility("default")]] const char* said_while_loading() { return said.c_str(); }

}  // namespace schemacheck::state

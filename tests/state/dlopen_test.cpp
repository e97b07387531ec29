#include <dlfcn.h>
#include <gtest/gtest.h>

#include "tests/state/plugin/plugin.hpp"
#include "tests/state/transcript.hpp"

namespace schemacheck::state {
namespace {

TEST(Dlopen, AStaticConstructorParses) {
  void* plugin = dlopen(SCHEMACHECK_PLUGIN, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(plugin, nullptr) << dlerror();
  const auto said = reinterpret_cast<const char* (*)()>(dlsym(plugin, "said_while_loading"));
  ASSERT_NE(said, nullptr);
  EXPECT_EQ(said(), transcript(plugin_valid) + transcript(plugin_broken));
  EXPECT_NE(std::string_view(said()).find("misread-number"), std::string_view::npos);
}

}  // namespace
}  // namespace schemacheck::state

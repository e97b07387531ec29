#pragma once

namespace schemacheck::state {

inline constexpr const char* plugin_valid = "f(float eps=0.5, int n=0x10, Device d='cpu') -> ()";
inline constexpr const char* plugin_broken = "f(Tensr x, bool b=true) -> ()";

}  // namespace schemacheck::state

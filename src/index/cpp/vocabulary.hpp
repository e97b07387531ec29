#pragma once

#include <string_view>

/// The macros of PyTorch and pybind11 that the reader knows by name.
namespace schemacheck::index::cpp {

inline constexpr std::string_view module_macro = "PYBIND11_MODULE";
inline constexpr std::string_view selective_schema_macro = "TORCH_SELECTIVE_SCHEMA";

/// Code that registers anything spells one of these, or uses a macro that does.
inline constexpr std::string_view library_signs[] = {"Library",           "TORCH_LIBRARY",
                                                     "RegisterOperators", "class_",
                                                     module_macro,        selective_schema_macro};
/// Code that looks an operator up spells one of these.
inline constexpr std::string_view look_up_signs[] = {"findSchema", "findOp", "call_dispatcher"};
/// The block of an unresolved macro is read only if it spells one of these.
inline constexpr std::string_view definition_signs[] = {"def", "include"};

/// ATen's `REGISTER_DISPATCH` has relatives for each device, and projects copy it under a prefix.
inline bool guess_fills_stub(std::string_view macro) {
  return macro.ends_with("_DISPATCH") && macro.find("REGISTER_") != std::string_view::npos;
}

/// `TORCH_LIBRARY`, its relatives, and wrappers that have it in their name.
inline bool is_library_macro(std::string_view name) {
  return name.starts_with("TORCH_LIBRARY") || name.find("_TORCH_LIBRARY") != std::string_view::npos;
}

/// Never expanded, even in a tree that has the header which defines it.
inline bool is_understood_macro(std::string_view name) {
  for (const std::string_view prefix : {"STABLE_", "MAKE_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return name == "TORCH_LIBRARY" || name == "TORCH_LIBRARY_FRAGMENT" ||
         name == "TORCH_LIBRARY_IMPL" || name == "TORCH_FN" || name == "TORCH_BOX" ||
         name == module_macro || name.starts_with("TORCH_SELECTIVE_");
}

}  // namespace schemacheck::index::cpp

# Finds what only the command needs, and sets `command_fmt` and `command_libraries`.

find_package(CLI11 2 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(schemacheck_yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
pkg_check_modules(schemacheck_utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

if(NOT SCHEMACHECK_SELF_CONTAINED)
  set(command_fmt fmt::fmt)
  set(command_libraries PkgConfig::schemacheck_yaml PkgConfig::schemacheck_utf8proc
                        tomlplusplus::tomlplusplus Iconv::Iconv)
  return()
endif()

# toml++ is header-only unless its target says otherwise, so only its folder is taken from that.
get_target_property(toml_headers tomlplusplus::tomlplusplus INTERFACE_INCLUDE_DIRECTORIES)
add_library(schemacheck_static_libraries INTERFACE IMPORTED GLOBAL)
target_include_directories(
  schemacheck_static_libraries INTERFACE ${toml_headers} ${schemacheck_yaml_INCLUDE_DIRS}
                                         ${schemacheck_utf8proc_INCLUDE_DIRS})
foreach(name IN ITEMS yaml utf8proc)
  find_library(schemacheck_${name}_archive lib${name}.a HINTS ${schemacheck_${name}_LIBDIR} REQUIRED)
  target_link_libraries(schemacheck_static_libraries INTERFACE ${schemacheck_${name}_archive})
endforeach()

set(command_fmt fmt::fmt-header-only)
set(command_libraries schemacheck_static_libraries Iconv::Iconv)

# Finds what only the code for whole projects needs. Sets `checker_libraries`, and
# `installed_checker_libraries`, which a program links together with the installed archive.

find_package(Iconv REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

add_library(schemacheck_dependencies INTERFACE IMPORTED GLOBAL)
set(checker_libraries schemacheck_dependencies nlohmann_json::nlohmann_json Iconv::Iconv)
set(installed_checker_libraries "")

function(schemacheck_use_c_library name package)
  pkg_check_modules(schemacheck_${name} REQUIRED ${package})
  if(SCHEMACHECK_EMBED_DEPENDENCIES)
    set(archive lib${name}.a)
  endif()
  find_library(schemacheck_${name}_library NAMES ${archive} ${name}
               HINTS ${schemacheck_${name}_LIBDIR} REQUIRED)
  target_include_directories(schemacheck_dependencies INTERFACE ${schemacheck_${name}_INCLUDE_DIRS})
  target_link_libraries(schemacheck_dependencies INTERFACE ${schemacheck_${name}_library})
  set(installed_checker_libraries ${installed_checker_libraries} ${name} PARENT_SCOPE)
endfunction()
schemacheck_use_c_library(yaml yaml-0.1)
schemacheck_use_c_library(utf8proc libutf8proc)

if(SCHEMACHECK_EMBED_DEPENDENCIES)
  # toml++ is header-only unless its target says otherwise, so only its folder is taken from that.
  get_target_property(toml_headers tomlplusplus::tomlplusplus INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(schemacheck_dependencies INTERFACE ${toml_headers})
else()
  list(APPEND checker_libraries tomlplusplus::tomlplusplus)
  list(APPEND installed_checker_libraries tomlplusplus)
endif()

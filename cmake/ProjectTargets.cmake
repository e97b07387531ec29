# The compiler settings that all of the project's own targets share.

if(APPLE)
  set(SCHEMACHECK_DROP_UNUSED -Wl,-dead_strip)
else()
  set(SCHEMACHECK_DROP_UNUSED -Wl,--gc-sections)
endif()

function(schemacheck_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(
    ${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                      -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-braces>)
  # When it optimises, GCC sees uninitialised reads in every moved std::string and std::optional.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  # It takes the files of a unity unit for headers, whose types should not be anonymous.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  # From 13 on, it takes a view of a view, as in `type().elements()`, for a dangling reference.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
  endif()
  # An object that does not name the checkout's folder can be cached for any checkout.
  target_compile_options(${target} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
  set_target_properties(
    ${target}
    PROPERTIES CXX_EXTENSIONS OFF
               CXX_SCAN_FOR_MODULES OFF
               CXX_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON
               UNITY_BUILD ${SCHEMACHECK_UNITY_BUILD}
               UNITY_BUILD_MODE GROUP)
  if(SCHEMACHECK_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(SCHEMACHECK_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${SCHEMACHECK_SANITIZE}
                                             -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE SCHEMACHECK_SANITIZED)
    target_link_options(${target} PUBLIC -fsanitize=${SCHEMACHECK_SANITIZE})
  endif()
endfunction()

# Adds the .cpp files of the folders, without their subfolders, as one unity group. Most of the time
# for a small unit goes into the same headers and templates, so the groups are few.
function(schemacheck_add_folders target first_folder)
  string(MAKE_C_IDENTIFIER "${first_folder}" group)
  foreach(folder IN ITEMS ${first_folder} ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# Adds each of the folders, and each folder below them, as a unity group of its own.
function(schemacheck_add_trees target)
  foreach(top IN LISTS ARGN)
    file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${top}/*.cpp")
    list(TRANSFORM folders REPLACE "/[^/]*$" "")
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
      schemacheck_add_folders(${target} ${folder})
    endforeach()
  endforeach()
endfunction()

# Exports only what `version_script` lists. Apple's linker has no such scripts, so there hidden
# visibility must do.
function(schemacheck_export_only target version_script)
  if(APPLE)
    return()
  endif()
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/${version_script}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}" LINKER:--gc-sections)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS "${script}")
endfunction()

# A library that users link. If it is shared, it exports only what `version_script` lists. Its
# `soversion` changes only when compiled programs would break.
function(schemacheck_configure_library target version_script soversion)
  schemacheck_configure_target(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    schemacheck_export_only(${target} ${version_script})
    set_target_properties(${target} PROPERTIES SOVERSION ${soversion})
  endif()
endfunction()

# A symbol that is imported from libstdc++.so can be replaced by the host's copy. One that is linked
# in and hidden cannot. Sanitizers have to replace some, so they keep the shared runtime.
function(schemacheck_embed_cxx_runtime target)
  if(APPLE OR SCHEMACHECK_SANITIZE OR NOT SCHEMACHECK_EMBED_DEPENDENCIES
     OR CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    return()
  endif()
  # It must throw, since some builds of libc++.a leave out the library for exceptions.
  include(CheckSourceCompiles)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-libstdc++)
  check_source_compiles(CXX "int main() { throw 1; }" SCHEMACHECK_HAS_STATIC_CXX_RUNTIME)
  if(SCHEMACHECK_HAS_STATIC_CXX_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++)
  else()
    message(WARNING "No static C++ runtime: ${target} will share the C++ runtime of its host")
  endif()
endfunction()

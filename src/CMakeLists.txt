find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt 8 REQUIRED)

# The library's code, shared by the C++ library, the C library and the command. It carries its own
# fmt, so that the version in a host process does not matter.
add_library(schemacheck_core OBJECT)
schemacheck_configure_target(schemacheck_core)
schemacheck_add_folders(schemacheck_core ../grammar ../grammar/advice support)
schemacheck_add_folders(schemacheck_core schema schema/compatibility)
schemacheck_add_folders(schemacheck_core rules rules/native)
set_target_properties(schemacheck_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Packing a node's fields into vector stores costs the parser more than it saves.
target_compile_options(schemacheck_core PRIVATE -fno-semantic-interposition -fno-tree-slp-vectorize)
target_include_directories(schemacheck_core PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                                   "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(schemacheck_core PRIVATE fmt::fmt-header-only Boost::headers)

add_library(schemacheck $<TARGET_OBJECTS:schemacheck_core>)
add_library(schemacheck::schemacheck ALIAS schemacheck)
schemacheck_configure_library(schemacheck exports.map)
target_link_libraries(schemacheck PUBLIC fmt::fmt)

# The C functions alone. A fuzzer links these objects and `schemacheck`.
add_library(schemacheck_c_objects OBJECT)
schemacheck_configure_target(schemacheck_c_objects)
schemacheck_add_folders(schemacheck_c_objects c_api)
set_target_properties(schemacheck_c_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(schemacheck_c_objects PRIVATE SCHEMACHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(schemacheck_c_objects PUBLIC schemacheck_core)

add_library(schemacheck_c SHARED $<TARGET_OBJECTS:schemacheck_c_objects>
                                 $<TARGET_OBJECTS:schemacheck_core>)
add_library(schemacheck::c ALIAS schemacheck_c)
schemacheck_configure_library(schemacheck_c c_api/exports.map)
set_target_properties(schemacheck_c PROPERTIES EXPORT_NAME c INTERFACE_COMPILE_FEATURES "")
schemacheck_embed_cxx_runtime(schemacheck_c)

if(NOT SCHEMACHECK_BUILD_COMMAND)
  return()
endif()

include(CommandDependencies)

# Everything of the command but its command line, so that tests and fuzzers can link it.
add_library(schemacheck_tool STATIC $<TARGET_OBJECTS:schemacheck_core>)
schemacheck_configure_target(schemacheck_tool)
schemacheck_add_folders(schemacheck_tool sources sources/cpp sources/python sources/yaml crosscheck)
schemacheck_add_trees(schemacheck_tool workspace syntax torch extract project checker)
schemacheck_add_trees(schemacheck_tool settings diff fixes report server)
target_compile_definitions(schemacheck_tool PUBLIC SCHEMACHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  schemacheck_tool
  PUBLIC schemacheck_core ${command_fmt} Threads::Threads
  PRIVATE ${command_libraries})

add_executable(schemacheck_command)
add_executable(schemacheck::command ALIAS schemacheck_command)
schemacheck_configure_target(schemacheck_command)
schemacheck_add_folders(schemacheck_command cli)
target_link_libraries(schemacheck_command PRIVATE schemacheck_tool CLI11::CLI11)
set_target_properties(
  schemacheck_command
  PROPERTIES EXPORT_NAME command
             OUTPUT_NAME schemacheck
             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(SCHEMACHECK_SELF_CONTAINED)
  target_link_options(schemacheck_command PRIVATE -static-libstdc++ -static-libgcc)
else()
  # Libraries outside the system's folders, as in a conda environment, are found after installing.
  set_target_properties(schemacheck_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

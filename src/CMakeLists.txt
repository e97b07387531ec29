find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt 8 REQUIRED)

# With a copy of fmt of our own, the version in a host process does not matter.
set(own_fmt $<IF:$<BOOL:${SCHEMACHECK_EMBED_DEPENDENCIES}>,fmt::fmt-header-only,fmt::fmt>)

# The code for one schema, which every library shares.
add_library(schemacheck_core OBJECT)
schemacheck_configure_target(schemacheck_core)
schemacheck_add_folders(schemacheck_core ../grammar ../grammar/advice support)
schemacheck_add_folders(schemacheck_core schema schema/compatibility)
schemacheck_add_folders(schemacheck_core display)
include(RuleTable)
schemacheck_add_rules(schemacheck_core project_rules)
set_target_properties(schemacheck_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Packing a node's fields into vector stores costs the parser more than it saves.
target_compile_options(schemacheck_core PRIVATE -fno-semantic-interposition -fno-tree-slp-vectorize)
# With a section for each function, a program carries only what it calls.
target_compile_options(schemacheck_core PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(schemacheck_core PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                                   "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(schemacheck_core PRIVATE ${own_fmt} Boost::headers)

add_library(schemacheck $<TARGET_OBJECTS:schemacheck_core>)
add_library(schemacheck::schemacheck ALIAS schemacheck)
schemacheck_configure_library(schemacheck exports.map 0.2)
target_link_libraries(schemacheck PUBLIC fmt::fmt)
if(NOT BUILD_SHARED_LIBS)
  target_link_options(schemacheck INTERFACE ${SCHEMACHECK_DROP_UNUSED})
endif()

if(SCHEMACHECK_BUILD_CHECKER OR SCHEMACHECK_BUILD_COMMAND OR SCHEMACHECK_PYTHON)
  include(CheckerDependencies)

  # The code for whole projects, with the core. Users see the part that checker.hpp declares.
  add_library(schemacheck_tool STATIC $<TARGET_OBJECTS:schemacheck_core>)
  add_library(schemacheck::checker ALIAS schemacheck_tool)
  schemacheck_configure_target(schemacheck_tool)
  schemacheck_add_trees(schemacheck_tool workspace syntax torch index models semantic ir analysis registration project checker api)
  schemacheck_add_trees(schemacheck_tool settings diff fixes report server)
  target_sources(schemacheck_tool PRIVATE ${project_rules})
  include(BuiltInModels)
  schemacheck_embed_models(schemacheck_tool)
  set_target_properties(
    schemacheck_tool PROPERTIES EXPORT_NAME checker OUTPUT_NAME schemacheck_checker
                                POSITION_INDEPENDENT_CODE ON)
  target_compile_options(schemacheck_tool PRIVATE -fno-semantic-interposition)
  # At -O3, GCC 12 sees overflows in correct uses of std::vector and std::string. It still says so.
  set(doubtful -Wno-error=array-bounds -Wno-error=restrict -Wno-error=stringop-overflow)
  # It cannot tell that a small vector's own storage is copied only while the items fit into it.
  list(APPEND doubtful -Wno-stringop-overread)
  target_compile_options(schemacheck_tool PRIVATE "$<$<CXX_COMPILER_ID:GNU>:${doubtful}>")
  target_link_libraries(
    schemacheck_tool
    PUBLIC "$<BUILD_INTERFACE:schemacheck_core;Threads::Threads>"
           $<INSTALL_INTERFACE:schemacheck::checker_needs>
    PRIVATE "$<BUILD_INTERFACE:${own_fmt};${checker_libraries}>"
            "$<INSTALL_INTERFACE:${installed_checker_libraries}>")
else()
  # CMake has no hook for a missing target, but it prints the name of one.
  add_library(schemacheck::checker INTERFACE IMPORTED GLOBAL)
  target_link_libraries(schemacheck::checker
                        INTERFACE "schemacheck::checker needs SCHEMACHECK_BUILD_CHECKER=ON")
endif()

# The C functions alone. A fuzzer links these objects and the C++ libraries.
add_library(schemacheck_c_objects OBJECT)
schemacheck_configure_target(schemacheck_c_objects)
if(TARGET schemacheck_tool)
  schemacheck_add_folders(schemacheck_c_objects c_api c_api/project)
else()
  schemacheck_add_folders(schemacheck_c_objects c_api)
endif()
set_target_properties(schemacheck_c_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(schemacheck_c_objects PUBLIC schemacheck_core)

add_library(schemacheck_c SHARED $<TARGET_OBJECTS:schemacheck_c_objects>
                                 $<TARGET_OBJECTS:schemacheck_core>)
add_library(schemacheck::c ALIAS schemacheck_c)
schemacheck_configure_library(schemacheck_c c_api/exports.map 0.1)
set_target_properties(schemacheck_c PROPERTIES EXPORT_NAME c INTERFACE_COMPILE_FEATURES "")
target_link_libraries(schemacheck_c PRIVATE $<TARGET_NAME_IF_EXISTS:schemacheck_tool> ${own_fmt})
schemacheck_embed_cxx_runtime(schemacheck_c)

# A parent project builds only the libraries that it links.
foreach(target IN ITEMS schemacheck_core schemacheck schemacheck_tool schemacheck_c_objects schemacheck_c)
  if(TARGET ${target} AND NOT PROJECT_IS_TOP_LEVEL AND NOT SCHEMACHECK_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

if(SKBUILD OR SCHEMACHECK_PYTHON)
  add_subdirectory(python)
endif()

if(NOT SCHEMACHECK_BUILD_COMMAND)
  return()
endif()

find_package(CLI11 2 REQUIRED)
add_executable(schemacheck_command)
add_executable(schemacheck::command ALIAS schemacheck_command)
schemacheck_configure_target(schemacheck_command)
schemacheck_add_folders(schemacheck_command cli)
target_link_libraries(schemacheck_command PRIVATE schemacheck_tool ${own_fmt} CLI11::CLI11)
set_target_properties(
  schemacheck_command
  PROPERTIES EXPORT_NAME command
             OUTPUT_NAME schemacheck
             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(SCHEMACHECK_SELF_CONTAINED)
  target_link_options(schemacheck_command PRIVATE "$<$<PLATFORM_ID:Linux>:-static-libstdc++;-static-libgcc>")
else()
  # Libraries outside the system's folders, as in a conda environment, are found after installing.
  set_target_properties(schemacheck_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

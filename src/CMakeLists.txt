find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt 8 REQUIRED)

# The library's code, shared by the C++ library, the C library and the command.
add_library(schemacheck_core OBJECT)
schemacheck_configure_target(schemacheck_core)
schemacheck_add_folders(schemacheck_core ../grammar ../grammar/advice support model rules
                        rules/native compatibility calls)
set_target_properties(schemacheck_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(schemacheck_core PRIVATE -fno-semantic-interposition)
target_include_directories(schemacheck_core PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                                   "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(schemacheck_core PUBLIC fmt::fmt PRIVATE Boost::headers)

add_library(schemacheck $<TARGET_OBJECTS:schemacheck_core>)
add_library(schemacheck::schemacheck ALIAS schemacheck)
schemacheck_configure_target(schemacheck)
target_include_directories(schemacheck PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(schemacheck PUBLIC fmt::fmt)

if(NOT SCHEMACHECK_BUILD_COMMAND)
  return()
endif()

find_package(CLI11 2 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

# Everything of the command but its command line, so that tests and fuzzers can link it.
add_library(schemacheck_tool STATIC $<TARGET_OBJECTS:schemacheck_core>)
schemacheck_configure_target(schemacheck_tool)
schemacheck_add_folders(schemacheck_tool files sources sources/cpp sources/python sources/yaml
                        project check diff fixes report settings)
target_compile_definitions(schemacheck_tool PUBLIC SCHEMACHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  schemacheck_tool
  PUBLIC schemacheck_core Threads::Threads
  PRIVATE PkgConfig::yaml PkgConfig::utf8proc tomlplusplus::tomlplusplus)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/cli/main.cpp")
add_executable(schemacheck_command)
schemacheck_configure_target(schemacheck_command)
schemacheck_add_folders(schemacheck_command cli)
target_link_libraries(schemacheck_command PRIVATE schemacheck_tool CLI11::CLI11)
set_target_properties(schemacheck_command PROPERTIES OUTPUT_NAME schemacheck
                                                     RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

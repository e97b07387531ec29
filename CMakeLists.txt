cmake_minimum_required(VERSION 3.22)
file(STRINGS include/schemacheck/version.h version REGEX "^#define SCHEMACHECK_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/schemacheck/version.h)
project(
  schemacheck
  VERSION ${version}
  DESCRIPTION "Parses, validates and compares PyTorch operator schemas"
  LANGUAGES C CXX)

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

option(SCHEMACHECK_BUILD_COMMAND "Build the schemacheck command" ${PROJECT_IS_TOP_LEVEL})
option(SCHEMACHECK_BUILD_CHECKER "Build the library for whole projects, even without the command"
       ${PROJECT_IS_TOP_LEVEL})
option(SCHEMACHECK_SELF_CONTAINED "Link the command with no shared library but the C library" OFF)
option(SCHEMACHECK_INSTALL "Define the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SCHEMACHECK_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(SCHEMACHECK_BUILD_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
option(SCHEMACHECK_UNITY_BUILD "Compile the sources in a few large units" ON)
option(SCHEMACHECK_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(SCHEMACHECK_PYTHON "" CACHE FILEPATH "A Python with nanobind, for which to build the package")
set(SCHEMACHECK_SANITIZE "" CACHE STRING "Sanitizers for all code, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Distributions and sanitizers build with the type None, and want the system's shared libraries.
if(SCHEMACHECK_SELF_CONTAINED OR NOT CMAKE_BUILD_TYPE STREQUAL "None")
  set(SCHEMACHECK_EMBED_DEPENDENCIES ON)
else()
  set(SCHEMACHECK_EMBED_DEPENDENCIES OFF)
endif()

include(ProjectTargets)
include(SchemacheckCheckTarget)

add_subdirectory(src)

if(SCHEMACHECK_INSTALL)
  include(InstallRules)
endif()

# A parent project gets none of what follows, whatever its own BUILD_TESTING says.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(BUILD_TESTING "Build the tests" ON)
set(SCHEMACHECK_TORCH_PREFIX "$ENV{SCHEMACHECK_TORCH_PREFIX}"
    CACHE PATH "A conda prefix with PyTorch, the peer of tests, benchmarks and fuzzers")

if(SCHEMACHECK_INSTALL AND NOT SKBUILD)
  include(Packages)
endif()

if(BUILD_TESTING OR SCHEMACHECK_BUILD_FUZZERS OR SCHEMACHECK_BUILD_BENCHMARKS)
  include(TorchPeer)
endif()

if(TARGET torch_peer AND (BUILD_TESTING OR SCHEMACHECK_BUILD_FUZZERS))
  add_subdirectory(tests/oracle)
endif()

if(SCHEMACHECK_BUILD_COMMAND AND (BUILD_TESTING OR SCHEMACHECK_BUILD_FUZZERS))
  add_subdirectory(fuzz)
endif()

if(SCHEMACHECK_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(BUILD_TESTING)
  if(NOT SCHEMACHECK_BUILD_COMMAND)
    message(FATAL_ERROR "The tests need the command: set SCHEMACHECK_BUILD_COMMAND=ON or BUILD_TESTING=OFF")
  endif()
  enable_testing()
  include(TestToolchain)
  add_subdirectory(tests)
endif()

cmake_minimum_required(VERSION 3.22)
project(
  schemacheck
  VERSION 0.1.0
  DESCRIPTION "Parses, validates and compares PyTorch operator schemas"
  LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

option(SCHEMACHECK_BUILD_COMMAND "Build the schemacheck command" ON)
option(SCHEMACHECK_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(SCHEMACHECK_BUILD_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
option(SCHEMACHECK_UNITY_BUILD "Compile each source folder as one unit" ON)
option(SCHEMACHECK_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(SCHEMACHECK_SANITIZE "" CACHE STRING "Sanitizers for all code, such as address,undefined")
set(SCHEMACHECK_TORCH_PREFIX "$ENV{SCHEMACHECK_TORCH_PREFIX}"
    CACHE PATH "A conda prefix with PyTorch, the peer of tests, benchmarks and fuzzers")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(GNUInstallDirs)
include(ProjectTargets)
include(TorchPeer)

add_subdirectory(src)

if(TARGET torch_peer AND (BUILD_TESTING OR SCHEMACHECK_BUILD_FUZZERS))
  add_subdirectory(tests/oracle)
endif()

if(SCHEMACHECK_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

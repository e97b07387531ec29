# A user's project. It takes schemacheck from GIT_URL if that is set, or else as installed.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
include(CTest)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(schemacheck GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(schemacheck)
else()
  find_package(schemacheck 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE schemacheck::schemacheck)

if(CHECK)
  add_library(operators OBJECT EXCLUDE_FROM_ALL)
  schemacheck_check_target(operators SOURCES ops.txt OPTIONS --deny-warnings)
  target_sources(operators PRIVATE "$<$<BOOL:1>:my ops.cpp>" "${PROJECT_SOURCE_DIR}/ops.hpp"
                                   CMakeLists.txt)
endif()

find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

set(SCHEMACHECK_REFERENCE_DATA "${PROJECT_SOURCE_DIR}/../shared"
    CACHE PATH "A folder with registries/ and cases/; the tests that read it skip without it")

option(SCHEMACHECK_PROPERTY_TESTS "Build the test files that use RapidCheck" ON)
if(SCHEMACHECK_PROPERTY_TESTS)
  find_package(rapidcheck REQUIRED)
else()
  file(GLOB files */*.cpp)
  foreach(file IN LISTS files)
    file(STRINGS "${file}" uses REGEX "^#include <rapidcheck")
    if(uses)
      set_source_files_properties("${file}" PROPERTIES HEADER_FILE_ONLY ON)
    endif()
  endforeach()
endif()

add_subdirectory(probe)

# Each folder of *_test.cpp files is one GoogleTest program.
file(GLOB cpp_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM cpp_tests REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  add_executable(${folder}_tests)
  schemacheck_configure_target(${folder}_tests)
  schemacheck_add_folders(${folder}_tests ${folder})
  # Test bodies gain nothing from optimisation, and take several times as long to compile with it.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE schemacheck_tool fmt::fmt GTest::gtest_main
                                                $<TARGET_NAME_IF_EXISTS:rapidcheck>)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX "${folder}."
                       PROPERTIES LABELS unit ENVIRONMENT "SCHEMACHECK_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()

# Each test_*.py is one test of the built command. Those in peer/ run in the peer's Python.
file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
if(SCHEMACHECK_SANITIZE)
  # These examine the allocator and the globals, both of which a sanitizer changes.
  list(FILTER python_tests EXCLUDE REGEX "test_(allocations|binary)\\.py$")
  # A sanitizer cannot be loaded into a Python that has none.
  list(FILTER python_tests EXCLUDE REGEX "package")
endif()
if(SCHEMACHECK_SANITIZE OR NOT SCHEMACHECK_EMBED_DEPENDENCIES)
  # These examine the C library as it is shipped: optimised, and sharing no C++ code with its host.
  list(FILTER python_tests EXCLUDE REGEX "test_(boundary|c_library|stack)\\.py$")
endif()
foreach(script IN LISTS python_tests)
  string(REGEX MATCH "^(.*)/test_(.*)\\.py$" matched "${script}")
  set(folder "${CMAKE_MATCH_1}")
  set(name "${folder}.${CMAKE_MATCH_2}")
  set(python "${Python3_EXECUTABLE}")
  if(folder STREQUAL "peer" AND SCHEMACHECK_TORCH_PYTHON)
    set(python "${SCHEMACHECK_TORCH_PYTHON}")
  endif()
  if((folder STREQUAL "package" OR name STREQUAL "install.wheel") AND SCHEMACHECK_PYTHON)
    set(python "${SCHEMACHECK_PYTHON}")
  endif()
  # The install routes compile the product several times, so they run only with `ctest -C Routes`.
  set(on_request "")
  if(folder STREQUAL "install")
    set(on_request CONFIGURATIONS Routes)
  endif()
  add_test(NAME ${name} COMMAND "${python}" "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${on_request})
  set(environment
      "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${PROJECT_BINARY_DIR}/python"
      "PYTHONDONTWRITEBYTECODE=1"
      "SCHEMACHECK_BUILD_DIR=${PROJECT_BINARY_DIR}"
      "SCHEMACHECK_PYTHON=${SCHEMACHECK_PYTHON}"
      "SCHEMACHECK_REFERENCE_DATA=${SCHEMACHECK_REFERENCE_DATA}"
      "SCHEMACHECK_SANITIZE=${SCHEMACHECK_SANITIZE}"
      "SCHEMACHECK_TORCH_PREFIX=${SCHEMACHECK_TORCH_PREFIX}")
  set_tests_properties(${name} PROPERTIES LABELS ${folder} SKIP_RETURN_CODE 77
                                          ENVIRONMENT "${environment}")
endforeach()

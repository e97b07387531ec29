# With SCHEMACHECK_BUILD_FUZZERS each fuzz_* program is a libFuzzer target. Without it the same
# program only replays the files that it is given, which is how the ordinary tests use it.

find_package(nlohmann_json 3 REQUIRED)

add_library(fuzz_support STATIC)
schemacheck_configure_target(fuzz_support)
schemacheck_add_folders(fuzz_support support)
target_include_directories(fuzz_support PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(fuzz_support PUBLIC schemacheck)

add_library(fuzz_checks STATIC json.cpp)
schemacheck_configure_target(fuzz_checks)
schemacheck_add_folders(fuzz_checks checks)
schemacheck_add_folders(fuzz_checks c_api)
target_link_libraries(fuzz_checks PUBLIC fuzz_support schemacheck_tool
                                  PRIVATE nlohmann_json::nlohmann_json)
# The JSON parser judges our output and is not itself under test.
set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

if(SCHEMACHECK_BUILD_FUZZERS)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "SCHEMACHECK_BUILD_FUZZERS needs Clang, for libFuzzer")
  endif()
  # Tracing comparisons would slow every run, and the dictionary already has the words.
  foreach(library IN ITEMS schemacheck_core schemacheck_c_objects schemacheck_tool)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link
                                              -fno-sanitize-coverage=trace-cmp -D_GLIBCXX_ASSERTIONS)
  endforeach()
  # libFuzzer reads every counter after each input, so a target links only the code that it can reach.
  foreach(library IN ITEMS schemacheck_core schemacheck_c_objects schemacheck_tool fuzz_checks)
    target_compile_options(${library} PRIVATE -ffunction-sections -fdata-sections
                                              -fsanitize-address-globals-dead-stripping
                                              -Wno-unused-command-line-argument)
  endforeach()
else()
  add_library(fuzz_replay OBJECT replay.cpp)
  schemacheck_configure_target(fuzz_replay)
  target_compile_options(fuzz_support PRIVATE -O0)
  target_compile_options(fuzz_checks PRIVATE -O0)
endif()

add_custom_target(fuzzers)

# An optional third argument names the function of `Mutator` that replaces libFuzzer's mutation.
function(add_fuzz_target name library)
  add_executable(fuzz_${name} entry.cpp)
  schemacheck_configure_target(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_CHECK=check_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${library})
  if(NOT SCHEMACHECK_BUILD_FUZZERS)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
  else()
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--gc-sections)
    if(ARGN)
      target_compile_definitions(fuzz_${name} PRIVATE FUZZ_MUTATE=${ARGN})
    endif()
  endif()
  add_dependencies(fuzzers fuzz_${name})
endfunction()

add_fuzz_target(parse fuzz_checks schema_input)
add_fuzz_target(fixes fuzz_checks schema_input)
add_fuzz_target(sources fuzz_checks files_input)
add_fuzz_target(python fuzz_checks)
add_fuzz_target(cpp fuzz_checks files_input)
add_fuzz_target(project fuzz_checks)
add_fuzz_target(bodies fuzz_checks)
add_fuzz_target(results fuzz_checks)
add_fuzz_target(models fuzz_checks)
add_fuzz_target(settings fuzz_checks)
add_fuzz_target(baseline fuzz_checks)
add_fuzz_target(server fuzz_checks)
add_fuzz_target(diff fuzz_checks files_input)
add_fuzz_target(c_api fuzz_checks schema_input)
target_link_libraries(fuzz_c_api PRIVATE schemacheck_c_objects)
if(TARGET torch_oracle)
  add_fuzz_target(differential torch_oracle schema_input)
  target_sources(fuzz_differential PRIVATE differential.cpp)
endif()

# Small programs through which the Python tests reach the library.
function(add_probe name library)
  add_executable(${name} ${name}.cpp)
  schemacheck_configure_target(${name})
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

add_probe(parse_probe schemacheck)
add_probe(locale_probe schemacheck)
if(NOT SCHEMACHECK_SANITIZE) # a sanitizer replaces the allocator itself
  add_probe(allocation_probe schemacheck)
  target_sources(allocation_probe PRIVATE "${PROJECT_SOURCE_DIR}/bench/allocation_counter.cpp")
endif()
if(TARGET torch_oracle)
  add_probe(agreement_probe torch_oracle)
endif()

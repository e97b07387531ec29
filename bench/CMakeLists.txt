find_package(benchmark REQUIRED)

add_executable(schemacheck_bench allocation_counter.cpp corpus.cpp main.cpp token_floor.cpp)
schemacheck_configure_target(schemacheck_bench)
target_include_directories(schemacheck_bench PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(schemacheck_bench PRIVATE schemacheck benchmark::benchmark)
set_target_properties(schemacheck_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(TARGET torch_peer)
  target_sources(schemacheck_bench PRIVATE libtorch_peer.cpp)
  target_compile_definitions(schemacheck_bench PRIVATE SCHEMACHECK_HAS_PEER)
  target_link_libraries(schemacheck_bench PRIVATE torch_peer)
endif()

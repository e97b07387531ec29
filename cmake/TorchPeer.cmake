# Finds the real PyTorch that tests, benchmarks and fuzzers compare against. The product never
# links it. Defines `torch_peer` and SCHEMACHECK_TORCH_PYTHON when SCHEMACHECK_TORCH_PREFIX is set.

if(NOT SCHEMACHECK_TORCH_PREFIX)
  return()
endif()
if(NOT EXISTS "${SCHEMACHECK_TORCH_PREFIX}/lib/libtorch_cpu.so")
  message(FATAL_ERROR "SCHEMACHECK_TORCH_PREFIX has no lib/libtorch_cpu.so: ${SCHEMACHECK_TORCH_PREFIX}")
endif()

set(SCHEMACHECK_TORCH_PYTHON "${SCHEMACHECK_TORCH_PREFIX}/bin/python")
add_library(torch_peer INTERFACE)
# The prefix has its own fmt and other headers, which must stay behind the system's.
target_compile_options(torch_peer INTERFACE "SHELL:-idirafter ${SCHEMACHECK_TORCH_PREFIX}/include")
target_link_directories(torch_peer INTERFACE "${SCHEMACHECK_TORCH_PREFIX}/lib")
target_link_libraries(torch_peer INTERFACE torch_cpu c10)

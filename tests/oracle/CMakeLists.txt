# Compares the library with libtorch in one process, for the peer tests and the differential fuzzer.
add_library(torch_oracle STATIC agreement.cpp torch_description.cpp)
schemacheck_configure_target(torch_oracle)
# As libtorch itself is built: a debug assertion in its headers refuses `Device x="cpu:200"`.
set_source_files_properties(torch_description.cpp PROPERTIES COMPILE_OPTIONS
                                                             "-O0;-DNDEBUG;-fno-sanitize=all")
target_include_directories(torch_oracle PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(torch_oracle PUBLIC schemacheck torch_peer)

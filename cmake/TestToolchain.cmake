# Tells the Python tests that compile programs of their own how this build was made.

find_package(fmt REQUIRED)
set(sanitize "$<$<BOOL:${SCHEMACHECK_SANITIZE}>:-fsanitize=${SCHEMACHECK_SANITIZE}>")
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/toolchain.txt" CONTENT
"version=${PROJECT_VERSION}
cmake=${CMAKE_COMMAND}
cc=${CMAKE_C_COMPILER}
cxx=${CMAKE_CXX_COMPILER}
c_flags=${CMAKE_C_FLAGS} ${sanitize}
cxx_flags=${CMAKE_CXX_FLAGS} ${sanitize}
fmt_headers=$<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>
cxx_library=$<TARGET_FILE:schemacheck>
c_library=$<TARGET_FILE:schemacheck_c>
")

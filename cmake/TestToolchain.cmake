# Tells the Python tests that compile programs of their own how this build was made.

find_package(fmt REQUIRED)
if(SCHEMACHECK_SANITIZE)
  set(sanitize "-fsanitize=${SCHEMACHECK_SANITIZE}")
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    set(sanitize_c "-fsanitize-link-c++-runtime -Wl,--no-as-needed,-lstdc++")
  endif()
endif()
set(checker_needs ${schemacheck_yaml_library} ${schemacheck_utf8proc_library} -pthread)
if(NOT SCHEMACHECK_EMBED_DEPENDENCIES)
  list(APPEND checker_needs -ltomlplusplus)
endif()
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/toolchain.txt" CONTENT
"version=${PROJECT_VERSION}
cmake=${CMAKE_COMMAND}
launcher=${CMAKE_CXX_COMPILER_LAUNCHER}
cc=${CMAKE_C_COMPILER}
cxx=${CMAKE_CXX_COMPILER}
c_flags=${CMAKE_C_FLAGS} ${sanitize} ${sanitize_c}
cxx_flags=${CMAKE_CXX_FLAGS} ${sanitize}
fmt_headers=$<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>
fmt_library=$<TARGET_FILE:fmt::fmt>
checker_library=$<TARGET_FILE:schemacheck_tool>
checker_needs=${checker_needs}
cxx_library=$<TARGET_FILE:schemacheck>
c_library=$<TARGET_FILE:schemacheck_c>
")

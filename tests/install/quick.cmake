# A toolchain file that lets the routes which compile the product share their objects. ccache
# compares preprocessed text, so that text must name no folder and have one form of fmt. It would
# drop a plain -P, and would restore dependency files that name another route's folder.
set(CMAKE_CXX_COMPILER_LAUNCHER ccache)
set(CMAKE_CXX_FLAGS "-O0 -DNDEBUG -Xclang -P -UFMT_SHARED -DFMT_HEADER_ONLY=1" CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE "" CACHE STRING "")
set(CMAKE_DEPENDS_USE_COMPILER OFF)

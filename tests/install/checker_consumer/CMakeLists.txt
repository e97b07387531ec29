# A user's project that checks other projects.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

find_package(schemacheck REQUIRED COMPONENTS checker)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE schemacheck::checker)

# A user's project with no C++ compiler.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

find_package(schemacheck REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE schemacheck::c)

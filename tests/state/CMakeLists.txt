add_library(state_plugin MODULE plugin/plugin.cpp)
schemacheck_configure_target(state_plugin)
target_compile_options(state_plugin PRIVATE -O0)
target_include_directories(state_plugin PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(state_plugin PRIVATE schemacheck)

add_dependencies(state_tests state_plugin)
target_compile_definitions(state_tests PRIVATE SCHEMACHECK_PLUGIN="$<TARGET_FILE:state_plugin>")
target_link_libraries(state_tests PRIVATE ${CMAKE_DL_LIBS})

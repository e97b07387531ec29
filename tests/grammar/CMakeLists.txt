target_compile_definitions(grammar_tests PRIVATE SCHEMACHECK_GRAMMAR_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

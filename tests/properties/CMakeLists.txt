target_link_libraries(properties_tests PRIVATE fuzz_support)
target_compile_definitions(properties_tests
                           PRIVATE SCHEMACHECK_EBNF="${PROJECT_SOURCE_DIR}/grammar/schema.ebnf")

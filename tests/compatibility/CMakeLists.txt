# Lets peer/test_binding.py reach `bind_call`.
add_executable(bind_driver driver/bind_driver.cpp)
schemacheck_configure_target(bind_driver)
target_compile_options(bind_driver PRIVATE -O0)
target_link_libraries(bind_driver PRIVATE schemacheck)

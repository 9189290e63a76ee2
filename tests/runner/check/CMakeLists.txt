cukiln_test_program(check)
target_link_libraries(check_test PRIVATE cukiln_runner)
target_compile_definitions(check_test PRIVATE KERNELS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
add_test(NAME check COMMAND check_test)

cukiln_command_tests(check)

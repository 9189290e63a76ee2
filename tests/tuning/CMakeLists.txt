cukiln_test_program(tuning)
target_compile_definitions(tuning_test PRIVATE TUNING_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME tuning COMMAND tuning_test)

cukiln_test_program(runner)
target_link_libraries(runner_test PRIVATE cukiln_runner)
target_compile_definitions(runner_test PRIVATE GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/golden")
add_test(NAME runner COMMAND runner_test)

add_executable(npy_copy npy_copy.cpp)
target_link_libraries(npy_copy PRIVATE cukiln_runner)
add_executable(count_mismatches count_mismatches.cpp)
target_include_directories(count_mismatches PRIVATE ${PROJECT_SOURCE_DIR}/src)
add_executable(print_tuned print_tuned.cpp)
target_link_libraries(print_tuned PRIVATE cukiln::cukiln)

function(cukiln_command_tests prefix)
  cukiln_unittest_suites(${prefix} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/runner
    CUKILN=$<TARGET_FILE:cukiln_cli> FAKE_DRIVER_DIR=$<TARGET_FILE_DIR:cukiln_fake_driver>
    HAS_HIREDIS=$<BOOL:${CUKILN_HIREDIS_INCLUDE_DIR}>)
endfunction()

cukiln_command_tests(runner)
add_subdirectory(check)

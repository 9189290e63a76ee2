cukiln_test_program(check)
target_link_libraries(check_test PRIVATE cukiln_runner)
target_compile_definitions(check_test PRIVATE KERNELS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
add_test(NAME check COMMAND check_test)

foreach(name cli gpu)
  add_test(NAME check_${name} COMMAND ${Python3_EXECUTABLE} -B -m unittest -v ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST check_${name} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/runner
    CUKILN=$<TARGET_FILE:cukiln_cli> FAKE_DRIVER_DIR=$<TARGET_FILE_DIR:cukiln_fake_driver>)
endforeach()
set_tests_properties(check_gpu PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no GPU to test on")

cukiln_test_program(runner)
target_link_libraries(runner_test PRIVATE cukiln_runner)
target_compile_definitions(runner_test PRIVATE GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/golden")
add_test(NAME runner COMMAND runner_test)

add_executable(npy_copy npy_copy.cpp)
target_link_libraries(npy_copy PRIVATE cukiln_runner)
add_executable(print_tuned print_tuned.cpp)
target_link_libraries(print_tuned PRIVATE cukiln::cukiln)

foreach(name cli formats ship tune shards gpu gpu_launches gpu_shards)
  add_test(NAME runner_${name} COMMAND ${Python3_EXECUTABLE} -B -m unittest -v ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST runner_${name} PROPERTY ENVIRONMENT
    CUKILN=$<TARGET_FILE:cukiln_cli> FAKE_DRIVER_DIR=$<TARGET_FILE_DIR:cukiln_fake_driver>
    HAS_HIREDIS=$<BOOL:${CUKILN_HIREDIS_INCLUDE_DIR}>)
endforeach()
set_tests_properties(runner_gpu runner_gpu_launches runner_gpu_shards
  PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no GPU to test on")

add_subdirectory(check)

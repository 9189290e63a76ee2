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

# Adds each `*_test.py` of the calling folder. One whose name starts with `gpu` needs a GPU.
function(cukiln_command_tests prefix)
  file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.py)
  list(TRANSFORM suites REPLACE _test.py$ "")
  foreach(suite ${suites})
    set(name ${prefix}_${suite})
    set(command ${Python3_EXECUTABLE} -B -m unittest -v ${suite}_test)
    if(suite MATCHES ^gpu)
      add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/common/gpu_suite.sh ${command})
      set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
    else()
      add_test(NAME ${name} COMMAND ${command})
    endif()
    set_tests_properties(${name} PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST ${name} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/runner
      CUKILN=$<TARGET_FILE:cukiln_cli> FAKE_DRIVER_DIR=$<TARGET_FILE_DIR:cukiln_fake_driver>
      HAS_HIREDIS=$<BOOL:${CUKILN_HIREDIS_INCLUDE_DIR}>)
  endforeach()
endfunction()

cukiln_command_tests(runner)
add_subdirectory(check)

cukiln_test_program(request)
add_test(NAME request COMMAND request_test)

add_test(NAME request_options COMMAND ${Python3_EXECUTABLE} -B -m unittest -v options_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST request_options PROPERTY ENVIRONMENT
  CUKILN=$<TARGET_FILE:cukiln_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/runner)

cukiln_test_program(gpu)
add_test(NAME gpu COMMAND ${PROJECT_SOURCE_DIR}/tests/common/gpu_suite.sh $<TARGET_FILE:gpu_test>)
# It measures the free memory of the whole GPU.
set_tests_properties(gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON)

# One suite, run twice. Only a real GPU can say anything about the values that kernels compute.
cukiln_test_program(contract)
add_dependencies(contract_test cukiln_fake_driver cukiln_cli)
set_source_files_properties(job_capture_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS CUKILN_COMMAND="$<TARGET_FILE:cukiln_cli>")

add_test(NAME contract_on_fake COMMAND contract_test)
set_tests_properties(contract_on_fake PROPERTIES ENVIRONMENT_MODIFICATION
  "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:cukiln_fake_driver>;CUKILN_REQUIRE_GPU=set:1")

add_test(NAME contract_on_gpu
  COMMAND ${PROJECT_SOURCE_DIR}/tests/common/gpu_suite.sh $<TARGET_FILE:contract_test>)
set_tests_properties(contract_on_gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)

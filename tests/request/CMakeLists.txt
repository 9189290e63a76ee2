cukiln_test_program(request)
add_test(NAME request COMMAND request_test)

cukiln_test_program(worker)
add_test(NAME worker COMMAND worker_test)

cukiln_test_program(compile)
add_test(NAME compile COMMAND compile_test)

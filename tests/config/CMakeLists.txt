cukiln_test_program(config)
add_test(NAME config COMMAND config_test)

cukiln_test_program(cache)
target_compile_definitions(cache_test PRIVATE GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/golden")
add_test(NAME cache COMMAND cache_test)

add_executable(cache_faults cache_faults.cpp)
target_link_libraries(cache_faults PRIVATE cukiln::cukiln)
add_test(NAME cache_faults COMMAND cache_faults ${CMAKE_CURRENT_BINARY_DIR}/faults 250 1)

set(private_cache CUKILN_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

cukiln_test_program(capi)
add_dependencies(capi_test cukiln_fake_driver)
cukiln_embed(capi_test NAME saxpy_files
  FILES ../../examples/embedding/kernels/saxpy.cu ../../examples/embedding/kernels/indexing.cuh)
target_compile_definitions(capi_test PRIVATE
  PACK_FOLDER="${PROJECT_SOURCE_DIR}/tests/runner/golden/packed")
add_test(NAME capi COMMAND capi_test)
set_tests_properties(capi PROPERTIES ENVIRONMENT ${private_cache}
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:cukiln_fake_driver>)

function(cukiln_embedding_example name)
  add_test(NAME embedding_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu_example.sh ${ARGN})
  set_tests_properties(embedding_${name} PROPERTIES
    ENVIRONMENT ${private_cache} LABELS gpu SKIP_RETURN_CODE 77)
endfunction()

cukiln_embedding_example(c_program $<TARGET_FILE:c_program>)
if(TARGET runtime_app)
  cukiln_embedding_example(runtime_app $<TARGET_FILE:runtime_app>)
else()
  cukiln_embedding_example(runtime_app sh -c "echo no libcudart && exit 77")
endif()

if(BUILD_SHARED_LIBS)
  add_executable(plugin_host plugin_host.c)
  target_include_directories(plugin_host PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(plugin_host cukiln)
  add_test(NAME capi_survives_dlclose COMMAND plugin_host $<TARGET_FILE:cukiln>)
endif()

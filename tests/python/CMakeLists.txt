if(NOT TARGET cukiln_python)
  if(BUILD_SHARED_LIBS AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    add_test(NAME python COMMAND sh -c "echo no nanobind 3.1, or no headers of Python && exit 77")
    set_tests_properties(python PROPERTIES SKIP_RETURN_CODE 77)
  endif()
  return()
endif()

find_package(nlohmann_json REQUIRED)
add_library(cukiln_fake_records MODULE fake_records.cpp)
target_include_directories(cukiln_fake_records PRIVATE ..)
target_link_libraries(cukiln_fake_records PRIVATE cukiln_internals nlohmann_json::nlohmann_json)
add_dependencies(cukiln_fake_records cukiln_fake_driver cukiln_cli)

cukiln_unittest_suites(python
  PYTHONPATH=${PROJECT_BINARY_DIR}/python FAKE_RECORDS=$<TARGET_FILE:cukiln_fake_records>)

find_package(GTest REQUIRED)

file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(cukiln_test_common STATIC ${common_sources})
target_include_directories(cukiln_test_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cukiln_test_common PUBLIC cukiln::cukiln cukiln_internals GTest::gtest_main)
target_precompile_headers(cukiln_test_common PRIVATE
  <gtest/gtest.h> <filesystem> <functional> <future> <random> <thread>)

# Builds `<name>_test` from the calling folder's `*_test.cpp` and any more sources given.
function(cukiln_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_test ${sources} ${ARGN})
  target_link_libraries(${name}_test PRIVATE cukiln_test_common)
  target_precompile_headers(${name}_test REUSE_FROM cukiln_test_common)
  # The precompiled header is valid only with the flags that made it.
  set_target_properties(${name}_test PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name}_test PRIVATE -fPIC)
endfunction()

# Adds each `*_test.py` of the calling folder, with the environment variables that follow. One whose
# name starts with `gpu` needs a GPU, and one with `fake` runs on the fake driver.
function(cukiln_unittest_suites prefix)
  file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.py)
  list(TRANSFORM suites REPLACE _test.py$ "")
  foreach(suite ${suites})
    set(name ${prefix}_${suite})
    set(command ${Python3_EXECUTABLE} -B -m unittest -v ${suite}_test)
    if(suite MATCHES ^gpu)
      add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/common/gpu_suite.sh ${command})
      set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
    else()
      add_test(NAME ${name} COMMAND ${command})
    endif()
    set_tests_properties(${name} PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST ${name} PROPERTY ENVIRONMENT ${ARGN})
    if(suite MATCHES ^fake)
      set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
        LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:cukiln_fake_driver>)
    endif()
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

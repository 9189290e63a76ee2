# Builds alone against an installed cukiln, and as a part of cukiln's own build.
cmake_minimum_required(VERSION 3.25)
project(cukiln_examples CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(cukiln REQUIRED)
  find_path(CUKILN_CUDA_INCLUDE_DIR cuda.h
    HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
  enable_testing()
endif()

# Tests that `example_<name>` prints each of the texts that follow.
function(cukiln_example_test name)
  add_test(NAME example_${name}
    COMMAND bash ${PROJECT_SOURCE_DIR}/expect_output.sh $<TARGET_FILE:example_${name}> ${ARGN})
  set_tests_properties(example_${name} PROPERTIES
    LABELS gpu SKIP_RETURN_CODE 77 ENVIRONMENT CUKILN_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endfunction()

# The same, after building it from `<name>.cpp`.
function(cukiln_example name)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE cukiln::cukiln)
  cukiln_example_test(${name} ${ARGN})
endfunction()

cukiln_example(fill "3 3 3 0 0 0 0 0" "5 5 5 5 5 0 0 0")
cukiln_example(step_by_step "one 16x16 block: 256 sums" "eight 4x24 blocks: 768 sums")
cukiln_example(variables "42 threads are inside" "reports 342")
cukiln_example(prefetch "add up to 89440")
cukiln_example(serve_frames "by blur<4>: 100")
cukiln_example(replay "three replays give 108")
cukiln_example(launch_kinds "-40 -31 -20 -11")
cukiln_example(specialize "radius 1 gives 3" "radius 3 gives 7")
cukiln_example(tuned "ends with 42")
target_compile_definitions(example_tuned PRIVATE KERNELS_DIR="${PROJECT_SOURCE_DIR}/../kernels")
cukiln_example(stencil "an inner cell is 2.000")
target_compile_definitions(example_stencil PRIVATE STENCIL_CU="${PROJECT_SOURCE_DIR}/stencil.cu")
cukiln_example(block_shape "give 42")

add_subdirectory(embedding)
add_subdirectory(pack)

# These two call the driver themselves.
if(CUKILN_CUDA_INCLUDE_DIR)
  cukiln_example(tensor_map "6144 of 6144 elements are transposed")
  cukiln_example(texture "32 32.25 32.5 32.75 33")
  foreach(target example_tensor_map example_texture)
    target_include_directories(${target} SYSTEM PRIVATE ${CUKILN_CUDA_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  endforeach()
endif()

# Its kernel is compiled ahead of time, which takes nvcc.
find_program(CUKILN_NVCC nvcc HINTS ${CUKILN_CUDA_INCLUDE_DIR}/../bin)
if(CUKILN_NVCC)
  add_subdirectory(linking)
endif()

add_subdirectory(cutlass)

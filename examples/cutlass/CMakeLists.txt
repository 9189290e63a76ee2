# One source, built twice: by nvcc, and by g++. tools/install-deps.sh puts CUTLASS's
# headers in build/cutlass.
set(pip_headers ${PROJECT_SOURCE_DIR}/../build/cutlass/cutlass_library/source/include)
find_path(CUTLASS_INCLUDE_DIR cutlass/device_kernel.h HINTS ${pip_headers})
find_path(CUBLAS_INCLUDE_DIR cublas_v2.h HINTS ${CUKILN_CUDA_INCLUDE_DIR})
find_library(CUBLAS_LIBRARY cublas HINTS ${CUKILN_CUDA_INCLUDE_DIR}/.. PATH_SUFFIXES lib64 lib)
foreach(need CUTLASS_INCLUDE_DIR CUBLAS_INCLUDE_DIR CUBLAS_LIBRARY CUDART_LIBRARY CUKILN_NVCC)
  if(NOT ${need})
    message(NOTICE "Skipping the CUTLASS example, since ${need} was not found")
    return()
  endif()
endforeach()

set(definitions NDEBUG CUTLASS_INCLUDE_DIR="${CUTLASS_INCLUDE_DIR}"
  GEMM_CUH="${CMAKE_CURRENT_SOURCE_DIR}/gemm.cuh")
set(headers ${CUTLASS_INCLUDE_DIR} ${CUKILN_CUDA_INCLUDE_DIR} ${CUKILN_CUDA_INCLUDE_DIR}/cccl
  ${CUBLAS_INCLUDE_DIR})

set(names cutlass_nvcc)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND names cutlass)
  add_executable(example_cutlass main.cu)
  set_source_files_properties(main.cu PROPERTIES LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_options(example_cutlass PRIVATE -fpermissive)
  target_compile_definitions(example_cutlass PRIVATE ${definitions})
  target_include_directories(example_cutlass SYSTEM PRIVATE ${headers})
endif()

list(TRANSFORM definitions PREPEND -D)
list(TRANSFORM headers PREPEND -isystem=)
add_custom_command(OUTPUT main.o DEPENDS main.cu DEPFILE main.d VERBATIM COMMAND_EXPAND_LISTS
  COMMAND ${CUKILN_NVCC} -x cu -std=c++20 --expt-relaxed-constexpr -Xcompiler=-fPIC
          -gencode arch=compute_90a,code=sm_90a ${definitions} ${headers}
          "-I$<JOIN:$<TARGET_PROPERTY:cukiln::cukiln,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
          -MD -MF main.d -c ${CMAKE_CURRENT_SOURCE_DIR}/main.cu -o main.o)
add_executable(example_cutlass_nvcc ${CMAKE_CURRENT_BINARY_DIR}/main.o)
set_target_properties(example_cutlass_nvcc PROPERTIES LINKER_LANGUAGE CXX)

foreach(name ${names})
  target_link_libraries(example_${name} PRIVATE cukiln::cukiln ${CUBLAS_LIBRARY} ${CUDART_LIBRARY})
  cukiln_example_test(${name} "the product matches cuBLAS")
  # The second finds the first one's kernel in the cache.
  set_tests_properties(example_${name} PROPERTIES RESOURCE_LOCK cutlass)
endforeach()

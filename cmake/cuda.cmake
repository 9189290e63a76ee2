# Sets CUKILN_CUDA_INCLUDE_DIR. FindCUDAToolkit would insist on nvcc and libcudart, and only headers
# are needed. Run with `cmake -P`, this tells whether they are there.
cmake_minimum_required(VERSION 3.25)

function(cukiln_check_cuda_headers result folder)
  set(${result} FALSE PARENT_SCOPE)
  foreach(header cuda.h cudaTypedefs.h cuda_occupancy.h nvJitLink.h nvtx3/nvToolsExt.h)
    if(NOT EXISTS ${folder}/${header})
      return()
    endif()
  endforeach()
  file(STRINGS ${folder}/cuda.h line REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" version "${line}")
  if(version GREATER_EQUAL 12020)
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

block()
  find_program(nvcc nvcc NO_CACHE)
  if(nvcc)
    file(REAL_PATH ${nvcc} nvcc)
    cmake_path(SET beside_nvcc NORMALIZE ${nvcc}/../..)
  endif()

  # Where tools/install-deps.sh puts conda-forge's packages.
  set(data_home "$ENV{XDG_DATA_HOME}")
  if(NOT data_home)
    set(data_home $ENV{HOME}/.local/share)
  endif()

  find_path(CUKILN_CUDA_INCLUDE_DIR nvrtc.h
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME ENV CUDA_PATH ENV CONDA_PREFIX
          ${beside_nvcc}
    PATHS /usr/local/cuda /opt/cuda /usr ${data_home}/cukiln/cuda
    PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include
                  nvidia/cu13/include
    VALIDATOR cukiln_check_cuda_headers
    DOC "The folder with cuda.h and nvrtc.h")
endblock()

if(NOT CUKILN_CUDA_INCLUDE_DIR)
  message(FATAL_ERROR "cukiln needs the headers of CUDA 12.2 or later: cuda.h, cudaTypedefs.h, "
    "cuda_occupancy.h, nvrtc.h, nvJitLink.h and nvtx3. Set CUDA_HOME to a toolkit that has them, or "
    "run tools/install-deps.sh.")
endif()

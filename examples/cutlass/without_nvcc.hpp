// Lets g++, with -fpermissive, read CUTLASS's kernel headers for the sake of their host functions.
// Include it before them.
#pragma once

#ifndef __CUDACC__
#include <cuda_runtime.h>
#include <cutlass/arch/wmma.h>  // it must not see the version below
#include <device_launch_parameters.h>

// Without nvcc's version, CuTe silently leaves the tensor maps in `Params` empty.
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

// Device code names these. The host never calls them.
void __syncthreads();
void __syncwarp(unsigned lanes = ~0U);
namespace cutlass::arch {
int SmId();
}
#endif

// The runtime functions that device code can call.
#ifndef __CUKILN_DEVICE_RUNTIME_H
#define __CUKILN_DEVICE_RUNTIME_H

// The header warns unless it is included as <cuda_runtime.h> does.
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <cuda_device_runtime_api.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

#endif

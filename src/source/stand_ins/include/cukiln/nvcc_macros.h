#define __NVCC__ 1

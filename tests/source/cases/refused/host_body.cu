// can't call 'report', because it uses 'std::cout'
#include <iostream>
__host__ __device__ inline void report() { std::cout << 1; }
__global__ void k() { report(); }

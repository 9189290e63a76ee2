// does not have the attribute 'vector_size'
typedef float Four __attribute__((vector_size(16)));
__device__ int value = sizeof(Four);

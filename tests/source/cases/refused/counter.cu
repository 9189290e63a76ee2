// "__COUNTER__" is undefined
int first() { return __COUNTER__; }
__device__ int second = __COUNTER__;

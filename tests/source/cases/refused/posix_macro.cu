// may define '_POSIX_VERSION'
#include <unistd.h>
#ifndef _POSIX_VERSION
__device__ int value = 1;
#endif

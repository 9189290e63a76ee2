// Under nvcc, this header of libcu++ includes <assert.h>.
#ifndef __CUKILN_CCCL_ASSERT_H
#define __CUKILN_CCCL_ASSERT_H
#include <cukiln/assert.h>
#endif
#include_next <cuda/std/__cccl/assert.h>

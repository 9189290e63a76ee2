// The parts of Thrust that work in device code.
#ifndef __CUKILN_THRUST_H
#define __CUKILN_THRUST_H

#include <thrust/complex.h>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>
#include <thrust/random.h>
#include <thrust/tuple.h>

// Thrust has these in the headers of its algorithms.
#if THRUST_VERSION >= 300000
#include <cuda/std/__algorithm/max.h>
#include <cuda/std/__algorithm/min.h>
#define __CUKILN_THRUST_STD ::cuda::std
#else
#define __CUKILN_THRUST_STD ::std
#endif

THRUST_NAMESPACE_BEGIN
using __CUKILN_THRUST_STD::max;
using __CUKILN_THRUST_STD::min;
using __CUKILN_THRUST_STD::swap;
THRUST_NAMESPACE_END

#endif

// What nvcc includes before every source, through <cuda_runtime.h>.
#ifndef __CUKILN_PRELUDE_H
#define __CUKILN_PRELUDE_H

// A function of the library: constexpr wherever the dialect allows statements in one.
#if __cplusplus >= 201402L
#define __CUKILN_FUNCTION __device__ constexpr
#else
#define __CUKILN_FUNCTION __device__ inline
#endif

#if __cplusplus >= 201103L
#define __CUKILN_CONSTEXPR __device__ constexpr
#define __CUKILN_TYPEOF(...) typename ::std::remove_reference<decltype(__VA_ARGS__)>::type
// A last template parameter, which removes the template unless the condition holds.
#define __CUKILN_IF(...) typename ::std::enable_if<(__VA_ARGS__), bool>::type = true
#else
#define __CUKILN_CONSTEXPR __device__ inline
#endif

// Each of these needs only those before it.
#include "library_versions.h"
#include "gcc_queries.h"
#include "c_macros.h"
#include "c_library.h"
#include "assert.h"
#include "math.h"
#include "type_categories.h"
#include "type_transforms.h"
#include "type_operations.h"
#include "builtins.h"
#include "utility.h"
#include "pair.h"
#include "min_max.h"
#include "limits.h"
#if __cplusplus >= 202002L
#include "concepts.h"
#include "compare.h"
#endif

#endif

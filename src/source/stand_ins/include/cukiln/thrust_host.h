// What remains of a header of Thrust or CUB that only the host can use.
#ifndef __CUKILN_THRUST_HOST_H
#define __CUKILN_THRUST_HOST_H

#include <thrust/version.h>

#include <cub/version.cuh>

#include "assert.h"
#include "float_macros.h"
#include "strings.h"
#include "tuple.h"

#endif

// What <string> and the streams bring along.
#ifndef __CUKILN_STRINGS_H
#define __CUKILN_STRINGS_H

#include "errno_macros.h"
#include "functors.h"
#include "ios.h"
#include "range_access.h"
#include "stdint_macros.h"
#include "string_view.h"

#endif

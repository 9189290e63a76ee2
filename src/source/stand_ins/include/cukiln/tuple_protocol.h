// `tuple_size` and `tuple_element` of qualified types, where utility.h leaves them to libcu++.
#ifndef __CUKILN_TUPLE_PROTOCOL_H
#define __CUKILN_TUPLE_PROTOCOL_H

#ifdef __CUKILN_LIBCUDACXX_QUALIFIES_TUPLES
#include <cuda/std/__tuple_dir/tuple_element.h>
#include <cuda/std/__tuple_dir/tuple_size.h>
#if __has_include(<cuda/std/__tuple_dir/structured_bindings.h>)
#include <cuda/std/__tuple_dir/structured_bindings.h>
#endif
#endif

#endif

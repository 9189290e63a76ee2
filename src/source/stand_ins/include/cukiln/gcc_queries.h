// What GCC answers to `__has_attribute`, `__has_cpp_attribute` and `__has_builtin`.
#ifndef __CUKILN_GCC_QUERIES_H
#define __CUKILN_GCC_QUERIES_H

// An entry of the tables expands to `, ANSWER,` and so becomes the second argument. A name with no
// entry stays in the first.
#define __CUKILN_SECOND(__first, __second, ...) __second
#define __CUKILN_LOOK_UP(__entry) __CUKILN_SECOND(__entry, 0, )

// A standard attribute is found by a prefix, and one of GCC's by a suffix. Of `SCOPE::NAME` the
// first token gets the prefix and the last the suffix, so only such a name is found with both.
#define __CUKILN_HAS_ATTRIBUTE(__standard, __gnu, __scoped, __scope) \
  (__CUKILN_SECOND(__standard, 0, ) ? __CUKILN_SECOND(__standard, 0, ) \
   : __CUKILN_SECOND(__gnu, 0, ) * \
         (1 - __CUKILN_SECOND(__scoped, 0, ) + __CUKILN_SECOND(__scope, 0, )))
#define __CUKILN_SCOPE_gnu , 1,
#define __CUKILN_SCOPE___gnu__ , 1,
#include "gnu_attributes.h"

#define __CUKILN_ATTRIBUTE_noreturn , 200809,
#define __CUKILN_ATTRIBUTE___noreturn__ , 200809,
#define __CUKILN_ATTRIBUTE_deprecated , 201309,
#define __CUKILN_ATTRIBUTE___deprecated__ , 201309,
#define __CUKILN_ATTRIBUTE_fallthrough , 201603,
#define __CUKILN_ATTRIBUTE___fallthrough__ , 201603,
#define __CUKILN_ATTRIBUTE_maybe_unused , 201603,
#define __CUKILN_ATTRIBUTE_nodiscard , 201907,
#define __CUKILN_ATTRIBUTE___nodiscard__ , 201907,
#define __CUKILN_ATTRIBUTE_likely , 201803,
#define __CUKILN_ATTRIBUTE_unlikely , 201803,
#define __CUKILN_ATTRIBUTE_no_unique_address , 201803,
#define __CUKILN_ATTRIBUTE___no_unique_address__ , 201803,

#define __CUKILN_HAS__builtin_FILE , 1,
#define __CUKILN_HAS__builtin_FUNCTION , 1,
#define __CUKILN_HAS__builtin_LINE , 1,
#define __CUKILN_HAS__builtin_abs , 1,
#define __CUKILN_HAS__builtin_add_overflow , 1,
#define __CUKILN_HAS__builtin_addressof , 1,
#define __CUKILN_HAS__builtin_assume_aligned , 1,
#define __CUKILN_HAS__builtin_bit_cast , 1,
#define __CUKILN_HAS__builtin_bswap16 , 1,
#define __CUKILN_HAS__builtin_bswap32 , 1,
#define __CUKILN_HAS__builtin_bswap64 , 1,
#define __CUKILN_HAS__builtin_clz , 1,
#define __CUKILN_HAS__builtin_clzl , 1,
#define __CUKILN_HAS__builtin_clzll , 1,
#define __CUKILN_HAS__builtin_constant_p , 1,
#define __CUKILN_HAS__builtin_copysign , 1,
#define __CUKILN_HAS__builtin_copysignf , 1,
#define __CUKILN_HAS__builtin_ctz , 1,
#define __CUKILN_HAS__builtin_ctzl , 1,
#define __CUKILN_HAS__builtin_ctzll , 1,
#define __CUKILN_HAS__builtin_expect , 1,
#define __CUKILN_HAS__builtin_expect_with_probability , 1,
#define __CUKILN_HAS__builtin_fabs , 1,
#define __CUKILN_HAS__builtin_fabsf , 1,
#define __CUKILN_HAS__builtin_ffs , 1,
#define __CUKILN_HAS__builtin_ffsl , 1,
#define __CUKILN_HAS__builtin_ffsll , 1,
#define __CUKILN_HAS__builtin_huge_val , 1,
#define __CUKILN_HAS__builtin_huge_valf , 1,
#define __CUKILN_HAS__builtin_inf , 1,
#define __CUKILN_HAS__builtin_inff , 1,
#define __CUKILN_HAS__builtin_is_constant_evaluated , 1,
#define __CUKILN_HAS__builtin_isfinite , 1,
#define __CUKILN_HAS__builtin_isinf , 1,
#define __CUKILN_HAS__builtin_isnan , 1,
#define __CUKILN_HAS__builtin_launder , 1,
#define __CUKILN_HAS__builtin_memcmp , 1,
#define __CUKILN_HAS__builtin_memcpy , 1,
#define __CUKILN_HAS__builtin_memmove , 1,
#define __CUKILN_HAS__builtin_memset , 1,
#define __CUKILN_HAS__builtin_mul_overflow , 1,
#define __CUKILN_HAS__builtin_nan , 1,
#define __CUKILN_HAS__builtin_nanf , 1,
#define __CUKILN_HAS__builtin_offsetof , 1,
#define __CUKILN_HAS__builtin_parity , 1,
#define __CUKILN_HAS__builtin_parityl , 1,
#define __CUKILN_HAS__builtin_parityll , 1,
#define __CUKILN_HAS__builtin_popcount , 1,
#define __CUKILN_HAS__builtin_popcountl , 1,
#define __CUKILN_HAS__builtin_popcountll , 1,
#define __CUKILN_HAS__builtin_prefetch , 1,
#define __CUKILN_HAS__builtin_signbit , 1,
#define __CUKILN_HAS__builtin_strlen , 1,
#define __CUKILN_HAS__builtin_sub_overflow , 1,
#define __CUKILN_HAS__builtin_trap , 1,
#define __CUKILN_HAS__builtin_unreachable , 1,
#define __CUKILN_HAS__has_unique_object_representations , 1,
#define __CUKILN_HAS__is_aggregate , 1,
#define __CUKILN_HAS__is_base_of , 1,
#define __CUKILN_HAS__is_class , 1,
#define __CUKILN_HAS__is_empty , 1,
#define __CUKILN_HAS__is_enum , 1,
#define __CUKILN_HAS__is_final , 1,
#define __CUKILN_HAS__is_same , 1,
#define __CUKILN_HAS__is_trivially_copyable , 1,

#endif

// The macros on which nvcc with GCC differs from NVRTC. Each name that this file defines or
// undefines is renamed in every file outside the toolkit, so the toolkit's headers go on seeing
// plain NVRTC. This file has directives only, and no definition can refer to NVRTC's macro of the
// same name.

// NVRTC's own.
#undef __CUDA_FTZ
#undef __CUDA_PREC_DIV
#undef __CUDA_PREC_SQRT
#undef __USE_FAST_MATH__
#undef __CUDANVVM__
#undef __EDG__
#undef __EDG_VERSION__
#undef __RTTI
#undef __SIGNED_CHARS__
#undef __VARIADIC_TEMPLATES
#undef _BOOL
#undef __cpp_explicit_bool
#undef __has_feature
#undef __has_extension

// The compilers and their libraries.
#define __NVCC__ 1
#define __GXX_ABI_VERSION (1005 + __CUKILN_GCC_MAJOR)
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#define __GNUC__ __CUKILN_GCC_MAJOR
#define __GNUG__ __CUKILN_GCC_MAJOR
#define __GNUC_MINOR__ __CUKILN_GCC_MINOR
#define __GNUC_PATCHLEVEL__ __CUKILN_GCC_PATCH
#define _GLIBCXX_RELEASE __CUKILN_GCC_MAJOR
#define __GLIBCXX__ __CUKILN_GLIBCXX_DATE
#define __GLIBC__ 2
#define __GLIBC_MINOR__ __CUKILN_GLIBC_MINOR
#define _GNU_SOURCE 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_CONSUME 1
#define __ATOMIC_RELAXED 0
#define __ATOMIC_RELEASE 3
#define __ATOMIC_SEQ_CST 5
#define __FINITE_MATH_ONLY__ 0
#define __GNUC_STDC_INLINE__ 1
#define __GXX_RTTI 1
#define __GXX_WEAK__ 1
#define __STDC_IEC_559__ 1
#ifdef __CUKILN_STRICT_ANSI
#define __STRICT_ANSI__ 1
#endif

// GCC's keywords and operators.
#define NULL 0L
#define __null 0L
#define __asm asm
#define __asm__ asm
#define __extension__
#define __alignof __alignof__
#define __signed__ signed
#define __decltype decltype
#define __typeof__(...) __CUKILN_TYPEOF(__VA_ARGS__)
#define __typeof __typeof__
#define typeof(...) __typeof__(__VA_ARGS__)
#define __is_same(...) ::std::is_same<__VA_ARGS__>::value
#define __builtin_offsetof(__type, __member) ((size_t)__INTADDR__(&((__type*)0)->__member))
#define offsetof(__type, __member) __builtin_offsetof(__type, __member)
#define __has_attribute(__name) \
  __CUKILN_HAS_ATTRIBUTE(__CUKILN_ATTRIBUTE_##__name, __name##__CUKILN_GNU, \
                         __CUKILN_ANY_##__name##__CUKILN_GNU, __CUKILN_SCOPE_##__name)
#define __has_cpp_attribute(__name) \
  __CUKILN_HAS_ATTRIBUTE(__CUKILN_ATTRIBUTE_##__name, __name##__CUKILN_GNU, \
                         __CUKILN_ANY_##__name##__CUKILN_GNU, __CUKILN_SCOPE_##__name)
#define __has_builtin(__name) __CUKILN_LOOK_UP(__CUKILN_HAS##__name)

// Features of the language.
#define __cpp_binary_literals 201304L
#define __cpp_hex_float 201603L
#define __cpp_runtime_arrays 198712L
#if __cplusplus >= 201103L
#define __GXX_EXPERIMENTAL_CXX0X__ 1
#define __cpp_rvalue_reference 200610L
#endif
#if __cplusplus >= 201402L
#define __cpp_digit_separators 201309L
#endif
#if __cplusplus >= 201703L
#define __cpp_template_auto 201606L
#define __cpp_template_template_args 201611L
#define __cpp_unicode_characters 201411L
#elif __cplusplus >= 201103L
#define __cpp_unicode_characters 200704L
#endif
#if __cplusplus >= 202002L
#define __cpp_constexpr 202002L
#define __cpp_constexpr_in_decltype 201711L
#define __cpp_impl_coroutine 201902L
#define __cpp_nontype_template_parameter_class 201806L
#elif __cplusplus >= 201703L
#define __cpp_constexpr 201603L
#elif __cplusplus >= 201402L
#define __cpp_constexpr 201304L
#elif __cplusplus >= 201103L
#define __cpp_constexpr 200704L
#endif

// The host.
#define _LP64 1
#define __BIGGEST_ALIGNMENT__ 16
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __CHAR_BIT__ 8
#define __ELF__ 1
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_PDP_ENDIAN__ 3412
#define __gnu_linux__ 1
#define __linux 1
#define __linux__ 1
#define __unix 1
#define __unix__ 1
#ifdef __CUKILN_AARCH64
#define __aarch64__ 1
#define __AARCH64EL__ 1
#define __ARM_64BIT_STATE 1
#define __ARM_ARCH 8
#define __ARM_NEON 1
#define __CHAR_UNSIGNED__ 1
#define CHAR_MIN 0
#define CHAR_MAX 255
#define __WCHAR_MAX__ 0xffffffffU
#define __WCHAR_MIN__ 0U
#define __WCHAR_TYPE__ unsigned
#define __LDBL_MANT_DIG__ 113
#else
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define __LDBL_MANT_DIG__ 64
#define __MMX__ 1
#define __SIZEOF_FLOAT128__ 16
#define __SSE2_MATH__ 1
#define __SSE2__ 1
#define __SSE_MATH__ 1
#define __SSE__ 1
#define __WCHAR_MAX__ 0x7fffffff
#define __WCHAR_MIN__ (-__WCHAR_MAX__ - 1)
#define __WCHAR_TYPE__ int
#define __amd64 1
#define __amd64__ 1
#define __x86_64 1
#define __x86_64__ 1
#endif

// Its types.
#define __FLT_EVAL_METHOD__ 0
#define __FLT_RADIX__ 2
#define __INT16_MAX__ 0x7fff
#define __INT16_TYPE__ short
#define __INT32_MAX__ 0x7fffffff
#define __INT32_TYPE__ int
#define __INT64_MAX__ 0x7fffffffffffffffL
#define __INT64_TYPE__ long
#define __INT8_MAX__ 0x7f
#define __INT8_TYPE__ signed char
#define __INTMAX_MAX__ 0x7fffffffffffffffL
#define __INTMAX_TYPE__ long
#define __INTPTR_MAX__ 0x7fffffffffffffffL
#define __INTPTR_TYPE__ long
#define __INT_MAX__ 0x7fffffff
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __LONG_MAX__ 0x7fffffffffffffffL
#define __PTRDIFF_MAX__ 0x7fffffffffffffffL
#define __PTRDIFF_TYPE__ long
#define __SCHAR_MAX__ 0x7f
#define __SHRT_MAX__ 0x7fff
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_INT128__ 16
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG_DOUBLE__ 16
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_WCHAR_T__ 4
#define __SIZEOF_WINT_T__ 4
#define __SIZE_MAX__ 0xffffffffffffffffUL
#define __SIZE_TYPE__ unsigned long
#define __UINT16_MAX__ 0xffff
#define __UINT16_TYPE__ unsigned short
#define __UINT32_MAX__ 0xffffffffU
#define __UINT32_TYPE__ unsigned int
#define __UINT64_MAX__ 0xffffffffffffffffUL
#define __UINT64_TYPE__ unsigned long
#define __UINT8_MAX__ 0xff
#define __UINT8_TYPE__ unsigned char
#define __UINTMAX_MAX__ 0xffffffffffffffffUL
#define __UINTMAX_TYPE__ unsigned long
#define __UINTPTR_MAX__ 0xffffffffffffffffUL
#define __UINTPTR_TYPE__ unsigned long
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_DENORM_MIN__ 5e-324
#define __DBL_DIG__ 15
#define __DBL_EPSILON__ 2.220446049250313e-16
#define __DBL_MANT_DIG__ 53
#define __DBL_MAX_10_EXP__ 308
#define __DBL_MAX_EXP__ 1024
#define __DBL_MAX__ 1.7976931348623157e+308
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MIN__ 2.2250738585072014e-308
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_DENORM_MIN__ 1.40129846e-45F
#define __FLT_DIG__ 6
#define __FLT_EPSILON__ 1.1920929e-07F
#define __FLT_MANT_DIG__ 24
#define __FLT_MAX_10_EXP__ 38
#define __FLT_MAX_EXP__ 128
#define __FLT_MAX__ 3.40282347e+38F
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MIN__ 1.17549435e-38F

// <limits.h>, which libcu++ defines again with other types.
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL

// The same goes for <stdint.h>, whose macros stdint_macros.h defines on request.
#undef INT8_MIN
#undef INT8_MAX
#undef UINT8_MAX
#undef INT16_MIN
#undef INT16_MAX
#undef UINT16_MAX
#undef INT32_MIN
#undef INT32_MAX
#undef UINT32_MAX
#undef INT64_MIN
#undef INT64_MAX
#undef UINT64_MAX
#undef INT_LEAST8_MIN
#undef INT_LEAST8_MAX
#undef UINT_LEAST8_MAX
#undef INT_LEAST16_MIN
#undef INT_LEAST16_MAX
#undef UINT_LEAST16_MAX
#undef INT_LEAST32_MIN
#undef INT_LEAST32_MAX
#undef UINT_LEAST32_MAX
#undef INT_LEAST64_MIN
#undef INT_LEAST64_MAX
#undef UINT_LEAST64_MAX
#undef INT_FAST8_MIN
#undef INT_FAST8_MAX
#undef UINT_FAST8_MAX
#undef INT_FAST16_MIN
#undef INT_FAST16_MAX
#undef UINT_FAST16_MAX
#undef INT_FAST32_MIN
#undef INT_FAST32_MAX
#undef UINT_FAST32_MAX
#undef INT_FAST64_MIN
#undef INT_FAST64_MAX
#undef UINT_FAST64_MAX
#undef INTPTR_MIN
#undef INTPTR_MAX
#undef UINTPTR_MAX
#undef INTMAX_MIN
#undef INTMAX_MAX
#undef UINTMAX_MAX
#undef PTRDIFF_MIN
#undef PTRDIFF_MAX
#undef SIZE_MAX
#undef INT8_C
#undef UINT8_C
#undef INT16_C
#undef UINT16_C
#undef INT32_C
#undef UINT32_C
#undef INT64_C
#undef UINT64_C
#undef INTMAX_C
#undef UINTMAX_C

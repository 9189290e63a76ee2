// The macros of the C headers that nvcc always includes.
#ifndef __CUKILN_C_MACROS_H
#define __CUKILN_C_MACROS_H

// <math.h>
#define M_E 2.7182818284590452354
#define M_Ef 2.7182818284590452354f
#define M_El 2.718281828459045235360287471352662498L
#define M_LOG2E 1.4426950408889634074
#define M_LOG2Ef 1.4426950408889634074f
#define M_LOG2El 1.442695040888963407359924681001892137L
#define M_LOG10E 0.43429448190325182765
#define M_LOG10Ef 0.43429448190325182765f
#define M_LOG10El 0.434294481903251827651128918916605082L
#define M_LN2 0.69314718055994530942
#define M_LN2f 0.69314718055994530942f
#define M_LN2l 0.693147180559945309417232121458176568L
#define M_LN10 2.30258509299404568402
#define M_LN10f 2.30258509299404568402f
#define M_LN10l 2.302585092994045684017991454684364208L
#define M_PI 3.14159265358979323846
#define M_PIf 3.14159265358979323846f
#define M_PIl 3.141592653589793238462643383279502884L
#define M_PI_2 1.57079632679489661923
#define M_PI_2f 1.57079632679489661923f
#define M_PI_2l 1.570796326794896619231321691639751442L
#define M_PI_4 0.78539816339744830962
#define M_PI_4f 0.78539816339744830962f
#define M_PI_4l 0.785398163397448309615660845819875721L
#define M_1_PI 0.31830988618379067154
#define M_1_PIf 0.31830988618379067154f
#define M_1_PIl 0.318309886183790671537767526745028724L
#define M_2_PI 0.63661977236758134308
#define M_2_PIf 0.63661977236758134308f
#define M_2_PIl 0.636619772367581343075535053490057448L
#define M_2_SQRTPI 1.12837916709551257390
#define M_2_SQRTPIf 1.12837916709551257390f
#define M_2_SQRTPIl 1.128379167095512573896158903121545172L
#define M_SQRT2 1.41421356237309504880
#define M_SQRT2f 1.41421356237309504880f
#define M_SQRT2l 1.414213562373095048801688724209698079L
#define M_SQRT1_2 0.70710678118654752440
#define M_SQRT1_2f 0.70710678118654752440f
#define M_SQRT1_2l 0.707106781186547524400844362104849039L
#define INFINITY (__INFINITY__)
#define NAN (__NAN__)
#define HUGE_VALF (__INFINITY__)
#define HUGE_VAL ((double)__INFINITY__)
#define HUGE_VALL ((long double)__INFINITY__)
#define MAXFLOAT 3.40282347e+38F
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 3
#ifdef __CUKILN_AARCH64
#define FP_ILOGB0 (-2147483647)
#define FP_ILOGBNAN 2147483647
#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#else
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#endif

// <limits.h>, less what is in nvcc_macros.h
#define LONG_LONG_MIN LLONG_MIN
#define LONG_LONG_MAX LLONG_MAX
#define ULONG_LONG_MAX ULLONG_MAX
#define SSIZE_MAX LONG_MAX
#define CHAR_WIDTH 8
#define SHRT_WIDTH 16
#define INT_WIDTH 32
#define UINT_WIDTH 32
#define LONG_WIDTH 64
#define ULONG_WIDTH 64
#define LLONG_WIDTH 64
#define ULLONG_WIDTH 64
#define WORD_BIT 32
#define LONG_BIT 64
#define __WORDSIZE 64
#define MB_LEN_MAX 16
#define PATH_MAX 4096
#define NAME_MAX 255
#define LINE_MAX 2048
#define HOST_NAME_MAX 64
#define PIPE_BUF 4096

// <stdlib.h>, <stdio.h> and <time.h>
#define RAND_MAX 2147483647
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define stdin stdin
#define stdout stdout
#define stderr stderr
#define CLOCKS_PER_SEC ((clock_t)1000000)
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4

// <endian.h>
#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __PDP_ENDIAN 3412
#define __BYTE_ORDER 1234
#define __FLOAT_WORD_ORDER 1234
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define PDP_ENDIAN 3412
#define BYTE_ORDER 1234

// <features.h> and <sys/cdefs.h>
#define _DEFAULT_SOURCE 1
#define _POSIX_SOURCE 1
#define _POSIX_C_SOURCE 200809L
#define _XOPEN_SOURCE 700
#define _LARGEFILE_SOURCE 1
#define _LARGEFILE64_SOURCE 1
#define __USE_GNU 1
#define __USE_MISC 1
#define __GNU_LIBRARY__ 6
#define __GNUC_PREREQ(__major, __minor) \
  (__GNUC__ * 1000 + __GNUC_MINOR__ >= (__major)*1000 + (__minor))
#define __GLIBC_PREREQ(__major, __minor) (2000 + __GLIBC_MINOR__ >= (__major)*1000 + (__minor))
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#define __always_inline __inline__ __attribute__((always_inline))
#define _GLIBCXX_USE_C99_MATH 1
#ifndef _GLIBCXX_USE_CXX11_ABI
#define _GLIBCXX_USE_CXX11_ABI 1
#endif

// The guards by which programs tell that a header was included.
#define _ASSERT_H 1
#define _CTYPE_H 1
#define _ENDIAN_H 1
#define _FEATURES_H 1
#define _MATH_H 1
#define _STDDEF_H 1
#define _STDIO_H 1
#define _STDLIB_H 1
#define _STRING_H 1
#define _SYS_TYPES_H 1
#define _TIME_H 1
#define _GLIBCXX_CMATH 1
#define _GLIBCXX_CSTDLIB 1

// <cuda_device_runtime_api.h>, which NVRTC includes only for relocatable code.
#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#define cudaStreamGraphTailLaunch (cudaStream_t)0x0100000000000000
#define cudaStreamGraphFireAndForget (cudaStream_t)0x0200000000000000
#define cudaStreamGraphFireAndForgetAsSibling (cudaStream_t)0x0300000000000000
#endif

#endif

#include <endian.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/param.h>

#include "../value.cuh"

#if defined(__GNUC__) && __GNUC__ >= 4 && defined(__linux__) && !defined(_WIN32) && \
    defined(__NVCC__)
VALUE(platform, 1)
#else
VALUE(platform, 2)
#endif

#if __BYTE_ORDER == __BIG_ENDIAN || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
VALUE(byte_order, 1)
#else
VALUE(byte_order, 2)
#endif

#ifndef M_PI
#define M_PI 3.14f
#endif
#ifndef FLT_MAX
#define FLT_MAX 1e30f
#endif
#ifndef PATH_MAX
#define PATH_MAX 256
#endif
VALUE(fallbacks, M_PI + PATH_MAX + 1e37 / FLT_MAX)

#if ULONG_MAX > UINT_MAX && INT64_MIN < 0 && SIZE_MAX > 0xffffffffu && CHAR_BIT == 8
VALUE(wide, 1)
#else
VALUE(wide, 2)
#endif

#if __CUDA_ARCH__ >= 800 && CUDART_VERSION >= 11000 && __cplusplus >= 201703L
VALUE(versions, __CUDA_ARCH__)
#endif

#if __has_include(<vector>) && !__has_include("no_such_header.h")
VALUE(has_include, 1)
#endif

#undef INT_MAX
#define INT_MAX 7
VALUE(redefined, INT_MAX)

#define STEP 1
#pragma push_macro("STEP")
#undef STEP
#define STEP 2
VALUE(pushed, STEP)
#pragma pop_macro("STEP")
VALUE(popped, STEP + MAX(3, 4))

struct Padded {
  char c;
  double d;
};
VALUE(offset, offsetof(Padded, d))
VALUE(floats, FLT_EPSILON + DBL_EPSILON * 1e9 + FLT_MIN * 1e30 + FLT_MANT_DIG + DBL_DIG)
VALUE(constants, M_E + M_LOG2E * M_LN10 + M_PI_2 / M_SQRT2 - M_1_PI * M_2_SQRTPI)
VALUE(sizes, sizeof(INFINITY) + 10 * sizeof(NAN) + 100 * sizeof(HUGE_VAL) + sizeof(INT64_C(1)))
VALUE(infinite, -INFINITY)
VALUE(not_a_number, NAN)
VALUE(character, CHAR_MIN + RAND_MAX + sizeof(PRIu64) + sizeof(wchar_t))

#define HOST_FUNCTION(name) \
  void name() {}
#ifndef GL_VERSION_1_3
HOST_FUNCTION(only_on_old_gl)
#endif

#define NDEBUG
#include <assert.h>
CODE(no_assertion, int, (assert(x > y), x))

int main() {
  printf("%d\n",
#ifdef _POSIX_VERSION
         _POSIX_VERSION
#else
         0
#endif
  );
}
VALUE(line, __LINE__)

#define HAS(name) __has_cpp_attribute(name)
#if HAS(gnu::packed) && HAS(__gnu__::__alias__) && __has_attribute(alias) && HAS(gnu::const)
VALUE(gnu_attributes, 1)
#endif
#if !HAS(gnu::no_such_thing) && !HAS(gnu::nodiscard) && !HAS(clang::packed) && !HAS(gnu)
VALUE(other_attributes, 1)
#endif
#if HAS(gnu::deprecated) == 1 && HAS(deprecated) == 201309 && HAS(nodiscard) == 201907
VALUE(standard_attributes, 1)
#endif

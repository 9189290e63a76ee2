// The macros, types and functions of C and GCC that a source has without any include, or with one.
template <class T, class U>
struct Same {
  static constexpr bool value = false;
};
template <class T>
struct Same<T, T> {
  static constexpr bool value = true;
};
#define CHECK(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define TYPE(type, ...) static_assert(Same<type, decltype(__VA_ARGS__)>::value, #__VA_ARGS__)

#if !defined(__GNUC__) || !defined(__NVCC__) || !defined(__linux__) || !defined(__GLIBCXX__) || \
    !defined(__CUDACC_RELAXED_CONSTEXPR__) || !defined(cudaStreamTailLaunch) || !defined(M_PI_2f)
#error a macro of nvcc is missing
#endif
#if defined(__EDG__) || defined(__CUDA_FTZ) || defined(__USE_FAST_MATH__) || defined(UINT8_MAX) || \
    defined(FLT_MAX) || defined(EINVAL)
#error a macro is defined that nvcc lacks
#endif
#if !__has_attribute(packed) || __has_attribute(enable_if) || !__has_cpp_attribute(gnu::packed) || \
    __has_cpp_attribute(clang::lifetimebound) || __has_cpp_attribute(nodiscard) != 201907 ||       \
    !__has_cpp_attribute(no_unique_address) || !__has_builtin(__builtin_clzll) ||                  \
    __has_builtin(__builtin_assume)
#error an answer differs from that of GCC
#endif
#if __BYTE_ORDER != __LITTLE_ENDIAN || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || \
    !__GLIBC_PREREQ(2, 17) || LONG_MAX <= INT_MAX
#error the host differs
#endif

// libcu++ defines many of the same macros, with other types.
#include <cerrno>
#include <cfloat>
#include <cinttypes>
#include <cuda/std/climits>
#include <cuda/std/cstdint>

CHECK(sizeof(NULL) == 8 && sizeof(max_align_t) == 32 && alignof(max_align_t) == 16);
CHECK(EINVAL == 22 && ERANGE == 34 && RAND_MAX == INT_MAX && PATH_MAX == 4096);
CHECK(FLT_MAX == 3.40282346638528859812e+38F && FLT_MIN == 1.17549435082228750797e-38F);
CHECK(FLT_EPSILON == 1.F / (1 << 23) && DBL_EPSILON == 1. / (1L << 52));
CHECK(DBL_MAX == 1.79769313486231570815e+308 && DBL_MIN == 2.22507385850720138309e-308);
CHECK(INT_FAST16_MAX == INT64_MAX && sizeof(PRIu64) == 3 && sizeof(PRId32) == 2);
TYPE(long, int64_t());
TYPE(long, std::int_fast16_t());
TYPE(int, pid_t());
TYPE(long, LONG_MAX);
TYPE(long, INT64_MAX);
TYPE(int, UINT8_C(1));
TYPE(unsigned long, UINT64_C(1));
TYPE(unsigned long, SIZE_MAX);
TYPE(float, INFINITY);
TYPE(double, HUGE_VAL);

struct Record {
  char tag;
  double values[2];
};
CHECK(offsetof(Record, values[1]) == 16);

TYPE(float, pow(1.F, 2.F));
TYPE(double, pow(1.F, 2));
TYPE(double, std::pow(2, 2L));
TYPE(double, sqrt(2));
TYPE(float, std::sqrt(2.F));
TYPE(double, fmax(1.F, 0));
TYPE(double, std::fma(1.F, 2, 3.F));
TYPE(long, lround(1));
TYPE(bool, isnan(1.F));
TYPE(bool, std::signbit(1));
TYPE(int, std::abs(short(1)));
TYPE(long, std::abs(1L));
CHECK(std::abs(-3) == 3 && std::abs(-1.5F) == 1.5F);
CHECK(std::isnan(NAN) && std::isinf(-HUGE_VAL) && std::isfinite(1.F) && !std::isnormal(0.));

CHECK(__builtin_popcount(0xf0f0) == 8 && __builtin_popcountll(~0ULL) == 64 && __builtin_parity(7));
CHECK(__builtin_clz(1) == 31 && __builtin_clzl(1) == 63 && __builtin_ctzll(1ULL << 40) == 40);
CHECK(__builtin_ffs(0) == 0 && __builtin_ffs(8) == 4 && __builtin_ffsll(LLONG_MIN) == 64);
CHECK(__builtin_bswap16(0x1234) == 0x3412 && __builtin_bswap32(0x12345678) == 0x78563412);
CHECK(__builtin_bswap64(0x0102030405060708) == 0x0807060504030201);
CHECK(__builtin_inff() > FLT_MAX && __builtin_nan("") != __builtin_nan(""));

#define NDEBUG
#include <cassert>
__device__ constexpr int unchecked(int x) { return assert(x < 0), x; }
CHECK(unchecked(1) == 1);
#undef NDEBUG
#include <cassert>

__global__ void library(float* x, unsigned* n) {
  using namespace std;
  assert(n != NULL);
  __typeof__(*x + 1) y =
      pow(x[0], x[1]) + sqrt(x[2]) + abs(x[3]) + std::abs(x[4]) + std::floor(n[0]);
  x[5] = isnan(y) || signbit(y) ? std::fmin(y, 1) : ldexp(n[1], 2);
  n[2] = __builtin_popcount(n[3]) + __builtin_clz(n[4]);
  __builtin_memcpy(n + 8, x, 4);
  __asm__ __volatile__("membar.gl;");
}

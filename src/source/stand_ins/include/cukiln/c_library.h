// The types and functions of the C library, less <math.h>.
#ifndef __CUKILN_C_LIBRARY_H
#define __CUKILN_C_LIBRARY_H

#define __CUKILN_INTEGERS(__name, __type)   \
  typedef signed __type int##__name##_t;    \
  typedef unsigned __type uint##__name##_t; \
  namespace std {                           \
  using ::int##__name##_t;                  \
  using ::uint##__name##_t;                 \
  }
__CUKILN_INTEGERS(8, char)
__CUKILN_INTEGERS(16, short)
__CUKILN_INTEGERS(32, int)
__CUKILN_INTEGERS(64, long)
__CUKILN_INTEGERS(_least8, char)
__CUKILN_INTEGERS(_least16, short)
__CUKILN_INTEGERS(_least32, int)
__CUKILN_INTEGERS(_least64, long)
__CUKILN_INTEGERS(_fast8, char)
__CUKILN_INTEGERS(_fast16, long)
__CUKILN_INTEGERS(_fast32, long)
__CUKILN_INTEGERS(_fast64, long)
__CUKILN_INTEGERS(ptr, long)
__CUKILN_INTEGERS(max, long)

// One name to a declaration, since a source may replace any of them.
typedef signed char __int8_t;
typedef unsigned char __uint8_t;
typedef unsigned char u_int8_t;
typedef unsigned char u_char;
typedef short __int16_t;
typedef unsigned short __uint16_t;
typedef unsigned short u_int16_t;
typedef unsigned short u_short;
typedef unsigned short ushort;
typedef int __int32_t;
typedef int pid_t;
typedef int key_t;
typedef int clockid_t;
typedef unsigned __uint32_t;
typedef unsigned u_int32_t;
typedef unsigned u_int;
typedef unsigned uint;
typedef unsigned uid_t;
typedef unsigned gid_t;
typedef unsigned id_t;
typedef unsigned mode_t;
typedef unsigned useconds_t;
typedef long __int64_t;
typedef long ssize_t;
typedef long off_t;
typedef long off64_t;
typedef long loff_t;
typedef long time_t;
typedef long suseconds_t;
typedef long register_t;
typedef unsigned long __uint64_t;
typedef unsigned long u_int64_t;
typedef unsigned long u_long;
typedef unsigned long ulong;
typedef unsigned long dev_t;
typedef unsigned long ino_t;
typedef unsigned long pthread_t;
typedef float float_t;
typedef double double_t;
struct __attribute__((aligned(16))) max_align_t {
  long long __words[4];
};
struct div_t {
  int quot, rem;
};
struct ldiv_t {
  long quot, rem;
};
struct lldiv_t {
  long long quot, rem;
};
struct timespec {
  long tv_sec, tv_nsec;
};
struct timeval {
  long tv_sec, tv_usec;
};
typedef struct _IO_FILE FILE;

// These exist only on the host. A `__host__ __device__` function may mention them, and fails to
// compile if a kernel calls it.
FILE* const stdin = 0;
FILE* const stdout = 0;
FILE* const stderr = 0;

// As templates they yield to a source's own `rand` or `strlen`, which NVRTC allows.
#if __cplusplus >= 201103L
#define __CUKILN_HOST template <class = void>
#else
#define __CUKILN_HOST extern "C"
#endif
__CUKILN_HOST void abort();
__CUKILN_HOST void exit(int);
__CUKILN_HOST void* calloc(size_t, size_t);
__CUKILN_HOST void* realloc(void*, size_t);
__CUKILN_HOST void* aligned_alloc(size_t, size_t);
__CUKILN_HOST int rand();
__CUKILN_HOST void srand(unsigned);
__CUKILN_HOST int atoi(const char*);
__CUKILN_HOST double atof(const char*);
__CUKILN_HOST char* getenv(const char*);
__CUKILN_HOST int fprintf(FILE*, const char*, ...);
__CUKILN_HOST int sprintf(char*, const char*, ...);
__CUKILN_HOST int snprintf(char*, size_t, const char*, ...);
__CUKILN_HOST int puts(const char*);
__CUKILN_HOST int fputs(const char*, FILE*);
__CUKILN_HOST int putchar(int);
__CUKILN_HOST int fflush(FILE*);
__CUKILN_HOST void perror(const char*);
__CUKILN_HOST int memcmp(const void*, const void*, size_t);
__CUKILN_HOST void* memmove(void*, const void*, size_t);
__CUKILN_HOST size_t strlen(const char*);
__CUKILN_HOST int strcmp(const char*, const char*);
__CUKILN_HOST int strncmp(const char*, const char*, size_t);
__CUKILN_HOST char* strcpy(char*, const char*);
__CUKILN_HOST char* strncpy(char*, const char*, size_t);
__CUKILN_HOST int posix_memalign(void**, size_t, size_t);
__CUKILN_HOST double drand48();

namespace std {
using ::abort;
using ::aligned_alloc;
using ::atof;
using ::atoi;
using ::calloc;
using ::clock;
using ::clock_t;
using ::va_list;
using ::div_t;
using ::double_t;
using ::exit;
using ::fflush;
using ::FILE;
using ::float_t;
using ::fprintf;
using ::fputs;
using ::free;
using ::getenv;
using ::ldiv_t;
using ::lldiv_t;
using ::malloc;
using ::max_align_t;
using ::memcmp;
using ::memcpy;
using ::memmove;
using ::memset;
using ::perror;
using ::printf;
using ::ptrdiff_t;
using ::putchar;
using ::puts;
using ::rand;
using ::realloc;
using ::size_t;
using ::snprintf;
using ::sprintf;
using ::srand;
using ::strcmp;
using ::strcpy;
using ::strlen;
using ::strncmp;
using ::strncpy;
using ::time_t;

#if __cplusplus >= 201103L
typedef decltype(nullptr) nullptr_t;
#endif
}  // namespace std

#if __cplusplus >= 201103L
using std::nullptr_t;
#endif

#endif

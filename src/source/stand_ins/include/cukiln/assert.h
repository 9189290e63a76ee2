// <assert.h>, which follows NDEBUG each time that it is included.
#ifndef __assert_fail
#define __assert_fail(__text, __file, __line, __function) \
  __assertfail(__text, __file, __line, __function, sizeof(char))
#endif

#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)               \
  (static_cast<bool>(__VA_ARGS__) \
       ? void(0)                  \
       : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__, sizeof(char)))
#endif

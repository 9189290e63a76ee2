#include <algorithm>
#include <cctype>
#include <string>
#include <unordered_map>
#include <vector>

#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// Macros that the stand-ins lack, and the headers that define them. Both are separated by spaces.
/// Only those are listed that a program might test.
struct MissingMacros {
  std::string_view headers;
  std::string_view macros;
};

std::vector<MissingMacros> missing_macros() {
  return {
      {"",
       "linux unix __OPTIMIZE__ __NO_INLINE__ __PIC__ __PIE__ __pic__ __pie__ __VERSION__ "
       "__FILE_NAME__ __STDCPP_THREADS__ __STDC_ISO_10646__ __STDC_UTF_16__ "
       "__STDC_UTF_32__ __STDC_IEC_559_COMPLEX__ __GCC_IEC_559 "
       "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 "
       "__GCC_ATOMIC_INT_LOCK_FREE __GCC_ATOMIC_LLONG_LOCK_FREE __FLT16_MAX__ __FLT16_MANT_DIG__ "
       "__FLT128_MAX__ __FLT128_MANT_DIG__ __LDBL_MAX__ __LDBL_MIN__ __LDBL_EPSILON__ "
       "__LDBL_DIG__ __LDBL_MAX_EXP__ __DECIMAL_DIG__ __FLT_HAS_INFINITY__ __FLT_HAS_QUIET_NAN__ "
       "__FLT_HAS_DENORM__ __DBL_HAS_INFINITY__ __DBL_HAS_QUIET_NAN__ __DBL_HAS_DENORM__ "
       "__INT_WIDTH__ __LONG_WIDTH__ __SIZE_WIDTH__ __INT64_C __UINT64_C __SIZEOF_FLOAT80__ "
       "__CUDACC_EXTENDED_LAMBDA__ _ISOC99_SOURCE _ISOC11_SOURCE _ATFILE_SOURCE __USE_ISOC99 "
       "__USE_ISOC11 __USE_POSIX __USE_XOPEN __USE_XOPEN2K __USE_XOPEN2K8 __USE_UNIX98 "
       "_GLIBCXX_USE_C99 _GLIBCXX_USE_C99_MATH_TR1 _GLIBCXX_USE_FLOAT128 _GLIBCXX_USE_LONG_LONG "
       "_GLIBCXX_USE_WCHAR_T _GLIBCXX_HAS_GTHREADS _GLIBCXX_HOSTED _GLIBCXX_TYPE_TRAITS "
       "_GLIBCXX_UTILITY _GLIBCXX_NUMERIC_LIMITS _SIZE_T _SIZE_T_DEFINED _PTRDIFF_T "
       "_WCHAR_T_DEFINED __CONCAT __STRING __P __cpp_lib_array_constexpr "
       "__cpp_lib_make_reverse_iterator __cpp_lib_robust_nonmodifying_seq_ops BOOL_MAX "
       "SCHAR_WIDTH UCHAR_WIDTH USHRT_WIDTH CLOCK_BOOTTIME CLOCK_MONOTONIC_COARSE "
       "CLOCK_REALTIME_COARSE CLOCK_TAI TIME_UTC TIMER_ABSTIME FD_CLR FD_ISSET FD_SET FD_SETSIZE "
       "FD_ZERO FOPEN_MAX TMP_MAX L_tmpnam P_tmpdir SEEK_DATA SEEK_HOLE FP_LLOGB0 FP_LLOGBNAN "
       "SNAN SNANF SNANL IOV_MAX LOGIN_NAME_MAX MAX_CANON MAX_INPUT MB_CUR_MAX NGROUPS_MAX NZERO "
       "TTY_NAME_MAX SEM_VALUE_MAX PTHREAD_KEYS_MAX PTHREAD_STACK_MIN _POSIX_PATH_MAX "
       "WEXITSTATUS WIFEXITED WIFSIGNALED WNOHANG WTERMSIG alloca isascii issubnormal toascii "
       "strdupa be16toh be32toh be64toh htobe16 htobe32 htobe64 htole16 htole32 htole64 le16toh "
       "le32toh le64toh"},
      {"unistd.h signal.h csignal sys/param.h sys/wait.h",
       "STDIN_FILENO STDOUT_FILENO STDERR_FILENO F_OK R_OK W_OK X_OK _POSIX_VERSION "
       "_POSIX2_VERSION _XOPEN_VERSION _POSIX_THREADS _POSIX_TIMERS _POSIX_MONOTONIC_CLOCK "
       "_POSIX_MAPPED_FILES _POSIX_BARRIERS _SC_CLK_TCK _SC_PAGESIZE _SC_PAGE_SIZE "
       "_SC_PHYS_PAGES _SC_NPROCESSORS_CONF _SC_NPROCESSORS_ONLN _SC_LEVEL1_DCACHE_SIZE "
       "_SC_LEVEL1_DCACHE_LINESIZE _SC_LEVEL2_CACHE_SIZE _SC_LEVEL3_CACHE_SIZE "
       "TEMP_FAILURE_RETRY"},
      {"signal.h csignal sys/param.h sys/wait.h",
       "NSIG SA_RESTART SA_SIGINFO SIG_DFL SIG_ERR SIG_IGN SIGABRT SIGALRM SIGBUS SIGCHLD "
       "SIGCONT SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGQUIT SIGRTMAX SIGRTMIN SIGSEGV "
       "SIGSTKSZ SIGSTOP SIGTERM SIGTRAP SIGUSR1 SIGUSR2"},
      {"sys/param.h",
       "HZ EXEC_PAGESIZE MAXHOSTNAMELEN MAXSYMLINKS NOFILE DEV_BSIZE setbit clrbit isset isclr"},
      {"fcntl.h sys/file.h",
       "AT_FDCWD F_GETFD F_GETFL F_SETFD F_SETFL FD_CLOEXEC O_APPEND O_CLOEXEC O_CREAT O_DIRECT "
       "O_DIRECTORY O_EXCL O_LARGEFILE O_NOATIME O_NONBLOCK O_RDONLY O_RDWR O_SYNC O_TMPFILE "
       "O_TRUNC O_WRONLY POSIX_FADV_SEQUENTIAL"},
      {"fcntl.h sys/stat.h", "S_IFDIR S_IFMT S_IFREG S_IRUSR S_IRWXU S_IWUSR S_IXUSR"},
      {"sys/stat.h", "S_ISDIR S_ISLNK S_ISREG"},
      {"sys/mman.h",
       "MADV_DONTNEED MADV_HUGEPAGE MAP_ANON MAP_ANONYMOUS MAP_FAILED MAP_FIXED MAP_HUGETLB "
       "MAP_LOCKED MAP_NORESERVE MAP_POPULATE MAP_PRIVATE MAP_SHARED PROT_EXEC PROT_NONE "
       "PROT_READ PROT_WRITE"},
      {"sys/time.h", "ITIMER_REAL timeradd timercmp timersub"},
      {"sys/resource.h",
       "RLIMIT_AS RLIMIT_NOFILE RLIMIT_STACK RLIM_INFINITY RUSAGE_SELF RUSAGE_THREAD"},
      {"sys/socket.h netinet/in.h arpa/inet.h netdb.h",
       "AF_INET AF_INET6 AF_UNIX MSG_NOSIGNAL SOCK_DGRAM SOCK_STREAM SOL_SOCKET SOMAXCONN "
       "SO_REUSEADDR SO_REUSEPORT"},
      {"netinet/in.h arpa/inet.h netdb.h",
       "INADDR_ANY INET_ADDRSTRLEN INET6_ADDRSTRLEN IPPROTO_TCP IPPROTO_UDP"},
      {"dlfcn.h", "RTLD_DEEPBIND RTLD_DEFAULT RTLD_GLOBAL RTLD_LAZY RTLD_LOCAL RTLD_NEXT RTLD_NOW"},
      {"sched.h pthread.h memory thread codecvt complex condition_variable filesystem fstream "
       "future iomanip ios iostream istream iterator locale mutex ostream regex shared_mutex "
       "sstream streambuf",
       "CPU_COUNT CPU_ISSET CPU_SET CPU_SETSIZE CPU_ZERO SCHED_FIFO SCHED_OTHER SCHED_RR"},
      {"pthread.h memory thread codecvt complex condition_variable filesystem fstream future "
       "iomanip ios iostream istream iterator locale mutex ostream regex shared_mutex sstream "
       "streambuf",
       "PTHREAD_BARRIER_SERIAL_THREAD PTHREAD_COND_INITIALIZER PTHREAD_CREATE_JOINABLE "
       "PTHREAD_MUTEX_INITIALIZER PTHREAD_ONCE_INIT _PTHREAD_H"},
      {"locale.h clocale codecvt complex condition_variable filesystem fstream future iomanip "
       "ios iostream istream iterator locale mutex ostream regex shared_mutex sstream streambuf "
       "bitset random stdexcept string system_error",
       "LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME"},
      {"wchar.h cwchar wctype.h cwctype iosfwd memory string_view codecvt complex "
       "condition_variable filesystem fstream future iomanip ios iostream istream iterator "
       "locale mutex ostream regex shared_mutex sstream streambuf bitset random stdexcept string "
       "system_error",
       "WEOF"},
      {"wchar.h cwchar iosfwd", "WCHAR_MAX WCHAR_MIN"},
      {"fenv.h cfenv",
       "FE_ALL_EXCEPT FE_DIVBYZERO FE_DOWNWARD FE_INEXACT FE_INVALID FE_OVERFLOW FE_TONEAREST "
       "FE_TOWARDZERO FE_UNDERFLOW FE_UPWARD"},
      {"float.h cfloat values.h",
       "DECIMAL_DIG LDBL_DECIMAL_DIG LDBL_DIG LDBL_EPSILON LDBL_HAS_SUBNORM LDBL_MAX "
       "LDBL_MAX_10_EXP LDBL_MAX_EXP LDBL_MIN LDBL_MIN_10_EXP LDBL_MIN_EXP LDBL_TRUE_MIN"},
      {"values.h", "MAXDOUBLE MAXINT MAXLONG MAXSHORT MINDOUBLE MINFLOAT MININT MINLONG MINSHORT"},
      {"stdint.h cstdint inttypes.h cinttypes",
       "INT8_WIDTH INT16_WIDTH INT32_WIDTH INT64_WIDTH UINT8_WIDTH UINT16_WIDTH UINT32_WIDTH "
       "UINT64_WIDTH INTPTR_WIDTH UINTPTR_WIDTH INTMAX_WIDTH PTRDIFF_WIDTH SIZE_WIDTH "
       "__STDC_LIMIT_MACROS __STDC_CONSTANT_MACROS"},
      {"complex.h", "I _Complex_I"},
      {"stdbool.h cstdbool", "__bool_true_false_are_defined _Bool"},
      {"setjmp.h csetjmp", "setjmp sigsetjmp"},
      {"atomic",
       "ATOMIC_FLAG_INIT ATOMIC_INT_LOCK_FREE ATOMIC_LLONG_LOCK_FREE ATOMIC_VAR_INIT "
       "__cpp_lib_atomic_is_always_lock_free __cpp_lib_atomic_ref"},
      {"any", "__cpp_lib_any"},
      {"filesystem", "__cpp_lib_filesystem"},
      {"memory", "__cpp_lib_make_unique __cpp_lib_assume_aligned __cpp_lib_to_address"},
      {"memory version", "__cpp_lib_constexpr_dynamic_alloc"},
      {"ranges algorithm iterator", "__cpp_lib_ranges"},
      {"algorithm", "__cpp_lib_constexpr_algorithms"},
      {"source_location", "__cpp_lib_source_location"},
      {"variant version", "__cpp_lib_variant"},
      {"version", "__cpp_lib_optional __cpp_lib_chrono __cpp_lib_destroying_delete"},
      {"immintrin.h x86intrin.h emmintrin.h nmmintrin.h pmmintrin.h smmintrin.h tmmintrin.h "
       "xmmintrin.h",
       "_MM_SHUFFLE _MM_TRANSPOSE4_PS _MM_FLUSH_ZERO_ON"},
      {"mpi.h",
       "MPI_VERSION MPI_SUBVERSION MPI_COMM_WORLD OPEN_MPI OMPI_MAJOR_VERSION MPICH "
       "MPICH_VERSION"},
      {"GL/gl.h GL/glew.h GL/glut.h GL/freeglut.h GLFW/glfw3.h",
       "GL_VERSION_1_1 GL_FALSE GL_TRUE GL_FLOAT GL_RGBA __gl_h_"},
      {"nvToolsExt.h nvtx3/nvToolsExt.h nvtx3/nvtx3.hpp", "NVTX_VERSION"},
  };
}

/// `_GLIBCXX_VECTOR` for `vector`, and `_SYS_STAT_H` for `sys/stat.h`.
std::string include_guard_of(std::string_view header) {
  std::string guard = header.ends_with(".h") ? "_" : "_GLIBCXX_";
  for (const unsigned char c : header)
    guard += std::isalnum(c) != 0 ? static_cast<char>(std::toupper(c)) : '_';
  return guard;
}

}  // namespace

bool may_define(std::string_view header, std::string_view macro) {
  static const auto headers_by_macro = [] {
    std::unordered_multimap<std::string_view, std::string_view> table;
    for (const auto& [headers, macros] : missing_macros()) {
      for (const std::string_view name : split(macros, ' ')) table.emplace(name, headers);
    }
    return table;
  }();
  const auto [first, last] = headers_by_macro.equal_range(macro);
  for (auto entry = first; entry != last; ++entry) {
    if (entry->second == header) return true;
    const auto headers = split(entry->second, ' ');
    if (std::find(headers.begin(), headers.end(), header) != headers.end()) return true;
  }
  return macro.starts_with('_') && !header.empty() && macro == include_guard_of(header);
}

}  // namespace cukiln::source

#include <algorithm>
#include <initializer_list>
#include <string>

#include "source/stand_ins/stand_ins.hpp"
#include "source/stand_ins/word_table.hpp"

namespace cukiln::source {
namespace {

constexpr std::string_view kThrustForHost = "#include <cukiln/thrust_host.h>\n";

WordTable included_stand_ins() {
  return word_table({
      // Each brings along what it does in libstdc++, so that the same names are visible.
      {"algorithm valarray", "#include <cukiln/algorithm.h>\n"},
      {"array", "#include <cukiln/array.h>\n"},
      {"bit", "#include <cukiln/bit.h>\n"},
      {"charconv",
       "#include <cukiln/bit.h>\n"
       "#include <cukiln/errno_macros.h>\n"},
      {"complex ccomplex ctgmath",
       "#include <cukiln/complex.h>\n"
       "#include <cukiln/strings.h>\n"},
      {"cstddef", "#include <cukiln/byte.h>\n"},
      {"deque forward_list list queue set stack vector",
       "#include <cukiln/functors.h>\n"
       "#include <cukiln/range_access.h>\n"},
      {"map unordered_map unordered_set",
       "#include <cukiln/functors.h>\n"
       "#include <cukiln/range_access.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"functional",
       "#include <cukiln/algorithm.h>\n"
       "#include <cukiln/array.h>\n"
       "#include <cukiln/functional.h>\n"
       "#include <cukiln/functors.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"iosfwd", "#include <cukiln/ios.h>\n"},
      {"memory",
       "#include <cukiln/bit.h>\n"
       "#include <cukiln/functors.h>\n"
       "#include <cukiln/ios.h>\n"
       "#include <cukiln/stdint_macros.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"numeric",
       "#include <cukiln/bit.h>\n"
       "#include <cukiln/functors.h>\n"
       "#include <cukiln/numeric.h>\n"},
      {"numbers", "#include <cukiln/numbers.h>\n"},
      {"optional", "#include <cukiln/optional.h>\n"},
      {"random",
       "#include <cukiln/bit.h>\n"
       "#include <cukiln/numeric.h>\n"
       "#include <cukiln/strings.h>\n"},
      {"span", "#include <cukiln/span.h>\n"},
      {"ranges",
       "#include <cukiln/optional.h>\n"
       "#include <cukiln/span.h>\n"
       "#include <cukiln/strings.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"string_view",
       "#include <cukiln/ios.h>\n"
       "#include <cukiln/stdint_macros.h>\n"
       "#include <cukiln/string_view.h>\n"},
      {"tuple scoped_allocator", "#include <cukiln/tuple.h>\n"},
      {"utility", "#include <cukiln/tuple_protocol.h>\n"},
      {"version", "#include <cukiln/version.h>\n"},
      {"bitset codecvt fstream iomanip ios iostream istream iterator locale ostream shared_mutex "
       "sstream stdexcept streambuf string syncstream system_error",
       "#include <cukiln/strings.h>\n"},
      {"condition_variable filesystem format future memory_resource mutex print",
       "#include <cukiln/strings.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"regex",
       "#include <cukiln/algorithm.h>\n"
       "#include <cukiln/strings.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"thread",
       "#include <cukiln/errno_macros.h>\n"
       "#include <cukiln/functors.h>\n"
       "#include <cukiln/ios.h>\n"
       "#include <cukiln/stdint_macros.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"execution",
       "#include <cukiln/algorithm.h>\n"
       "#include <cukiln/array.h>\n"
       "#include <cukiln/bit.h>\n"
       "#include <cukiln/byte.h>\n"
       "#include <cukiln/functional.h>\n"
       "#include <cukiln/numeric.h>\n"
       "#include <cukiln/strings.h>\n"
       "#include <cukiln/tuple.h>\n"},
      {"bits/stdc++.h",
       "#include <cukiln/algorithm.h>\n"
       "#include <cukiln/array.h>\n"
       "#include <cukiln/assert.h>\n"
       "#include <cukiln/bit.h>\n"
       "#include <cukiln/byte.h>\n"
       "#include <cukiln/complex.h>\n"
       "#include <cukiln/float_macros.h>\n"
       "#include <cukiln/functional.h>\n"
       "#include <cukiln/inttypes_macros.h>\n"
       "#include <cukiln/numbers.h>\n"
       "#include <cukiln/numeric.h>\n"
       "#include <cukiln/optional.h>\n"
       "#include <cukiln/span.h>\n"
       "#include <cukiln/strings.h>\n"
       "#include <cukiln/tuple.h>\n"},
      // C and POSIX. Most of C is in the prelude.
      {"cassert assert.h", "#include <cukiln/assert.h>\n"},
      {"cerrno errno.h", "#include <cukiln/errno_macros.h>\n"},
      {"cfloat float.h values.h", "#include <cukiln/float_macros.h>\n"},
      {"cinttypes inttypes.h", "#include <cukiln/inttypes_macros.h>\n"},
      {"cstdint stdint.h atomic chrono ratio arpa/inet.h netinet/in.h",
       "#include <cukiln/stdint_macros.h>\n"},
      {"complex.h tgmath.h", "#include <cukiln/complex.h>\n"},
      {"byteswap.h", "#include <cukiln/byteswap.h>\n"},
      {"sys/param.h", "#include <cukiln/param.h>\n"},
      // The toolkit.
      {"cub/cub.cuh", "#include <cukiln/cub.h>\n"},
      {"thrust/adjacent_difference.h thrust/allocate_unique.h thrust/binary_search.h "
       "thrust/copy.h thrust/count.h thrust/device_allocator.h thrust/device_delete.h "
       "thrust/device_free.h thrust/device_make_unique.h thrust/device_malloc.h "
       "thrust/device_malloc_allocator.h thrust/device_new.h thrust/device_new_allocator.h "
       "thrust/device_ptr.h thrust/device_reference.h thrust/device_vector.h thrust/equal.h "
       "thrust/event.h thrust/execution_policy.h thrust/extrema.h thrust/fill.h thrust/find.h "
       "thrust/for_each.h thrust/future.h thrust/gather.h thrust/generate.h thrust/host_vector.h "
       "thrust/inner_product.h thrust/logical.h thrust/memory.h thrust/merge.h thrust/mismatch.h "
       "thrust/partition.h thrust/per_device_resource.h thrust/reduce.h thrust/remove.h "
       "thrust/replace.h thrust/reverse.h thrust/scan.h thrust/scatter.h thrust/sequence.h "
       "thrust/set_operations.h thrust/shuffle.h thrust/sort.h thrust/swap.h "
       "thrust/system_error.h thrust/tabulate.h thrust/transform.h thrust/transform_reduce.h "
       "thrust/transform_scan.h thrust/uninitialized_copy.h thrust/uninitialized_fill.h "
       "thrust/unique.h thrust/universal_allocator.h thrust/universal_ptr.h "
       "thrust/universal_vector.h thrust/iterator/retag.h thrust/system/error_code.h "
       "thrust/system/system_error.h cub/util_allocator.cuh",
       kThrustForHost},
  });
}

WordTable empty_stand_ins() {
  return word_table({
      // In the prelude, or of no use to device code.
      {"any barrier cctype cfenv ciso646 climits clocale cmath compare concepts coroutine "
       "csetjmp csignal cstdalign cstdarg cstdbool cstdio cstdlib cstring ctime cuchar cwchar "
       "cwctype exception expected initializer_list latch limits new semaphore source_location "
       "stop_token type_traits typeindex typeinfo variant"},
      {"aio.h alloca.h argp.h arm_neon.h cpuid.h ctype.h cxxabi.h dirent.h dlfcn.h emmintrin.h "
       "endian.h err.h error.h execinfo.h fcntl.h features.h fenv.h fnmatch.h getopt.h glob.h "
       "grp.h ifaddrs.h immintrin.h iso646.h libgen.h limits.h locale.h malloc.h math.h memory.h "
       "mm_malloc.h mmintrin.h netdb.h nmmintrin.h omp.h pmmintrin.h poll.h pthread.h pwd.h "
       "regex.h sched.h search.h semaphore.h setjmp.h signal.h smmintrin.h spawn.h stdalign.h "
       "stdarg.h stdatomic.h stdbool.h stddef.h stdio.h stdlib.h string.h strings.h syscall.h "
       "sysexits.h syslog.h termios.h time.h tmmintrin.h unistd.h utime.h wchar.h wctype.h "
       "x86intrin.h xmmintrin.h mpi.h ieee754.h link.h uchar.h ucontext.h"},
      // Built into NVRTC.
      {"builtin_types.h channel_descriptor.h common_functions.h cuda_runtime.h "
       "cuda_runtime_api.h device_atomic_functions.h device_double_functions.h "
       "device_functions.h device_launch_parameters.h device_types.h driver_functions.h "
       "driver_types.h host_config.h host_defines.h library_types.h math_functions.h "
       "sm_20_atomic_functions.h sm_20_intrinsics.h sm_30_intrinsics.h sm_32_atomic_functions.h "
       "sm_32_intrinsics.h sm_35_atomic_functions.h sm_35_intrinsics.h sm_60_atomic_functions.h "
       "sm_61_intrinsics.h surface_indirect_functions.h surface_types.h "
       "texture_indirect_functions.h texture_types.h vector_functions.h vector_types.h "
       "crt/host_defines.h crt/host_config.h crt/device_functions.h crt/math_functions.h "
       "crt/common_functions.h"},
      // For the host only.
      {"cuda/memory_resource nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h"},
  });
}

WordTable all_stand_ins() {
  // The libraries of the host are taken to be those that cukiln was built with.
  static const std::string versions =
      formatted("#define __CUKILN_GLIBCXX_DATE {}\n#define __CUKILN_GLIBC_MINOR {}\n", __GLIBCXX__,
                __GLIBC_MINOR__);
  WordTable texts = {
      {"cukiln/library_versions.h", versions},
#include "stand_in_files.inc"
  };
  texts.merge(included_stand_ins());
  texts.merge(empty_stand_ins());
  return texts;
}

bool is_in_folder(std::string_view header, std::initializer_list<std::string_view> folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&](std::string_view folder) { return header.starts_with(folder); });
}

}  // namespace

std::optional<std::string_view> stand_in_for(std::string_view header) {
  static const WordTable texts = all_stand_ins();
  if (const auto found = texts.find(header); found != texts.end()) return found->second;

  if (header.starts_with("cub/device/")) return texts.at("cub/cub.cuh");
  // Thrust's iterators include the `detail` of its systems.
  if (is_in_folder(header, {"thrust/async/", "thrust/mr/", "thrust/system/"}) &&
      !contains(header, "/detail/"))
    return kThrustForHost;
  if (header.starts_with("nvtx3/")) return "";

  // A project may have folders of these names too, so the ending of the name must also fit.
  const bool is_hosts =
      header.ends_with(".h")
          ? is_in_folder(header, {"sys/", "bits/", "linux/", "asm/", "arpa/", "net/if", "netinet/",
                                  "GL/", "EGL/", "GLES", "GLFW/", "X11/"})
          : is_in_folder(header, {"experimental/", "ext/", "tr1/", "parallel/"}) &&
                !contains(header, ".");
  if (is_hosts) return "";
  return std::nullopt;
}

}  // namespace cukiln::source

/* The C API, in C99. Each call does what its namesake in <cukiln/cukiln.hpp> does.
 *
 * - A call returns a status. After a failure, `cukiln_error_message` says why, and a handle that
 *   the call was to give is null.
 * - A handle keeps what it needs alive, so handles are destroyed in any order. Destroying null
 *   does nothing. Threads may share a handle, but not while one changes a `cukiln_launch` or
 *   uses a `cukiln_graph`.
 * - A struct that starts with `struct_size` may grow at its end. Set that member to the struct's
 *   `sizeof` and zero what you don't use: zero and null mean the default. A struct from an older
 *   header is accepted. So is one from a newer header, unless it sets an unknown member.
 * - A list ends with null. Strings and lists are copied.
 */
#ifndef CUKILN_CUKILN_H
#define CUKILN_CUKILN_H

#include <cukiln/export.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct CUfunc_st;
struct CUstream_st;

/* A `CUstream` or a `cudaStream_t`. Null is the legacy default stream. */
typedef struct CUstream_st* cukiln_stream;

typedef struct cukiln_jit cukiln_jit;
typedef struct cukiln_program cukiln_program;
typedef struct cukiln_module cukiln_module;
typedef struct cukiln_kernel cukiln_kernel;
typedef struct cukiln_future cukiln_future;
typedef struct cukiln_launch cukiln_launch;
typedef struct cukiln_graph cukiln_graph;
typedef struct cukiln_buffer cukiln_buffer;

/* Errors */

typedef int32_t cukiln_status;
enum {
  CUKILN_OK = 0,
  CUKILN_ERROR_OTHER = 1,       /* as when the host is out of memory */
  CUKILN_ERROR_ARGUMENT = 2,    /* a wrong file, option, shape or argument */
  CUKILN_ERROR_COMPILE = 3,     /* the message ends with the compiler's log */
  CUKILN_ERROR_UNAVAILABLE = 4, /* no GPU, driver or NVRTC */
  CUKILN_ERROR_DRIVER = 5,      /* a call to the driver failed */
  CUKILN_ERROR_STICKY = 6,      /* the context can do no more work, as after a kernel's fault */
  CUKILN_ERROR_CANCELLED = 7    /* the future was cancelled */
};

/* The calling thread's last failure, valid until its next one. Never null. */
CUKILN_API const char* cukiln_error_message(void);

/* The caches and the compiler's workers */

typedef int32_t cukiln_log_level;
enum {
  CUKILN_LOG_DEBUG = 1,
  CUKILN_LOG_INFO = 2,
  CUKILN_LOG_WARNING = 3,
  CUKILN_LOG_ERROR = 4,
  CUKILN_LOG_OFF = 5
};

/* Called for one message at a time, from any thread, while any handle that came from the
 * `cukiln_jit` lives. It must not call back into cukiln. */
typedef void (*cukiln_log_callback)(void* data, cukiln_log_level level, const char* message);

/* For an option that may also be left to its environment variable. */
typedef int32_t cukiln_choice;
enum { CUKILN_UNSET = 0, CUKILN_YES = 1, CUKILN_NO = 2 };

typedef struct cukiln_jit_options {
  size_t struct_size;
  const char* cache_dir;
  uint64_t cache_bytes;
  int32_t no_disk_cache;
  uint32_t workers;
  const char* nvrtc;
  uint64_t compile_timeout_ms;
  uint64_t compile_memory_bytes;
  uint32_t max_modules;
  cukiln_log_level log_level;
  cukiln_log_callback log;
  void* log_data;
  const char* pack;       /* the path of a pack */
  const char* pack_bytes; /* or its bytes */
  size_t pack_size;
  int32_t no_pack; /* whatever CUKILN_PACK says */
  cukiln_choice may_compile;
  const char* remote; /* "" for none, whatever CUKILN_REMOTE says */
  const char* record; /* "" for none, whatever CUKILN_RECORD says */
  const char* worker_path;
  uint64_t memory_cache_bytes;
} cukiln_jit_options;

/* `options` may be null. */
CUKILN_API cukiln_status cukiln_jit_create(const cukiln_jit_options* options, cukiln_jit** jit);
CUKILN_API void cukiln_jit_destroy(cukiln_jit* jit);

/* Programs */

/* A file in memory. A list of them ends with one whose name is null. */
typedef struct cukiln_file {
  const char* name;
  const char* code;
  size_t size; /* 0 if `code` ends with a NUL */
} cukiln_file;

typedef struct cukiln_program_options {
  size_t struct_size;
  const char* arch;
  const char* const* defines; /* each is NAME or NAME=VALUE */
  const char* const* include_dirs;
  const char* const* options;
  const cukiln_file* headers;
  const char* const* link; /* the paths of sources, objects and libraries */
  const char* base_dir;    /* where the relative paths in these options start */
} cukiln_program_options;

/* `options` may be null. These compile nothing yet. */
CUKILN_API cukiln_status cukiln_program_from_file(const cukiln_jit* jit, const char* path,
                                                  const cukiln_program_options* options,
                                                  cukiln_program** program);
CUKILN_API cukiln_status cukiln_program_from_text(const cukiln_jit* jit, const char* name,
                                                  const char* code,
                                                  const cukiln_program_options* options,
                                                  cukiln_program** program);
/* The source is the file `name` among `files`, which CMake's `cukiln_embed` makes. The others are
 * its headers. */
CUKILN_API cukiln_status cukiln_program_from_embedded(const cukiln_jit* jit,
                                                      const cukiln_file* files, const char* name,
                                                      const cukiln_program_options* options,
                                                      cukiln_program** program);
CUKILN_API void cukiln_program_destroy(cukiln_program* program);

/* A kernel by its C++ name, as in `add` or `fill<int, 7>`. */
CUKILN_API cukiln_status cukiln_program_kernel(const cukiln_program* program, const char* name,
                                               cukiln_kernel** kernel);
/* Compiles many kernels on all cores. */
CUKILN_API cukiln_status cukiln_program_prefetch(const cukiln_program* program,
                                                 const char* const* names);
/* One module for several kernels. With null for `names`, that of the non-template kernels. */
CUKILN_API cukiln_status cukiln_program_module(const cukiln_program* program,
                                               const char* const* names, cukiln_module** module);

/* A kernel that is compiled in the background */

CUKILN_API cukiln_status cukiln_program_kernel_async(const cukiln_program* program,
                                                     const char* name, cukiln_future** future);
/* Never waits. While the compile goes on, it succeeds and gives a null kernel. */
CUKILN_API cukiln_status cukiln_future_try_get(const cukiln_future* future, cukiln_kernel** kernel);
CUKILN_API cukiln_status cukiln_future_get(const cukiln_future* future, cukiln_kernel** kernel);
/* Unless the compile is over, both calls above give `CUKILN_ERROR_CANCELLED`, on every thread. */
CUKILN_API cukiln_status cukiln_future_cancel(const cukiln_future* future);
/* It cancels nothing, and never waits. */
CUKILN_API void cukiln_future_destroy(cukiln_future* future);

/* Modules and their variables */

CUKILN_API cukiln_status cukiln_module_kernel(const cukiln_module* module, const char* name,
                                              cukiln_kernel** kernel);
/* A variable's device address. */
CUKILN_API cukiln_status cukiln_module_address(const cukiln_module* module, const char* name,
                                               void** address);
/* They copy bytes, and check only that `size` is the variable's: see `cukiln_module_write_array`.
   Both follow the work on `stream`, and return when done. */
CUKILN_API cukiln_status cukiln_module_write(const cukiln_module* module, const char* name,
                                             const void* host, size_t size, cukiln_stream stream);
CUKILN_API cukiln_status cukiln_module_read(const cukiln_module* module, const char* name,
                                            void* host, size_t size, cukiln_stream stream);
CUKILN_API void cukiln_module_destroy(cukiln_module* module);

/* Arguments */

/* The type of a number. As what a pointer points at, `CUKILN_ANY` matches everything. */
typedef int32_t cukiln_scalar;
enum {
  CUKILN_ANY = 0,
  CUKILN_BOOL = 1,
  CUKILN_INT8 = 2,
  CUKILN_INT16 = 3,
  CUKILN_INT32 = 4,
  CUKILN_INT64 = 5,
  CUKILN_UINT8 = 6,
  CUKILN_UINT16 = 7,
  CUKILN_UINT32 = 8,
  CUKILN_UINT64 = 9,
  CUKILN_FLOAT16 = 10,
  CUKILN_BFLOAT16 = 11,
  CUKILN_FLOAT32 = 12,
  CUKILN_FLOAT64 = 13,
  CUKILN_FLOAT8_E4M3FN = 14,
  CUKILN_FLOAT8_E5M2 = 15,
  CUKILN_COMPLEX64 = 16,
  CUKILN_COMPLEX128 = 17
};

enum {
  CUKILN_MEMBER_NUMBER = 0,  /* of the type `scalar` */
  CUKILN_MEMBER_POINTER = 1, /* to `pointee` if that is set, and otherwise to `scalar` */
  CUKILN_MEMBER_BYTES = 2    /* `count` bytes that are not checked */
};

/* A number, a pointer or an array of them. A nested struct is listed as its own members. */
typedef struct cukiln_member {
  size_t offset;
  int32_t kind;
  cukiln_scalar scalar;
  size_t count; /* the length of an array; 0 means 1 */
  const struct cukiln_layout* pointee;
} cukiln_member;

/* A struct, to be compared with the kernel's. Its members are in order of offset. */
typedef struct cukiln_layout {
  size_t size;
  const cukiln_member* members;
  size_t member_count;
} cukiln_layout;

enum {
  CUKILN_ARG_INT = 1,
  CUKILN_ARG_UINT = 2,
  CUKILN_ARG_REAL = 3,
  CUKILN_ARG_POINTER = 4,
  CUKILN_ARG_BYTES = 5,
  CUKILN_ARG_STRUCT = 6,
  CUKILN_ARG_STRUCT_POINTER = 7
};

/* One argument of a kernel. In C, make it with the functions below. */
typedef struct cukiln_arg {
  int32_t kind;
  cukiln_scalar element; /* of a pointer */
  size_t size;           /* of bytes; for a struct, the address of its layout */
  union {
    int64_t i;
    uint64_t u;
    double real;
    const void* address; /* a pointer's on the device, bytes' on the host */
  } value;
} cukiln_arg;

/* For any arithmetic parameter that holds the value. */
static inline cukiln_arg cukiln_int(int64_t value) {
  cukiln_arg arg = {CUKILN_ARG_INT, CUKILN_ANY, 0, {value}};
  return arg;
}

static inline cukiln_arg cukiln_uint(uint64_t value) {
  cukiln_arg arg = {CUKILN_ARG_UINT, CUKILN_ANY, 0, {0}};
  arg.value.u = value;
  return arg;
}

/* For a floating-point parameter. */
static inline cukiln_arg cukiln_real(double value) {
  cukiln_arg arg = {CUKILN_ARG_REAL, CUKILN_ANY, 0, {0}};
  arg.value.real = value;
  return arg;
}

/* A device pointer, a `CUdeviceptr` cast to one, or null. */
static inline cukiln_arg cukiln_pointer(const void* address, cukiln_scalar element) {
  cukiln_arg arg = {CUKILN_ARG_POINTER, element, 0, {0}};
  arg.value.address = address;
  return arg;
}

/* A struct of which only the size is checked. It is copied by the call that takes the argument. */
static inline cukiln_arg cukiln_bytes(const void* data, size_t size) {
  cukiln_arg arg = {CUKILN_ARG_BYTES, CUKILN_ANY, size, {0}};
  arg.value.address = data;
  return arg;
}

/* A struct whose members are checked. `layout` is read by the call that takes the argument. */
static inline cukiln_arg cukiln_struct(const void* data, const cukiln_layout* layout) {
  cukiln_arg arg = {CUKILN_ARG_STRUCT, CUKILN_ANY, (size_t)layout, {0}};
  arg.value.address = data;
  return arg;
}

/* A device pointer to such structs. */
static inline cukiln_arg cukiln_struct_pointer(const void* address, const cukiln_layout* layout) {
  cukiln_arg arg = {CUKILN_ARG_STRUCT_POINTER, CUKILN_ANY, (size_t)layout, {0}};
  arg.value.address = address;
  return arg;
}

/* Variables and constants with their types */

/* `first` is a `cukiln_pointer` or a `cukiln_struct_pointer` to `size` bytes of host memory.
   Numbers are converted and structs are compared, by the rule for arguments. */
CUKILN_API cukiln_status cukiln_module_write_array(const cukiln_module* module, const char* name,
                                                   const cukiln_arg* first, size_t size,
                                                   cukiln_stream stream);
CUKILN_API cukiln_status cukiln_module_read_array(const cukiln_module* module, const char* name,
                                                  const cukiln_arg* first, size_t size,
                                                  cukiln_stream stream);
/* Writes the value of an expression such as "sizeof(Tile<128>::Shared)" as one number of the given
   type, which must hold it. It needs no GPU. */
CUKILN_API cukiln_status cukiln_program_constant(const cukiln_program* program,
                                                 const char* expression, cukiln_scalar type,
                                                 void* value);

/* Kernels */

/* Give all three sides, as in {256, 1, 1}: a side of 0 is refused. */
typedef struct cukiln_dim3 {
  int64_t x;
  int64_t y;
  int64_t z;
} cukiln_dim3;

/* For a setting of which 0 is a value. {1, 0} sets it to 0. */
typedef struct cukiln_optional_int {
  int32_t is_set;
  int32_t value;
} cukiln_optional_int;

typedef struct cukiln_launch_config {
  size_t struct_size;
  cukiln_dim3 grid;
  cukiln_dim3 block;
  size_t shared_bytes;
  cukiln_stream stream;
  cukiln_dim3 cluster; /* all zero leaves it to the kernel */
  int32_t cooperative;
  int32_t dependent;            /* programmatic dependent launch */
  int64_t may_be_empty;         /* a grid with a side of 0 launches nothing, and is no error */
  cukiln_optional_int priority; /* lower is more urgent */
  cukiln_optional_int shared_carveout; /* a percentage */
} cukiln_launch_config;

/* The strings in these two are valid while the kernel's handle is. */
typedef struct cukiln_kernel_info {
  size_t struct_size;
  const char* name;
  const char* arch;
  const char* ptx;
  const char* log;
  size_t param_count;
  size_t registers;
  size_t shared_bytes;
  size_t local_bytes;
  size_t spill_bytes;
} cukiln_kernel_info;

typedef struct cukiln_param_info {
  size_t struct_size;
  const char* name;
  const char* type;
  size_t size;
} cukiln_param_info;

/* Checks the shape and the arguments, and queues the kernel in the thread's current context. */
CUKILN_API cukiln_status cukiln_kernel_launch(const cukiln_kernel* kernel,
                                              const cukiln_launch_config* config,
                                              const cukiln_arg* args, size_t count);
/* Sets the grid and block of `config`, for its `shared_bytes` and a thread for each element. It
   also sets `may_be_empty`, so that a launch over an empty problem does nothing. */
CUKILN_API cukiln_status cukiln_kernel_config_for(const cukiln_kernel* kernel, int64_t x, int64_t y,
                                                  int64_t z, cukiln_launch_config* config);
/* The dynamic shared memory that a block of so many threads needs. */
typedef size_t (*cukiln_shared_bytes_callback)(void* data, int32_t threads);
/* Sets the grid, block and `shared_bytes` of `config` for a grid-stride loop. With null for
   `shared_bytes`, every block needs that of `config`. A `max_threads` of 0 is no limit. */
CUKILN_API cukiln_status cukiln_kernel_config_filling_gpu(const cukiln_kernel* kernel,
                                                          cukiln_shared_bytes_callback shared_bytes,
                                                          void* data, int32_t max_threads,
                                                          cukiln_launch_config* config);
/* The `CUfunction` in the current context. It is valid while the kernel's handle is. */
CUKILN_API cukiln_status cukiln_kernel_function(const cukiln_kernel* kernel,
                                                struct CUfunc_st** function);
/* Loads the code into the context now, and not at the first launch. */
CUKILN_API cukiln_status cukiln_kernel_load(const cukiln_kernel* kernel);
CUKILN_API cukiln_status cukiln_kernel_describe(const cukiln_kernel* kernel,
                                                cukiln_kernel_info* info);
CUKILN_API cukiln_status cukiln_kernel_describe_param(const cukiln_kernel* kernel, size_t position,
                                                      cukiln_param_info* info);
CUKILN_API cukiln_status cukiln_kernel_module(const cukiln_kernel* kernel, cukiln_module** module);
CUKILN_API void cukiln_kernel_destroy(cukiln_kernel* kernel);

typedef struct cukiln_specialize_options {
  size_t struct_size;
  size_t max_variants; /* 64 by default */
  int64_t no_wait;     /* the generic kernel runs while new values are compiled */
} cukiln_specialize_options;

/* A kernel whose launches run code in which the arguments for the parameters in the list `names`
   are constants. "blockDim" is the block's shape. `options` may be null. */
CUKILN_API cukiln_status cukiln_kernel_specialize(const cukiln_kernel* kernel,
                                                  const char* const* names,
                                                  const cukiln_specialize_options* options,
                                                  cukiln_kernel** specialized);

/* A launch that is set up step by step */

CUKILN_API cukiln_status cukiln_kernel_prepare(const cukiln_kernel* kernel, cukiln_launch** launch);
CUKILN_API cukiln_status cukiln_launch_set_block_shape(cukiln_launch* launch, int64_t x, int64_t y,
                                                       int64_t z);
CUKILN_API cukiln_status cukiln_launch_set_grid_shape(cukiln_launch* launch, int64_t x, int64_t y,
                                                      int64_t z);
CUKILN_API cukiln_status cukiln_launch_set_shared_size(cukiln_launch* launch, size_t bytes);
CUKILN_API cukiln_status cukiln_launch_set_stream(cukiln_launch* launch, cukiln_stream stream);
/* Replaces all four settings above. */
CUKILN_API cukiln_status cukiln_launch_set_config(cukiln_launch* launch,
                                                  const cukiln_launch_config* config);
CUKILN_API cukiln_status cukiln_launch_set_param(cukiln_launch* launch, size_t position,
                                                 const cukiln_arg* value);
CUKILN_API cukiln_status cukiln_launch_set_named_param(cukiln_launch* launch, const char* name,
                                                       const cukiln_arg* value);
/* Makes those checks that need no GPU. */
CUKILN_API cukiln_status cukiln_launch_check(const cukiln_launch* launch);
/* Queues the kernel, any number of times. Refuses while a parameter is unset. */
CUKILN_API cukiln_status cukiln_launch_submit(const cukiln_launch* launch);
CUKILN_API void cukiln_launch_destroy(cukiln_launch* launch);

/* Launches that are recorded once, and replayed in order as one CUDA graph */

/* The launches are copied, and their streams are ignored. */
CUKILN_API cukiln_status cukiln_graph_create(cukiln_launch* const* launches, cukiln_graph** graph);
/* Replaces one launch for the replays to come. */
CUKILN_API cukiln_status cukiln_graph_set_launch(cukiln_graph* graph, size_t position,
                                                 const cukiln_launch* launch);
CUKILN_API cukiln_status cukiln_graph_launch(cukiln_graph* graph, cukiln_stream stream);
CUKILN_API void cukiln_graph_destroy(cukiln_graph* graph);

/* Device memory, for a host that has no other CUDA library */

CUKILN_API cukiln_status cukiln_buffer_create(size_t size, cukiln_buffer** buffer);
/* A device address. */
CUKILN_API void* cukiln_buffer_data(const cukiln_buffer* buffer);
/* `size` must be the buffer's. Both follow the work on `stream`, and return when done. */
CUKILN_API cukiln_status cukiln_buffer_upload(cukiln_buffer* buffer, const void* host, size_t size,
                                              cukiln_stream stream);
CUKILN_API cukiln_status cukiln_buffer_download(const cukiln_buffer* buffer, void* host,
                                                size_t size, cukiln_stream stream);
CUKILN_API void cukiln_buffer_destroy(cukiln_buffer* buffer);

/* Waits for a stream's work. A kernel's fault surfaces here. */
CUKILN_API cukiln_status cukiln_synchronize(cukiln_stream stream);

#ifdef __cplusplus
}
#endif

#endif

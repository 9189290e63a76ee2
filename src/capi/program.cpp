// From options and a source to kernels and modules.
#include <algorithm>
#include <chrono>
#include <cukiln/embedded.hpp>

#include "capi/arguments.hpp"
#include "capi/boundary.hpp"

using namespace cukiln;
using namespace cukiln::capi;

namespace {

static_assert(static_cast<int>(LogLevel::debug) + 1 == CUKILN_LOG_DEBUG &&
              static_cast<int>(LogLevel::off) + 1 == CUKILN_LOG_OFF);

LogLevel log_level_of(cukiln_log_level level) {
  if (level < CUKILN_LOG_DEBUG || level > CUKILN_LOG_OFF) {
    throw ArgumentError("log_level is " + std::to_string(level) +
                        ", which is no CUKILN_LOG_ value");
  }
  return static_cast<LogLevel>(level - 1);
}

bool is_yes(cukiln_choice choice, const std::string& name) {
  if (choice != CUKILN_YES && choice != CUKILN_NO) {
    throw ArgumentError(name + " is " + std::to_string(choice) + ", which is no cukiln_choice");
  }
  return choice == CUKILN_YES;
}

// UINT64_MAX, meant as no limit, must not turn negative.
std::chrono::milliseconds timeout_of(std::uint64_t milliseconds) {
  return std::chrono::milliseconds(std::min<std::uint64_t>(milliseconds, INT64_MAX));
}

JitOptions jit_options_of(const cukiln_jit_options& given) {
  JitOptions options;
  options.disk_cache = given.no_disk_cache == 0;
  if (given.cache_dir != nullptr) options.cache_dir = given.cache_dir;
  if (given.cache_bytes != 0) options.cache_bytes = given.cache_bytes;
  if (given.workers != 0) options.workers = given.workers;
  if (given.nvrtc != nullptr) options.nvrtc = given.nvrtc;
  if (given.compile_timeout_ms != 0) options.compile_timeout = timeout_of(given.compile_timeout_ms);
  if (given.compile_memory_bytes != 0) options.compile_memory_bytes = given.compile_memory_bytes;
  if (given.max_modules != 0) options.max_modules = given.max_modules;
  if (given.log_level != 0) options.log_level = log_level_of(given.log_level);
  if (given.pack != nullptr) options.pack = given.pack;
  if (given.pack_bytes != nullptr) options.pack_bytes = {given.pack_bytes, given.pack_size};
  options.use_pack = given.no_pack == 0;
  if (given.may_compile != CUKILN_UNSET)
    options.may_compile = is_yes(given.may_compile, "may_compile");
  if (given.remote != nullptr) options.remote = given.remote;
  if (given.record != nullptr) options.record = given.record;
  if (given.worker_path != nullptr) options.worker_path = given.worker_path;
  if (given.memory_cache_bytes != 0) options.memory_cache_bytes = given.memory_cache_bytes;
  if (given.log != nullptr) {
    options.log = [log = given.log, data = given.log_data](LogLevel level, std::string_view text) {
      log(data, static_cast<cukiln_log_level>(level) + 1, std::string(text).c_str());
    };
  }
  return options;
}

/// `source_with` makes the source, given the options' headers.
template <class MakeSource>
cukiln_status create_program(const cukiln_jit* jit, const cukiln_program_options* options,
                             cukiln_program** program, const MakeSource& source_with) {
  return created(program, [&] {
    const auto given = optional_input(options, "cukiln_program_options");
    const auto include_dirs = strings_of(given.include_dirs);
    const auto link = strings_of(given.link);
    return required(jit, "jit")
        ->value.program(source_with(headers_of(given.headers)),
                        {.arch = given.arch != nullptr ? given.arch : "",
                         .defines = strings_of(given.defines),
                         .include_dirs = {include_dirs.begin(), include_dirs.end()},
                         .options = strings_of(given.options),
                         .link = {link.begin(), link.end()},
                         .base_dir = given.base_dir != nullptr ? given.base_dir : ""});
  });
}

}  // namespace

cukiln_status cukiln_jit_create(const cukiln_jit_options* options, cukiln_jit** jit) {
  return created(
      jit, [&] { return Jit(jit_options_of(optional_input(options, "cukiln_jit_options"))); });
}

void cukiln_jit_destroy(cukiln_jit* jit) { delete jit; }

cukiln_status cukiln_program_from_file(const cukiln_jit* jit, const char* path,
                                       const cukiln_program_options* options,
                                       cukiln_program** program) {
  return create_program(jit, options, program, [&](std::vector<Header> headers) {
    return Source::file(required(path, "path"), std::move(headers));
  });
}

cukiln_status cukiln_program_from_text(const cukiln_jit* jit, const char* name, const char* code,
                                       const cukiln_program_options* options,
                                       cukiln_program** program) {
  return create_program(jit, options, program, [&](std::vector<Header> headers) {
    return Source::text(required(name, "name"), required(code, "code"), std::move(headers));
  });
}

cukiln_status cukiln_program_from_embedded(const cukiln_jit* jit, const cukiln_file* files,
                                           const char* name, const cukiln_program_options* options,
                                           cukiln_program** program) {
  return create_program(jit, options, program, [&](std::vector<Header> headers) {
    return embedded_source(required(files, "files"), required(name, "name"), std::move(headers));
  });
}

void cukiln_program_destroy(cukiln_program* program) { delete program; }

cukiln_status cukiln_program_kernel(const cukiln_program* program, const char* name,
                                    cukiln_kernel** kernel) {
  return created(
      kernel, [&] { return required(program, "program")->value.kernel(required(name, "name")); });
}

cukiln_status cukiln_program_prefetch(const cukiln_program* program, const char* const* names) {
  return guarded([&] { required(program, "program")->value.prefetch(strings_of(names)); });
}

cukiln_status cukiln_program_module(const cukiln_program* program, const char* const* names,
                                    cukiln_module** module) {
  return created(module,
                 [&] { return required(program, "program")->value.module(strings_of(names)); });
}

cukiln_status cukiln_program_constant(const cukiln_program* program, const char* expression,
                                      cukiln_scalar type, void* value) {
  return guarded([&] {
    required(program, "program")
        ->value.read_constant(required(expression, "expression"),
                              scalar_from(type, "a constant's type"), required(value, "value"));
  });
}

cukiln_status cukiln_module_kernel(const cukiln_module* module, const char* name,
                                   cukiln_kernel** kernel) {
  return created(kernel,
                 [&] { return required(module, "module")->value.kernel(required(name, "name")); });
}

void cukiln_module_destroy(cukiln_module* module) { delete module; }

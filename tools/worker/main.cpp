// cukiln-worker: compiles what the library sends it, one order at a time.
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "support/child_process.hpp"
#include "support/encoding.hpp"
#include "support/threads.hpp"
#include "worker/nvidia/header_hook.hpp"
#include "worker/nvidia/worker_memory.hpp"
#include "worker/order_handler.hpp"

using cukiln::compile::HeaderHook;

// NVRTC's calls of these bind here and not in libc. See header_hook.hpp and worker_memory.hpp.
extern "C" {

__attribute__((visibility("default"))) std::FILE* hooked_fopen(const char* path,
                                                               const char* mode) __asm__("fopen");
std::FILE* hooked_fopen(const char* path, const char* mode) {
  if (const auto file = HeaderHook::open(path, mode)) return *file;
  if (auto* file = cukiln::compile::open_scratch_for_nvrtc(path, mode)) return file;
  return ::fopen64(path, mode);
}

__attribute__((visibility("default"))) int __xstat(int /*version*/, const char* path,
                                                   struct stat* result) {
  if (const auto status = HeaderHook::status(path, result)) return *status;
  return ::stat(path, result);
}

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)  // they have their own
__attribute__((visibility("default"))) void* mmap(void* address, std::size_t size, int protection,
                                                  int flags, int file, off_t offset) noexcept {
  return cukiln::compile::map_for_nvrtc(address, size, protection, flags, file, offset);
}
#endif
}

namespace {

void serve(const cukiln::Channel& parent) {
  cukiln::compile::OrderHandler handler;
  while (const auto message = parent.receive()) {
    const auto order = cukiln::decode<cukiln::compile::Order>(*message).value();
    const std::string reply = cukiln::encode(handler.handle(order));
    // Before the reply, since the pool then decides by this process's size whether to keep it.
    cukiln::compile::release_heap_after_heavy_compile();
    parent.send(reply);
  }
  ::_exit(0);
}

}  // namespace

int main() {
  cukiln::compile::prepare_heap_for_nvrtc();
  const rlimit no_core_file{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_file);

  const cukiln::Channel& parent = cukiln::channel_to_parent();
  if (!parent.send(cukiln::compile::worker_greeting())) {
    std::fputs("cukiln-worker is started by the cukiln library, and has no use by itself\n",
               stderr);
    return 2;
  }
  cukiln::run_on_large_stack([&] { serve(parent); });
}

#include "worker/nvidia/worker_memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::size_t kArenaBytes = 128 << 20;
constexpr int kKeptHeapBytes = 512 << 20;
constexpr std::uint64_t kHeavyBytes = std::uint64_t{1} << 30;

}  // namespace

void* map_for_nvrtc(void* address, std::size_t size, int protection, int flags, int file,
                    off_t offset) {
  const bool is_private_copy =
      file >= 0 && flags == (MAP_PRIVATE | MAP_FIXED) && protection == (PROT_READ | PROT_WRITE);
  if (is_private_copy && ::pread(file, address, size, offset) == static_cast<ssize_t>(size))
    return address;
  void* mapped = ::mmap64(address, size, protection, flags, file, offset);
  if (file < 0 && size >= kArenaBytes && (flags & MAP_STACK) == 0 && mapped != MAP_FAILED)
    ::madvise(mapped, size, MADV_HUGEPAGE);
  return mapped;
}

std::FILE* open_scratch_for_nvrtc(std::string_view path, const char* mode) {
  if (mode[0] != 'w' || !path.substr(path.rfind('/') + 1).starts_with("edg")) return nullptr;
  return ::fdopen(::memfd_create("cukiln-scratch", MFD_CLOEXEC), mode);
}

// A compile frees hundreds of megabytes that the next one asks for again.
void prepare_heap_for_nvrtc() {
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, kKeptHeapBytes);
  // The heap grows once, by address space alone, so that all of it can be asked to use huge pages.
  ::mallopt(M_TOP_PAD, kKeptHeapBytes / 2);
  const auto start = reinterpret_cast<std::uintptr_t>(::sbrk(0));
  void* volatile block = std::malloc(1 << 20);
  std::free(block);
  const auto page = static_cast<std::uintptr_t>(::getpagesize());
  const auto end = reinterpret_cast<std::uintptr_t>(::sbrk(0));
  ::madvise(reinterpret_cast<void*>(start / page * page), end - start, MADV_HUGEPAGE);
}

// `free` shrinks only the end of the heap, and what a worker keeps of a source lies all over it.
void release_heap_after_heavy_compile() {
  const std::string statm = read_file("/proc/self/statm").value_or("");
  const auto pages = split(statm, ' ');
  const std::uint64_t resident = pages.size() > 1 ? parse_unsigned(pages[1]).value_or(0) : 0;
  if (resident * static_cast<std::uint64_t>(::getpagesize()) > kHeavyBytes) ::malloc_trim(0);
}

}  // namespace cukiln::compile

#include "worker/nvidia/header_hook.hpp"

#include <fcntl.h>
#include <stdio_ext.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "request/inputs.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// NVRTC compiles on the thread that calls it.
thread_local HeaderHook* active_hook = nullptr;

// NVRTC reads and writes a character at a time, and would take a lock for each.
std::FILE* unlocked(std::FILE* file) {
  if (file != nullptr) ::__fsetlocking(file, FSETLOCKING_BYCALLER);
  return file;
}

std::FILE* stream_into(std::string& text) {
  cookie_io_functions_t functions{};
  functions.write = [](void* cookie, const char* bytes, std::size_t size) {
    static_cast<std::string*>(cookie)->append(bytes, size);
    return static_cast<ssize_t>(size);
  };
  return unlocked(::fopencookie(&text, "w", functions));
}

}  // namespace

HeaderHook::HeaderHook(HeaderLookup lookup, int pch) : lookup_(std::move(lookup)), pch_(pch) {
  active_hook = this;
}

HeaderHook::~HeaderHook() {
  if (!outputs_.empty()) std::fflush(nullptr);  // After a fatal error NVRTC leaves its files open.
  active_hook = nullptr;
}

std::optional<std::FILE*> HeaderHook::open(const char* path, const char* mode) {
  if (active_hook == nullptr) return std::nullopt;
  const std::string name = path;
  if (name == kPchPath) {
    active_hook->pch_is_open_ = true;
    const auto own_path = formatted("/proc/self/fd/{}", active_hook->pch_);
    return ::fdopen(::open(own_path.c_str(), mode[0] == 'r' ? O_RDONLY : O_RDWR), mode);
  }
  if (const auto output = active_hook->outputs_.find(name); output != active_hook->outputs_.end()) {
    active_hook->sizes_[name] = 0;
    return stream_into(*output->second);
  }
  if (mode[0] != 'r' || name.starts_with("/proc/") || name.starts_with("/sys/")) {
    return std::nullopt;
  }
  return active_hook->open_header(name);
}

std::FILE* HeaderHook::open_header(const std::string& path) {
  active_hook = nullptr;  // the look-up's own calls go to libc
  const auto text = lookup_(path);
  active_hook = this;
  if (!text) {
    errno = ENOENT;
    return nullptr;
  }
  sizes_[path] = text->size();
  if (path.starts_with('/')) identities_.insert(file_identity(path));
  return unlocked(
      ::fmemopen(const_cast<char*>(text->empty() ? "" : text->data()), text->size(), "r"));
}

std::optional<int> HeaderHook::status(const char* path, struct stat* result) {
  if (active_hook == nullptr) return std::nullopt;
  const std::string name = path;
  // NVRTC would try to delete an old one, so it is not there until it has been opened.
  if (name == kPchPath && active_hook->pch_is_open_) return ::fstat(active_hook->pch_, result);
  // NVRTC never opens a header whose inode it has seen with `#pragma once`, but it is an input too.
  if (name.starts_with('/') && !active_hook->sizes_.contains(name) &&
      active_hook->identities_.contains(file_identity(name))) {
    if (std::FILE* file = active_hook->open_header(name)) std::fclose(file);
  }
  const auto served = active_hook->sizes_.find(name);
  if (served == active_hook->sizes_.end()) return std::nullopt;
  // `#pragma once` goes by the inode, so a real file keeps its own.
  if (!name.starts_with('/') || ::fstatat(AT_FDCWD, path, result, 0) != 0) {
    *result = {};
    result->st_ino = digest_of(std::filesystem::path(name).lexically_normal().native()).low;
  }
  result->st_mode = S_IFREG | 0444;
  result->st_size = static_cast<off_t>(served->second);
  return 0;
}

}  // namespace cukiln::compile

// Device memory: modules' variables, and buffers.
#include "capi/arguments.hpp"
#include "capi/boundary.hpp"

using namespace cukiln;
using namespace cukiln::capi;

cukiln_status cukiln_module_address(const cukiln_module* module, const char* name, void** address) {
  return guarded([&] {
    *required(address, "address") = nullptr;
    *address = required(module, "module")->value.address(required(name, "name"));
  });
}

cukiln_status cukiln_module_write(const cukiln_module* module, const char* name, const void* host,
                                  size_t size, cukiln_stream stream) {
  return guarded([&] {
    required(module, "module")->value.write(required(name, "name"), host_bytes(host, size), stream);
  });
}

cukiln_status cukiln_module_read(const cukiln_module* module, const char* name, void* host,
                                 size_t size, cukiln_stream stream) {
  return guarded([&] {
    required(module, "module")->value.read(required(name, "name"), host_bytes(host, size), stream);
  });
}

cukiln_status cukiln_module_write_array(const cukiln_module* module, const char* name,
                                        const cukiln_arg* first, size_t size,
                                        cukiln_stream stream) {
  return guarded([&] {
    ArgumentReader reader;
    const Argument host = reader.read(*required(first, "first"));
    required(module, "module")->value.write_array(required(name, "name"), host, size, stream);
  });
}

cukiln_status cukiln_module_read_array(const cukiln_module* module, const char* name,
                                       const cukiln_arg* first, size_t size, cukiln_stream stream) {
  return guarded([&] {
    ArgumentReader reader;
    const Argument host = reader.read(*required(first, "first"));
    required(module, "module")->value.read_array(required(name, "name"), host, size, stream);
  });
}

cukiln_status cukiln_buffer_create(size_t size, cukiln_buffer** buffer) {
  return created(buffer, [&] { return Buffer<std::byte>(size); });
}

void* cukiln_buffer_data(const cukiln_buffer* buffer) {
  return buffer != nullptr ? buffer->value.data() : nullptr;
}

cukiln_status cukiln_buffer_upload(cukiln_buffer* buffer, const void* host, size_t size,
                                   cukiln_stream stream) {
  return guarded([&] { required(buffer, "buffer")->value.upload(host_bytes(host, size), stream); });
}

cukiln_status cukiln_buffer_download(const cukiln_buffer* buffer, void* host, size_t size,
                                     cukiln_stream stream) {
  return guarded(
      [&] { required(buffer, "buffer")->value.download(host_bytes(host, size), stream); });
}

void cukiln_buffer_destroy(cukiln_buffer* buffer) { delete buffer; }

cukiln_status cukiln_synchronize(cukiln_stream stream) {
  return guarded([&] { synchronize(stream); });
}

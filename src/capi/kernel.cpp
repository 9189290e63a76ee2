// Describing a kernel, and both ways to launch it.
#include <memory_resource>

#include "capi/arguments.hpp"
#include "capi/boundary.hpp"

using namespace cukiln;
using namespace cukiln::capi;

namespace {

Dim3 shape_of(const cukiln_dim3& shape) { return {shape.x, shape.y, shape.z}; }

std::optional<int> optional_of(cukiln_optional_int given) {
  return given.is_set != 0 ? std::optional(given.value) : std::nullopt;
}

LaunchConfig config_of(const cukiln_launch_config* config) {
  const auto given = input(config, "cukiln_launch_config");
  const Dim3 cluster = shape_of(given.cluster);
  return {.grid = shape_of(given.grid),
          .block = shape_of(given.block),
          .shared_bytes = given.shared_bytes,
          .stream = given.stream,
          .cluster = cluster == Dim3(0, 0, 0) ? Dim3() : cluster,
          .cooperative = given.cooperative != 0,
          .dependent = given.dependent != 0,
          .may_be_empty = given.may_be_empty != 0,
          .priority = optional_of(given.priority),
          .shared_carveout = optional_of(given.shared_carveout)};
}

/// Writes what cukiln chose into the caller's config, and keeps the rest of it.
void write_choice(const LaunchConfig& chosen, cukiln_launch_config* config) {
  auto given = copy_of(config, "cukiln_launch_config");
  given.grid = {chosen.grid.x, chosen.grid.y, chosen.grid.z};
  given.block = {chosen.block.x, chosen.block.y, chosen.block.z};
  given.shared_bytes = chosen.shared_bytes;
  if (chosen.may_be_empty) given.may_be_empty = 1;
  output(config, "cukiln_launch_config", given);
}

const Kernel& kernel_of(const cukiln_kernel* kernel) { return required(kernel, "kernel")->value; }

}  // namespace

cukiln_status cukiln_kernel_launch(const cukiln_kernel* kernel, const cukiln_launch_config* config,
                                   const cukiln_arg* args, size_t count) {
  return guarded([&] {
    ArgumentReader reader;
    std::pmr::vector<Argument> arguments(&reader.memory());
    arguments.reserve(count);
    for (size_t i = 0; i < count; ++i) arguments.push_back(reader.read(required(args, "args")[i]));
    kernel_of(kernel).launch_with(config_of(config), arguments);
  });
}

cukiln_status cukiln_kernel_config_for(const cukiln_kernel* kernel, int64_t x, int64_t y, int64_t z,
                                       cukiln_launch_config* config) {
  return guarded([&] {
    const size_t shared_bytes = copy_of(config, "cukiln_launch_config").shared_bytes;
    write_choice(kernel_of(kernel).config_for({x, y, z}, shared_bytes), config);
  });
}

cukiln_status cukiln_kernel_config_filling_gpu(const cukiln_kernel* kernel,
                                               cukiln_shared_bytes_callback shared_bytes,
                                               void* data, int32_t max_threads,
                                               cukiln_launch_config* config) {
  return guarded([&] {
    const size_t fixed = copy_of(config, "cukiln_launch_config").shared_bytes;
    const auto shared_for = [&](int threads) {
      return shared_bytes != nullptr ? shared_bytes(data, threads) : fixed;
    };
    const Kernel& from = kernel_of(kernel);
    write_choice(max_threads != 0 ? from.config_filling_gpu(shared_for, max_threads)
                                  : from.config_filling_gpu(shared_for),
                 config);
  });
}

cukiln_status cukiln_kernel_function(const cukiln_kernel* kernel, CUfunc_st** function) {
  return guarded([&] {
    *required(function, "the place for the function") = nullptr;
    *function = kernel_of(kernel).function();
  });
}

cukiln_status cukiln_kernel_load(const cukiln_kernel* kernel) {
  return guarded([&] { kernel_of(kernel).load(); });
}

cukiln_status cukiln_kernel_describe(const cukiln_kernel* kernel, cukiln_kernel_info* info) {
  return guarded([&] {
    const KernelInfo& known = kernel_of(kernel).info();
    output(info, "cukiln_kernel_info",
           {.struct_size = 0,
            .name = known.name.c_str(),
            .arch = known.arch.c_str(),
            .ptx = known.ptx.c_str(),
            .log = known.log.c_str(),
            .param_count = known.params.size(),
            .registers = static_cast<size_t>(known.registers),
            .shared_bytes = known.shared_bytes,
            .local_bytes = known.local_bytes,
            .spill_bytes = known.spill_bytes});
  });
}

cukiln_status cukiln_kernel_describe_param(const cukiln_kernel* kernel, size_t position,
                                           cukiln_param_info* info) {
  return guarded([&] {
    const KernelInfo& known = kernel_of(kernel).info();
    if (position >= known.params.size()) {
      throw ArgumentError(known.name + " has no parameter at position " + std::to_string(position) +
                          ": it has " + std::to_string(known.params.size()));
    }
    const ParamInfo& param = known.params[position];
    output(info, "cukiln_param_info", {0, param.name.c_str(), param.type.c_str(), param.size});
  });
}

cukiln_status cukiln_kernel_module(const cukiln_kernel* kernel, cukiln_module** module) {
  return created(module, [&] { return kernel_of(kernel).module(); });
}

void cukiln_kernel_destroy(cukiln_kernel* kernel) { delete kernel; }

cukiln_status cukiln_kernel_prepare(const cukiln_kernel* kernel, cukiln_launch** launch) {
  return created(launch, [&] { return kernel_of(kernel).prepare(); });
}

cukiln_status cukiln_launch_set_block_shape(cukiln_launch* launch, int64_t x, int64_t y,
                                            int64_t z) {
  return guarded([&] { required(launch, "launch")->value.set_block_shape(x, y, z); });
}

cukiln_status cukiln_launch_set_grid_shape(cukiln_launch* launch, int64_t x, int64_t y, int64_t z) {
  return guarded([&] { required(launch, "launch")->value.set_grid_shape(x, y, z); });
}

cukiln_status cukiln_launch_set_shared_size(cukiln_launch* launch, size_t bytes) {
  return guarded([&] { required(launch, "launch")->value.set_shared_size(bytes); });
}

cukiln_status cukiln_launch_set_stream(cukiln_launch* launch, cukiln_stream stream) {
  return guarded([&] { required(launch, "launch")->value.set_stream(stream); });
}

cukiln_status cukiln_launch_set_config(cukiln_launch* launch, const cukiln_launch_config* config) {
  return guarded([&] { required(launch, "launch")->value.set_config(config_of(config)); });
}

cukiln_status cukiln_launch_set_param(cukiln_launch* launch, size_t position,
                                      const cukiln_arg* value) {
  return guarded([&] {
    required(launch, "launch")
        ->value.set_param(position, ArgumentReader().read(*required(value, "value")));
  });
}

cukiln_status cukiln_launch_set_named_param(cukiln_launch* launch, const char* name,
                                            const cukiln_arg* value) {
  return guarded([&] {
    ArgumentReader reader;
    const Argument argument = reader.read(*required(value, "value"));
    required(launch, "launch")->value.set_param(required(name, "name"), argument);
  });
}

cukiln_status cukiln_launch_check(const cukiln_launch* launch) {
  return guarded([&] { required(launch, "launch")->value.check(); });
}

cukiln_status cukiln_launch_submit(const cukiln_launch* launch) {
  return guarded([&] { required(launch, "launch")->value.launch(); });
}

void cukiln_launch_destroy(cukiln_launch* launch) { delete launch; }

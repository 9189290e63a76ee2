// Contexts, and each thread's stack of them.
#include "state.hpp"

namespace cukiln::fake {
namespace {

// No destructor, so that it outlasts the thread's other variables.
thread_local std::array<CUcontext, 32> stack;
thread_local std::size_t depth = 0;

CUcontext top() { return depth == 0 ? nullptr : stack[depth - 1]; }

void push(CUcontext context) {
  if (depth == stack.size()) misuse(CUDA_ERROR_OUT_OF_MEMORY, "contexts are pushed, never popped");
  stack[depth++] = context;
}

CUcontext existing(CUcontext context) {
  require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  require(context->id != 0, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return context;
}

bool is_primary(CUcontext context) { return state().primary[context->device] == context; }

/// A primary context's handle lasts for ever. That of any other dangles once it is destroyed.
CUcontext checked_handle(CUcontext context) {
  require(context != nullptr);
  if (context->id == 0 && !is_primary(context)) {
    misuse(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context was destroyed");
  }
  return context;
}

CUcontext new_context(CUdevice device) {
  model_of(device);
  // No host can map these addresses, so reading device memory directly crashes, as it should.
  const CUdeviceptr first = (CUdeviceptr{0xde} << 48) + (state().contexts.size() << 36);
  return &state().contexts.emplace_back(CUctx_st{.device = device, .first_address = first});
}

CUcontext activated(CUcontext context) {
  if (context->id == 0) {
    context->id = ++state().last_id;
    context->fault = CUDA_SUCCESS;
    context->next_address = context->first_address;
  }
  return context;
}

void destroy(CUcontext context) {
  context->id = 0;
  std::erase_if(state().memory, [](const auto& entry) { return !entry.second.alive(); });
}

}  // namespace

CUcontext working_context() {
  CUcontext context = existing(top());
  require(context->fault == CUDA_SUCCESS, context->fault);
  return context;
}

int multiprocessors_of(const CUctx_st& context) {
  const auto green = static_cast<int>(context.green.multiprocessors);
  return green > 0 ? green : model_of(context.device).multiprocessors;
}

Resource new_resource() {
  CUcontext context = working_context();
  return {context, context->id};
}

void require_usable(const Resource& resource, const std::string& kind) {
  if (!resource.alive()) misuse(CUDA_ERROR_INVALID_HANDLE, "the " + kind + " is dead");
  if (resource.context != working_context()) {
    misuse(CUDA_ERROR_INVALID_HANDLE, "the " + kind + " belongs to another context");
  }
}

void serve_contexts() {
  SERVE(cuDevicePrimaryCtxRetain, 7000).as([](CUcontext* context, CUdevice device) {
    model_of(device);
    CUcontext& primary = state().primary[device];
    if (primary == nullptr) primary = new_context(device);
    *context = activated(primary);
    ++primary->retained;
  });
  SERVE(cuDevicePrimaryCtxRelease, 11000).as([](CUdevice device) {
    model_of(device);
    CUcontext primary = state().primary[device];
    if (primary == nullptr || primary->retained == 0) {
      misuse(CUDA_ERROR_INVALID_CONTEXT, "the context is not retained");
    }
    if (--primary->retained == 0) destroy(primary);
  });
  SERVE(cuDevicePrimaryCtxReset, 11000).as([](CUdevice device) {
    model_of(device);
    if (CUcontext primary = state().primary[device]) destroy(primary);
  });
  SERVE(cuDevicePrimaryCtxGetState, 7000).as([](CUdevice device, unsigned* flags, int* active) {
    model_of(device);
    *flags = 0;
    *active = state().primary[device] != nullptr && state().primary[device]->id != 0;
  });
  SERVE(cuCtxCreate, 3020).as([](CUcontext* context, unsigned /*flags*/, CUdevice device) {
    *context = activated(new_context(device));
    push(*context);
  });
  SERVE(cuCtxDestroy, 4000).as([](CUcontext context) {
    require(!is_primary(checked_handle(context)), CUDA_ERROR_INVALID_CONTEXT);
    destroy(context);
    if (top() == context) --depth;
  });

  SERVE(cuCtxGetCurrent, 4000).as([](CUcontext* context) { *context = top(); });
  SERVE(cuCtxSetCurrent, 4000).as([](CUcontext context) {
    if (context != nullptr) checked_handle(context);
    if (depth > 0) --depth;
    if (context != nullptr) push(context);
  });
  SERVE(cuCtxPushCurrent, 4000).as([](CUcontext context) { push(checked_handle(context)); });
  SERVE(cuCtxPopCurrent, 4000).as([](CUcontext* context) {
    require(depth > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (context != nullptr) *context = top();
    --depth;
  });
  SERVE(cuCtxGetId, 12000).as([](CUcontext context, unsigned long long* id) {
    *id = existing(context != nullptr ? checked_handle(context) : top())->id;
  });
  SERVE(cuCtxGetDevice, 2000).as([](CUdevice* device) { *device = existing(top())->device; });

#if CUDA_VERSION >= 12040
  SERVE(cuCtxGetDevResource, 12040)
      .as([](CUcontext context, CUdevResource* resource, CUdevResourceType type) {
        require(type == CU_DEV_RESOURCE_TYPE_SM);
        resource->sm.smCount = multiprocessors_of(*existing(checked_handle(context)));
      });
  SERVE(cuGreenCtxGetDevResource, 12040)
      .as([](CUgreenCtx green, CUdevResource* resource, CUdevResourceType type) {
        require(type == CU_DEV_RESOURCE_TYPE_SM);
        resource->sm.smCount = green->multiprocessors;
      });
  SERVE(cuStreamGetGreenCtx, 12040).as([](CUstream handle, CUgreenCtx* green) {
    CUstream_st& stream = usable_stream(handle);
    CUgreenCtx its = stream.green.multiprocessors > 0 ? &stream.green : &stream.context->green;
    *green = its->multiprocessors > 0 ? its : nullptr;
  });
#endif
}

}  // namespace cukiln::fake

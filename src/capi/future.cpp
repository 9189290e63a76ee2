// A kernel that is compiled in the background.
#include "capi/boundary.hpp"

using namespace cukiln;
using namespace cukiln::capi;

cukiln_status cukiln_program_kernel_async(const cukiln_program* program, const char* name,
                                          cukiln_future** future) {
  return created(future, [&] {
    return required(program, "program")->value.kernel_async(required(name, "name"));
  });
}

cukiln_status cukiln_future_try_get(const cukiln_future* future, cukiln_kernel** kernel) {
  return guarded([&] {
    *required(kernel, "the place for the new handle") = nullptr;
    if (const auto ready = required(future, "future")->value.try_get())
      *kernel = std::make_unique<cukiln_kernel>(cukiln_kernel{*ready}).release();
  });
}

cukiln_status cukiln_future_get(const cukiln_future* future, cukiln_kernel** kernel) {
  return created(kernel, [&] { return required(future, "future")->value.get(); });
}

cukiln_status cukiln_future_cancel(const cukiln_future* future) {
  return guarded([&] { required(future, "future")->value.cancel(); });
}

void cukiln_future_destroy(cukiln_future* future) { delete future; }

#include "runtime/pointer_check.hpp"

#include <cukiln/error.hpp>

#include "runtime/argument_rule.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

// A 64-bit integer of PTX may as well be a size or a seed, which lie below and above the host's
// heap and stack.
bool is_pointer(const compile::Param& param, std::uint64_t value) {
  return param.kind == compile::Param::Kind::pointer || (value >> 44 != 0 && value >> 48 == 0);
}

}  // namespace

PointerCheck::PointerCheck(std::span<const compile::Param> params, const driver::Device& device) {
  if (device.reads_pageable_memory) return;
  params_ = params;
  for (std::size_t at = 0; at < params.size(); ++at) {
    if (!params[at].takes_address()) continue;
    if (at < 64) {
      early_pointers_ |= std::uint64_t{1} << at;
    } else {
      has_late_pointers_ = true;
    }
  }
}

void PointerCheck::check(void* const* values, std::string_view kernel) const {
  for (std::size_t at = 0; at < params_.size(); ++at) {
    if (!params_[at].takes_address()) continue;
    const std::uint64_t address = address_in(values[at]);
    if (!is_pointer(params_[at], address) || !driver::is_pageable_host_memory(address)) continue;
    throw ArgumentError(formatted(
        "{} of {} points at host memory ({:#x}), which this GPU can't read; copy the data "
        "to a cukiln::Buffer, or use pinned or managed memory",
        param_label(params_[at], at), kernel, address));
  }
}

}  // namespace cukiln::detail

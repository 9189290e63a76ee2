#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <optional>
#include <variant>

#include "cache/request.hpp"

namespace cukiln::compile {

struct Failed {
  std::exception_ptr error;
};

/// The request goes back in the queue.
struct Retry {
  /// The size of the batch to try it in, if that is to change.
  std::optional<std::size_t> batch_size{};
  /// Above 0 if another process is compiling it.
  std::chrono::milliseconds delay{};
};

/// What became of a request in one batch.
using RequestResult = std::variant<Retry, Served, Failed>;

}  // namespace cukiln::compile

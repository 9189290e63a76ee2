#pragma once

#include <cukiln/error.hpp>
#include <string>

namespace cukiln::runner {

/// Runs `action`, and opens the message of any error in its input or from the driver with `where`.
template <class Action>
auto located(const std::string& where, Action action) {
  try {
    return action();
  } catch (const ArgumentError& error) {
    throw ArgumentError(where + ": " + error.what());
  } catch (const DriverError& error) {
    throw DriverError(where + ": " + error.what(), error.call(), error.code(), error.sticky());
  }
}

}  // namespace cukiln::runner

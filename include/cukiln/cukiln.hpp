// The C++ API, but for <cukiln/embedded.hpp>, which brings the C API with it.
#pragma once

#include <cukiln/argument.hpp>
#include <cukiln/buffer.hpp>
#include <cukiln/capture.hpp>
#include <cukiln/device.hpp>
#include <cukiln/error.hpp>
#include <cukiln/graph.hpp>
#include <cukiln/info.hpp>
#include <cukiln/jit.hpp>
#include <cukiln/kernel.hpp>
#include <cukiln/launch.hpp>
#include <cukiln/launch_config.hpp>
#include <cukiln/layout.hpp>
#include <cukiln/log.hpp>
#include <cukiln/module.hpp>
#include <cukiln/program.hpp>
#include <cukiln/source.hpp>
#include <cukiln/template_argument.hpp>
#include <cukiln/tune.hpp>
#include <cukiln/tuned.hpp>

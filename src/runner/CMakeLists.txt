if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()

# The runner compiles its own kernels at run time, so their text is part of the program.
file(GLOB headers CONFIGURE_DEPENDS device/*.hpp device/*.cuh)
list(APPEND headers ${CMAKE_CURRENT_SOURCE_DIR}/../tuning/compare.hpp
  ${CMAKE_CURRENT_SOURCE_DIR}/../tuning/numbers.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers} device/arrays.cu)
set(entries "")
foreach(path ${headers})
  cmake_path(GET path FILENAME name)
  file(READ ${path} code)
  string(APPEND entries "{\"${name}\", R\"cukiln(${code})cukiln\"},\n")
endforeach()
file(READ device/arrays.cu code)
file(CONFIGURE OUTPUT device_sources.cpp @ONLY CONTENT [[
#include "runner/arrays/device_sources.hpp"

std::vector<cukiln::Header> cukiln::runner::device_headers() { return {@entries@}; }
std::string cukiln::runner::array_kernels_code() { return R"cukiln(@code@)cukiln"; }
]])

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cukiln_runner STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/device_sources.cpp)
target_link_libraries(cukiln_runner
  PUBLIC cukiln::cukiln cukiln_internals PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(cukiln_runner PRIVATE
  <algorithm> <cmath> <filesystem> <fstream> <functional> <map> <optional> <variant> <fmt/core.h>)

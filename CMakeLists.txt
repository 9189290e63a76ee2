cmake_minimum_required(VERSION 3.25)
project(cukiln VERSION 0.2.0 DESCRIPTION "A runtime JIT service for CUDA" LANGUAGES CXX)

# Inside another project, cukiln is the library and its worker, and leaves that project's options
# alone.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build a shared library" ON)
  option(BUILD_TESTING "Build the tests, examples and benchmarks" ON)
  option(CUKILN_WERROR "Treat compiler warnings as errors" OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
elseif(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)
endif()

include(GNUInstallDirs)
include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_subdirectory(src)
add_subdirectory(tools)
include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  include(cmake/testing.cmake)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(tools/bench)
endif()

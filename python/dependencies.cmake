# pip can't install C++ libraries, so those that the system lacks are downloaded. Only their headers
# are used, and their versions are those that cukiln is tested with.
include(FetchContent)

# Sets `result` to the folder of the library's headers.
function(cukiln_download result repository tag folder)
  cmake_path(GET repository FILENAME name)
  string(TOLOWER ${name} name)
  message(STATUS "Downloading ${repository}. With no network, run tools/install-deps.sh first.")
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
    GIT_SHALLOW ON GIT_SUBMODULES "" SOURCE_SUBDIR no-build)
  FetchContent_MakeAvailable(${name})
  set(${result} ${${name}_SOURCE_DIR}/${folder} PARENT_SCOPE)
endfunction()

function(cukiln_download_target target repository tag)
  cukiln_download(headers ${repository} ${tag} include)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
endfunction()

# These two must suit each other.
find_package(spdlog QUIET)
if(NOT spdlog_FOUND)
  cukiln_download_target(fmt::fmt-header-only fmtlib/fmt 9.1.0)
  cukiln_download_target(spdlog::spdlog_header_only gabime/spdlog v1.10.0)
endif()

find_package(nlohmann_json 3.11 QUIET)
if(NOT nlohmann_json_FOUND)
  cukiln_download_target(nlohmann_json::nlohmann_json nlohmann/json v3.11.2)
endif()

find_package(CLI11 QUIET)
if(NOT CLI11_FOUND)
  cukiln_download_target(CLI11::CLI11 CLIUtils/CLI11 v2.1.2)
endif()

find_path(CUKILN_XXHASH_INCLUDE_DIR xxhash.h HINTS ENV CPATH)
if(NOT CUKILN_XXHASH_INCLUDE_DIR)
  cukiln_download(CUKILN_XXHASH_INCLUDE_DIR Cyan4973/xxHash v0.8.1 .)
endif()

find_path(CUKILN_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp HINTS ENV CPATH)
if(NOT CUKILN_PROTOZERO_INCLUDE_DIR)
  cukiln_download(CUKILN_PROTOZERO_INCLUDE_DIR mapbox/protozero v1.7.1 include)
endif()

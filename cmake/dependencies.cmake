# The library links none of these. It compiles in private copies of the header-only ones, and opens
# CUDA's libraries at run time.
find_package(Threads REQUIRED)
if(NOT TARGET fmt::fmt-header-only)
  find_package(fmt REQUIRED)
endif()
if(NOT TARGET spdlog::spdlog_header_only)
  find_package(spdlog REQUIRED)
endif()
find_path(CUKILN_XXHASH_INCLUDE_DIR xxhash.h HINTS ENV CPATH REQUIRED)
find_path(CUKILN_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp HINTS ENV CPATH REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)

add_library(cukiln_private_headers INTERFACE)
target_include_directories(cukiln_private_headers
  INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cukiln_private_headers SYSTEM INTERFACE
  ${CUKILN_CUDA_INCLUDE_DIR} ${CUKILN_XXHASH_INCLUDE_DIR} ${CUKILN_PROTOZERO_INCLUDE_DIR}
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
# A static link would merge our copies with a host's other versions, so ours have other names.
target_compile_definitions(cukiln_private_headers INTERFACE spdlog=cukiln_spdlog fmt=cukiln_fmt)
target_compile_definitions(cukiln_private_headers INTERFACE CUKILN_VERSION="${PROJECT_VERSION}")
# Optional. Only its header is needed here.
find_path(CUKILN_HIREDIS_INCLUDE_DIR hiredis/hiredis.h HINTS ENV CPATH)
if(NOT CUKILN_HIREDIS_INCLUDE_DIR)
  message(STATUS "hiredis was not found, so there will be no remote cache")
endif()
target_link_libraries(cukiln_private_headers INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

# A layer is every source file of one folder. The library takes the layers' objects; the tools and
# the unit tests, which see more than the library exports, link `cukiln_internals`.
set(library_objects)
set(internal_objects)
foreach(layer support source ptx store request config cache worker compile tuning driver runtime capi)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_library(cukiln_${layer} OBJECT ${sources})
  target_link_libraries(cukiln_${layer} PRIVATE cukiln_private_headers)
  target_compile_definitions(cukiln_${layer} PRIVATE
    CUKILN_BUILD_CUDA_INCLUDE_DIR="${CUKILN_CUDA_INCLUDE_DIR}")
  list(APPEND library_objects $<TARGET_OBJECTS:cukiln_${layer}>)
  if(NOT layer MATCHES "^(runtime|capi)$")
    list(APPEND internal_objects $<TARGET_OBJECTS:cukiln_${layer}>)
  endif()
endforeach()

file(GLOB_RECURSE code CONFIGURE_DEPENDS *.?pp *.h *.cuh ../include/*.h* ../tools/worker/*.cpp)
set(generator ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake)
add_custom_command(OUTPUT build_id.cpp DEPENDS ${code} ${generator}
  COMMAND ${CMAKE_COMMAND} -Dversion=${PROJECT_VERSION} "-Dfiles=${code}" -P ${generator} VERBATIM)
target_sources(cukiln_support PRIVATE build_id.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Unoptimized, the hash would be most of a cache hit.
set_source_files_properties(support/digest.cpp PROPERTIES COMPILE_OPTIONS -O2)
# These set up fmt before they include it, which an earlier file of a joined unit would defeat.
set_source_files_properties(support/logger.cpp support/text.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# When it optimizes spdlog, GCC 13 reports an overrun that cannot happen.
set_source_files_properties(support/logger.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Wno-array-bounds>)

if(CUKILN_HIREDIS_INCLUDE_DIR)
  target_include_directories(cukiln_store SYSTEM PRIVATE ${CUKILN_HIREDIS_INCLUDE_DIR})
  target_compile_definitions(cukiln_store PRIVATE CUKILN_HAS_HIREDIS)
endif()

add_library(cukiln_internals STATIC ${internal_objects})
target_link_libraries(cukiln_internals PUBLIC cukiln_private_headers)

add_library(cukiln ${library_objects})
add_library(cukiln::cukiln ALIAS cukiln)
# CMake refuses a C++ feature in a folder that knows only C.
target_compile_features(cukiln INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_include_directories(cukiln PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(cukiln PRIVATE -pthread ${CMAKE_DL_LIBS})
set_target_properties(cukiln PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The library's threads and exit handlers may outlive a `dlclose`, so whichever shared object holds
# its code stays mapped.
if(BUILD_SHARED_LIBS)
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  target_link_options(cukiln PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
  set_target_properties(cukiln PROPERTIES LINK_DEPENDS ${exports})
else()
  target_link_options(cukiln INTERFACE
    $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:LINKER:-z,nodelete>)
  target_link_libraries(cukiln INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(runner)
endif()
